/** `/?quick=PRESET`: waiting for a rival, and what to do if nobody comes. */

import { cardBack } from "../../cards/deck.js";
import { ApiError } from "../../common/api.js";
import { fill, h, playerName, redraw, setText } from "../../common/dom.js";
import { siteHeader } from "../../common/header.js";
import { icon } from "../../common/icons.js";
import { forgetToken, myToken, signedIn } from "../../common/identity.js";
import { noticeBar } from "../../common/notice.js";
import { levelName, offer, typicalTime } from "../../common/offer.js";
import { clock, presetTitle } from "../../common/words.js";
import { go, pathOf } from "../../play/navigation.js";
import { showNoSeat } from "../../play/race-page.js";
import { sound } from "../../play/sounds.js";
import { report } from "../parts.js";
import { Queue } from "./queue.js";

/** @import {Child} from "../../common/dom.js" */
/** @import {IconName} from "../../common/icons.js" */
/** @import {BotLevel, Offer} from "../../common/protocol.js" */

/**
 * @param {HTMLElement} root
 * @param {string} preset
 * @param {AbortSignal} signal Says that the player has gone elsewhere.
 */
export async function showQuickMatch(root, preset, signal) {
  document.title = "Finding a rival · Klondike Race";
  const screen = new WaitingRoom(preset, signal);
  fill(root, screen.element);
  screen.heading.focus();
  const again = () => signal.aborted || go(location.href, { replace: true });

  /** @param {{code: string, message: string}} fault */
  function failed(fault) {
    if (fault.code !== "bad_token") return signal.aborted || showNoSeat(root, fault, "", again);
    forgetToken();
    return again();
  }

  /** @param {string} race */
  function begun(race) {
    if (document.hidden) sound("call");
    go(pathOf(race), { replace: true });
  }

  try {
    const [token, { bots }] = await Promise.all([myToken(), offer()]);
    if (signal.aborted) return;
    const changed = () => screen.draw(queue, bots, instead);
    const queue = new Queue(preset, token, { changed, begun, failed });
    signal.addEventListener("abort", () => queue.leave());

    /** @type {Instead} */
    const instead = async (path, body) => {
      queue.leave();
      screen.shuffle();
      try {
        const { id } = await signedIn("POST", path, body);
        if (!signal.aborted) go(pathOf(id), { ready: true, replace: true });
      } catch (error) {
        again();
        report(error);
      }
    };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    failed(error);
  }
}

/** @typedef {(path: string, body?: unknown) => Promise<void>} Instead Leave the queue for the race that this request makes. */

class WaitingRoom {
  heading = h("h1", { tabindex: -1 }, "Joining the queue…");
  #detail = h("p", {}, "Someone near your rating, on a deal that nobody has seen.");
  #offers = h("div", { class: "offers", "aria-live": "polite" });

  /**
   * @param {string} preset
   * @param {AbortSignal} signal
   */
  constructor(preset, signal) {
    const since = Date.now();
    const waited = h(
      "span",
      { class: "figures", role: "timer", "aria-label": "Time waited" },
      "0:00",
    );
    const ticking = setInterval(() => setText(waited, clock(Date.now() - since + 100)), 1000);
    signal.addEventListener("abort", () => clearInterval(ticking));
    const cancel = () => go("/", { replace: true });
    this.element = h(
      "div",
      { class: "waiting-room felt" },
      h("div", {}, noticeBar, siteHeader()),
      h(
        "main",
        {},
        h("div", { class: "shuffling", "aria-hidden": "true" }, [1, 2, 3].map(cardBack)),
        h(
          "p",
          { class: "terms" },
          h("span", { class: "badge" }, "rated"),
          presetTitle(preset),
          waited,
        ),
        h("div", { role: "status" }, this.heading, this.#detail),
        this.#offers,
        h("button", { class: "button", onclick: cancel }, "Cancel"),
      ),
    );
  }

  /**
   * @param {Queue} queue
   * @param {BotLevel[]} bots
   * @param {Instead} instead
   */
  draw({ offline, race, rival, stoodUp, offer: offered }, bots, instead) {
    setText(this.heading, offline ? "Reconnecting…" : race ? "Rival found" : "Finding a rival…");
    redraw(this.#detail, [offline, race, rival, stoodUp], () => {
      if (offline) return "The search goes on as soon as the connection is back.";
      if (race) return ["Waiting for ", rival ? playerName(rival) : "them", " to sit down."];
      if (stoodUp) return "Your rival did not turn up, so you are back in the queue.";
      return "Someone near your rating, on a deal that nobody has seen.";
    });
    const open = !offline && !race && offered;
    redraw(this.#offers, open, () => open && offers(open, bots, instead));
  }

  shuffle() {
    setText(this.heading, "Shuffling…");
    fill(this.#detail);
    fill(this.#offers);
  }
}

/**
 * @param {Offer} offered
 * @param {BotLevel[]} bots
 * @param {Instead} instead
 */
function offers({ preset, bot: level, ghost }, bots, instead) {
  const bot = bots.find((known) => known.level === level) ?? bots[0];
  /** @type {(sign: IconName, title: string, detail: Child, onclick: () => unknown) => HTMLElement} */
  const choice = (sign, title, detail, onclick) =>
    h(
      "button",
      { "data-key": sign, onclick },
      icon(sign),
      h("b", {}, title),
      h("small", {}, detail),
    );
  return h(
    "section",
    { class: "panel", "aria-label": "While you wait" },
    h("h2", {}, "Nobody is here yet"),
    h("p", { class: "muted" }, "Keep waiting, or start now, unrated."),
    choice("bot", "Race a bot", `${levelName(bot)}: it wins in ${typicalTime(bot, preset)}`, () =>
      instead("/api/races", { preset, bots: [bot.level] }),
    ),
    ghost &&
      choice("ghost", "Race a ghost", "The recorded game of a real player", () =>
        instead(`/api/ghosts/${ghost}/races`),
      ),
  );
}
