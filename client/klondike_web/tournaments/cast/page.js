/** `/t/ID/cast#KEY`: the caster's page, which follows the tournament from race to race. */

import { fill, h, redraw } from "../../common/dom.js";
import { brand } from "../../common/header.js";
import { control, placard } from "../../spectate/parts.js";
import { CONNECTION_LOST, Screen } from "../../spectate/watch/screen.js";
import { featuredMatch } from "../featured.js";
import { Follower } from "../follower.js";
import { keepPainted, timeLeft } from "../gauges.js";
import { coalesced, linkOut, redrawEach } from "../parts.js";
import { medallists } from "../sheets/podium.js";
import { soonest } from "../tournament.js";
import { matchInWords, nameOf, progressInWords } from "../words.js";

/** @import {Tournament} from "../tournament.js" */

const TICK_MS = 1000;
const MOST_OFFERED = 64;

/** @param {Tournament} tournament */
export function open(tournament) {
  const key = location.hash.slice(1);
  const header = h("header", { class: "cast-header" });
  const notice = h("p", { class: "warning banner", role: "status" });
  const picker = h("nav", { class: "cast-picker", "aria-label": "Matches" });
  const [slot, interval] = [h("div"), h("div")];
  const connection = h("div", { class: "floating", role: "status" });
  document.body.append(header, h("main", {}, notice, picker, slot, connection));
  /** @type {Screen | null} */
  let screen = null;
  /** @type {string | null} The race on screen. */
  let showing = null;
  const follower = new Follower(tournament, coalesced(draw));
  const paint = keepPainted(follower);
  setInterval(draw, TICK_MS);
  draw();

  /** @param {string | null} race */
  function show(race) {
    if (race === showing) return;
    screen?.close();
    showing = race;
    screen = race ? new Screen(race, { key }) : null;
    fill(slot, screen?.element);
    draw();
  }

  function draw() {
    const { id, settings, state } = tournament;
    // The screen knows when it is done: a delayed view is still racing after the match has ended.
    const next = featuredMatch(tournament, showing)?.race;
    if (next && (!screen || (screen.spent() && !screen.held))) show(next);
    if (!screen) drawInterval();

    const progress = progressInWords(tournament);
    const overlay = `/overlay?tournament=${id}&boards=1${key && `#${key}`}`;
    redraw(header, [settings.name, progress], () => [
      brand(),
      h("p", {}, h("b", {}, h("bdi", {}, settings.name)), ` · ${progress}`),
      linkOut(overlay, { class: "button small" }, "Tournament overlay"),
      linkOut(`/t/${id}`, { class: "button small" }, tournament.knockout ? "Bracket" : "Standings"),
    ]);
    const keyless = !key
      ? "This link has no caster key"
      : !state.caster && "The caster link has been revoked";
    redraw(notice, keyless, () => keyless && `${keyless}, so this is the public view.`);
    const lost = follower.lost && !screen;
    redraw(connection, lost, () => lost && h("p", { class: "warning" }, CONNECTION_LOST));
    const games = tournament.live.slice(0, MOST_OFFERED).map((match) => ({
      id: String(match.race),
      words: matchInWords(tournament, match) + (match.state === "called" ? " (called)" : ""),
      chosen: match.race === showing,
    }));
    // Nothing else on the page says which match a delayed view, or a result, belongs to.
    const past = tournament.matches.find(({ races }) => races.includes(showing ?? ""));
    if (past && !games.some(({ chosen }) => chosen))
      games.unshift({ id: String(showing), words: matchInWords(tournament, past), chosen: true });
    redrawEach(
      picker,
      games,
      (game) => game,
      ({ id: race, words, chosen }) => {
        const chip = control(null, words, () => show(race), chosen ? "primary" : "");
        chip.setAttribute("aria-pressed", String(chosen));
        return chip;
      },
    );
    paint();
  }

  function drawInterval() {
    const call = soonest(tournament.matches.map(({ calls_at }) => calls_at));
    const [title, words] = intervalInWords(tournament);
    redraw(interval, [title, words, call], () =>
      placard(title, words, call !== null && h("p", {}, "The next call is in ", timeLeft(call))),
    );
    if (slot.firstChild !== interval) fill(slot, interval);
  }
}

/** @param {Tournament} tournament */
function intervalInWords(tournament) {
  const { phase, state } = tournament;
  const champions = medallists(tournament).filter(({ place }) => place === 1);
  if (tournament.over)
    return [
      champions.length === 1
        ? `${nameOf(tournament, champions[0].id)} wins`
        : progressInWords(tournament),
      "The tournament’s page has a replay of every game.",
    ];
  if (state.awaiting === "final")
    return ["The final is on hold", "Tell the organiser when you are ready for it."];
  return [
    phase === "registration" ? "Not started yet" : "No game is on just now",
    "The top match appears here by itself.",
  ];
}
