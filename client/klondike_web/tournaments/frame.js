/** What surrounds the public page and the desk: the masthead and the invitation. */

import { fill, h, redraw } from "../common/dom.js";
import { siteHeader } from "../common/header.js";
import { icon } from "../common/icons.js";
import { noticeBar } from "../common/notice.js";
import { copyBox, localOnlyWarning } from "../common/sharing.js";
import { timeBefore, timeLeft } from "./gauges.js";
import { dateInWords, factsOf, progressInWords, spaced, timeOfDay } from "./words.js";

/** @import {Child} from "../common/dom.js" */
/** @import {Follower} from "./follower.js" */
/** @import {Tournament} from "./tournament.js" */

export class Frame {
  #masthead = h("div", { class: "masthead felt" });
  #titles = h("div", { class: "titles" });
  #announcement = h("div", { class: "announcement", role: "status" });
  #places = { side: h("div", { class: "spread-side" }), foot: h("div", { class: "spread-foot" }) };
  #connection = h("div", { class: "connection", role: "status" });

  /**
   * @param {HTMLElement} root
   * @param {{nav: Child[], side: Child[], main: Child[]}} parts
   */
  constructor(root, { nav, side, main }) {
    fill(
      root,
      fill(this.#masthead, siteHeader(...nav), this.#titles),
      h(
        "main",
        { class: "spread" },
        fill(this.#places.side, side, this.#announcement),
        h("div", { class: "spread-main" }, main),
        this.#places.foot,
      ),
      this.#connection,
    );
  }

  /**
   * Keep a panel in the side column. On a phone, `side` is above the sheets and `foot` below them.
   * @param {HTMLElement} panel
   * @param {"side" | "foot"} place
   */
  put(panel, place) {
    if (panel.parentNode !== this.#places[place]) this.#places[place].append(panel);
  }

  /** @param {Follower} follower */
  draw({ tournament, lost }) {
    // The table borrows the operator's notice while it shows.
    if (!this.#masthead.contains(noticeBar)) this.#masthead.prepend(noticeBar);
    const { settings, phase, state, announcement } = tournament;
    const [progress, facts] = [progressInWords(tournament), factsOf(tournament)];
    const timing = [settings.starts_at, settings.ends_at, state.arena_ends_at, state.finishing];
    redraw(this.#titles, [settings.name, phase, progress, facts, timing], () => [
      h(
        "p",
        { class: "progress" },
        h("b", { "data-phase": state.paused ? "paused" : phase }, progress),
        h("span", {}, timingOf(tournament)),
      ),
      h("h1", { tabindex: -1 }, h("bdi", {}, settings.name)),
      h(
        "p",
        { class: "particulars" },
        facts.map((fact) => fact.replaceAll(" ", "\u00a0")).join("\u00a0· "),
      ),
    ]);
    redraw(
      this.#announcement,
      announcement,
      () =>
        announcement && [
          h("small", {}, icon("flag"), `From the organiser, ${timeOfDay(announcement.date)}`),
          h("p", { dir: "auto" }, String(announcement.details.text)),
        ],
    );
    redraw(this.#connection, lost, () => lost && h("p", {}, "Reconnecting…"));
  }
}

/** @param {Tournament} tournament */
function timingOf({ phase, settings, state }) {
  const { starts_at: start, ends_at: end } = settings;
  if (phase === "registration")
    return start ? [`${dateInWords(start)}, in `, timeBefore(start)] : "The organiser starts it";
  if (phase !== "running") return null;
  if (state.finishing) return "Ending after the matches under way";
  if (state.arena_ends_at !== null && settings.format === "arena")
    return [timeLeft(state.arena_ends_at), " left"];
  return end && `Ends by ${dateInWords(end)}`;
}

/**
 * The one link to share, its code and its QR code.
 * @param {HTMLElement} panel
 * @param {Tournament} tournament
 */
export function drawInvitation(panel, { id, state, settings, phase }) {
  const joinable = phase === "registration" && settings.registration === "open";
  redraw(panel, [state.url, joinable], () => [
    h("h2", {}, joinable ? "Invite players" : "Share this tournament"),
    copyBox("tournament link", state.url, "gold"),
    h(
      "div",
      { class: "join-code" },
      h("p", {}, h("b", {}, spaced(id)), h("small", {}, "Type it on the home page")),
      h("img", {
        src: `/api/tournaments/${id}/qr.svg`,
        alt: "The tournament link as a QR code",
        width: 132,
        height: 132,
      }),
    ),
    state.local_only && localOnlyWarning("To invite others"),
  ]);
}
