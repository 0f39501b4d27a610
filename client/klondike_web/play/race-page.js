/** `/r/CODE`: join the newest race on a link, and show whichever screen its state calls for. */

import { ApiError, api } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { siteHeader } from "../common/header.js";
import { REACTIONS } from "../common/words.js";
import { closeDialogs } from "./dialogs.js";
import { forgetToken, myToken } from "./identity.js";
import { Lobby } from "./lobby.js";
import { announce, say } from "./notices.js";
import { Race } from "./race.js";
import { showBubble } from "./reactions.js";
import { ReviewScreen } from "./review.js";
import { Table } from "./table.js";

/** @import {Reaction} from "../common/protocol.js" */

const RETRY_MS = 2000;

/** @type {Record<string, string>} */
const HEADLINES = {
  seat_taken: "This game is open somewhere else",
  removed: "The host removed you",
  race_full: "Every seat is taken",
  race_started: "This race has begun",
  race_over: "This race is over",
  cancelled: "The host cancelled this race",
  unknown_race: "There is no such race",
};

/**
 * @param {HTMLElement} root
 * @param {string} code
 * @param {{ready?: boolean}} intent
 * @param {AbortSignal} signal Says that the player has gone elsewhere.
 */
export async function showRace(root, code, intent, signal) {
  const again = () =>
    signal.aborted || dispatchEvent(new PopStateEvent("popstate", { state: intent }));
  fill(root, h("main", { class: "arriving felt" }, h("h1", {}, "Taking your seat…")));
  try {
    const [{ id }, token] = await Promise.all([api("GET", `/api/series/${code}`), myToken()]);
    if (!signal.aborted) attend(root, id, { token, ready: Boolean(intent.ready) }, signal, again);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (signal.aborted) return;
    fill(root, noSeat(error, code, again));
    if (error.code === "offline" || error.code === "unavailable") setTimeout(again, RETRY_MS);
  }
}

/**
 * @param {HTMLElement} root
 * @param {string} id
 * @param {{token: string, ready: boolean}} options
 * @param {AbortSignal} signal
 * @param {() => void} again Starts the page afresh.
 */
function attend(root, id, options, signal, again) {
  /** @type {Lobby | Table | ReviewScreen | null} */
  let screen = null;
  let [showing, reviewed] = ["", ""];
  const connection = h("div", { class: "connection", role: "status" });
  const race = new Race(id, options, {
    changed: draw,
    refused: say,
    rolledBack: (reason) => screen instanceof Table && screen.rollBack(reason),
    hinted: (hint) => screen instanceof Table && screen.showHint(hint),
    reacted,
  });
  root.append(connection);
  signal.addEventListener("abort", () => race.socket.close());

  /** @param {boolean} open */
  function review(open) {
    reviewed = open ? race.id : "";
    draw();
  }

  function draw() {
    const { update, fault } = race;
    if (fault?.code === "bad_token") {
      forgetToken();
      return again();
    }
    if (fault || update?.phase === "cancelled") {
      race.socket.close();
      closeDialogs();
      fill(root, noSeat(fault ?? { code: "cancelled", message: "" }, race.id, again));
      return root.querySelector("h1")?.focus();
    }
    if (race.offline !== connection.hasChildNodes())
      fill(
        connection,
        race.offline &&
          h("p", {}, race.seat ? "Reconnecting… your moves are kept" : "Reconnecting…"),
      );
    // A lobby that is about to start by itself would only flash past.
    if (!update || race.skippingLobby) return;
    const waiting = update.phase === "lobby";
    const kind = reviewed === race.id ? "Review" : waiting ? "Lobby" : "Table";
    const changing = showing !== `${kind} ${race.id}`;
    if (changing) {
      showing = `${kind} ${race.id}`;
      if (kind === "Review") screen = new ReviewScreen(race, () => review(false));
      else screen = waiting ? new Lobby(race) : new Table(race, () => review(true));
      closeDialogs();
      fill(root, screen, connection);
      scrollTo(0, 0);
      document.title = `${kind === "Table" ? (race.alone ? "Your game" : "Racing") : kind} · Klondike Race`;
    }
    screen?.draw();
    if (changing && !root.contains(document.activeElement)) root.querySelector("h1")?.focus();
  }

  /** @param {Reaction} reaction */
  function reacted({ player, reaction }) {
    const [racer, known] = [race.racer(player), REACTIONS[reaction]];
    if (!racer || !known) return;
    const row = [...root.querySelectorAll(`[data-player="${CSS.escape(player)}"]`)].at(-1);
    if (!row) return;
    showBubble(row, reaction);
    announce(`${racer.name}: ${known.words}`);
  }
}

/**
 * Why the player has no seat, and where to go instead.
 * @param {{code: string, message: string}} fault
 * @param {string} race
 * @param {() => void} again
 */
function noSeat({ code, message }, race, again) {
  const link = (/** @type {string} */ page, /** @type {string} */ words) =>
    h("a", { class: "button primary", href: `/${page}/${race}` }, words);
  const retry = (/** @type {string} */ words) =>
    h("button", { class: "button primary", onclick: again }, words);
  const taken = "You opened it in another tab or window, and play has moved there.";
  return [
    siteHeader(),
    h(
      "main",
      { class: "no-seat panel" },
      h("h1", { tabindex: -1 }, HEADLINES[code] ?? "That did not work"),
      h("p", { class: "muted" }, code === "seat_taken" ? taken : message),
      h(
        "div",
        { class: "buttons" },
        code === "seat_taken" && retry("Play here instead"),
        ["removed", "race_full", "race_started"].includes(code) && link("watch", "Watch the race"),
        code === "race_over" && !message.includes("cancelled") && link("replay", "See the replay"),
        !HEADLINES[code] && retry("Try again"),
        h("a", { class: "button", href: "/" }, "Home"),
      ),
    ),
  ];
}
