/** The table's buttons, and the banner that says what to do when play cannot go on. */

import { askFirst } from "../common/dialogs.js";
import { h, redraw } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { places } from "../common/places.js";
import { ordinal, outcomeInWords, rulesInWords } from "../common/words.js";
import { finishingMoves } from "../game/choices.js";
import { revokeCaster } from "./audience.js";
import { reactionButtons } from "./reactions.js";
import { openSettings } from "./settings.js";

/** @import {IconName} from "../common/icons.js" */
/** @import {Move, RaceUpdate} from "../common/protocol.js" */
/** @import {Race} from "./race.js" */

/**
 * @typedef {object} Commands
 * @property {(move: Move) => void} attempt
 * @property {() => void} hint
 * @property {() => void} finish
 * @property {() => void} showResult
 */

export class Controls {
  // A click leaves the focus where it was, so that Space still draws.
  tools = h("nav", {
    class: "tools",
    "aria-label": "Game",
    onmousedown: (event) => event.preventDefault(),
  });
  banner = h("div", { class: "banner", role: "status" });

  #race;
  #commands;
  #undo;
  /** @type {HTMLButtonElement[]} */
  #whilePlaying;
  #revoke;

  /**
   * @param {Race} race
   * @param {Commands} commands
   */
  constructor(race, commands) {
    this.#race = race;
    this.#commands = commands;
    const update = /** @type {RaceUpdate} */ (race.update);
    const { rules } = update.settings;

    this.finish = h(
      "button",
      { class: "button gold large finish", hidden: true, onclick: commands.finish },
      icon("bolt"),
      "Finish",
    );
    this.settings = h(
      "button",
      {
        class: "button quiet square",
        "aria-label": "Settings",
        onmousedown: (event) => event.preventDefault(),
        onclick: () => openSettings(rules),
      },
      icon("sliders"),
    );
    /** What stands where rivals would, for someone playing alone. */
    this.rules = h(
      "aside",
      { class: "table-rules" },
      h("h2", {}, "Rules"),
      h(
        "ul",
        {},
        rulesInWords(rules).map((words) => h("li", {}, words)),
      ),
    );

    this.#undo = tool("undo", "Undo", () => commands.attempt("U"));
    this.#revoke = tool("eye", "Revoke caster", () => revokeCaster(update));
    this.#whilePlaying = [
      ...(rules.undo ? [this.#undo] : []),
      ...(race.leisurely ? [tool("bulb", "Hint", commands.hint)] : []),
      ...(rules.undo ? [tool("restart", "Restart", () => this.#askRestart())] : []),
      tool("flag", "Stop", () => this.#askStop()),
    ];
    this.tools.append(
      ...this.#whilePlaying,
      ...(race.leisurely ? [tool("plus", "New deal", () => this.#askNewDeal())] : []),
      ...(race.alone ? [] : this.#reactions()),
      this.#revoke,
    );
  }

  /** @param {boolean} resultPutAside */
  draw(resultPutAside) {
    const { seat, playing, update, me, result, rows } = this.#race;
    for (const button of this.#whilePlaying) button.disabled = !playing;
    this.#undo.disabled ||= !seat?.view.lastMove;
    this.#revoke.hidden = !(update?.host === me && update.settings.caster && !result);
    this.finish.hidden = !(playing && seat && finishingMoves(seat.view));

    const stuck = playing && seat?.stuck && update?.settings.rules.undo;
    const own = places(rows.values()).find((row) => row.id === me);
    const waiting = !result && !this.#race.alone && own && own.status !== "playing";
    const words =
      waiting &&
      `${outcomeInWords(own)}, ${ordinal(own.place)} so far. The others are still playing.`;
    redraw(this.banner, [stuck, words, resultPutAside], () => {
      if (resultPutAside)
        return [
          h("p", {}, "The game is over."),
          action("Show the result", this.#commands.showResult),
        ];
      if (words)
        return [
          h("p", {}, words),
          h(
            "a",
            { class: "button small", href: `/watch/${update?.race}`, target: "_blank" },
            "Watch",
          ),
          this.#race.toTournament && action("Back to the tournament", this.#race.toTournament),
        ];
      if (!stuck) return null;
      return [
        h("p", {}, h("b", {}, "You are stuck."), " No move leads anywhere."),
        h(
          "div",
          { class: "buttons" },
          action("Undo", () => this.#commands.attempt("U")),
          action("Restart", () => this.#askRestart()),
          action("Stop", () => this.#askStop()),
        ),
      ];
    });
  }

  #reactions() {
    const tray = h(
      "div",
      { class: "reaction-tray panel", id: "reactions", popover: true },
      reactionButtons(this.#race),
    );
    tray.addEventListener("click", () => tray.hidePopover());
    return [
      h("button", { popovertarget: "reactions" }, icon("smile"), h("span", {}, "React")),
      tray,
    ];
  }

  #askRestart() {
    const detail = "Every card goes back to where it was dealt. The clock keeps running.";
    const question = { title: "Restart this deal?", detail, yes: "Restart", no: "Keep playing" };
    askFirst(question, () => this.#commands.attempt("R"));
  }

  #askStop() {
    const detail = this.#race.leisurely
      ? "The game ends here, and you can review it. To carry on another day, just close the page."
      : "You make no more moves, and are placed by the best position you reached.";
    askFirst({ title: "Stop playing?", detail, yes: "Stop", no: "Keep playing" }, () =>
      this.#race.stop(),
    );
  }

  #askNewDeal() {
    const race = this.#race;
    const deal = () => {
      race.stop();
      race.moveOn();
    };
    const question = {
      title: "Deal a new game?",
      detail: "This one ends here.",
      yes: "New deal",
      no: "Keep playing",
    };
    if (race.playing && race.seat?.moves) askFirst(question, deal);
    else if (!race.movingOn) deal();
  }
}

/**
 * @param {IconName} symbol
 * @param {string} words
 * @param {() => void} onclick
 */
function tool(symbol, words, onclick) {
  return h("button", { onclick }, icon(symbol), h("span", {}, words));
}

/**
 * @param {string} words
 * @param {() => void} onclick
 */
function action(words, onclick) {
  return h("button", { class: "button small", "data-key": words, onclick }, words);
}
