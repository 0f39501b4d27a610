/** The race track: a lane for each runner, the leader on top. It adapts to the height it is given. */

import { h, playerName, setText } from "../common/dom.js";
import { motion } from "../common/preferences.js";
import { tinted } from "./parts.js";
import { DEALT_FACE_DOWN, DECK_SIZE, stateInWords, tallyInWords } from "./runners.js";

/** @import {Contest, Runner} from "./runners.js" */

/** How many of the leading tokens are animated. */
const HOPPING = 12;

export class Track {
  #list = h("ul");
  element = h("div", { class: "track", role: "group", "aria-label": "Race track" }, this.#list);
  /** @type {Map<string, Lane>} */
  #lanes = new Map();
  #onChoose;

  /** @param {(id: string) => void} [onChoose] Without it, the lanes take no input. */
  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  /**
   * @param {Runner[]} runners Best placed first.
   * @param {Contest} contest
   * @param {{chosen?: string | null, wins?: Record<string, number> | null}} [options] `wins` is a series' score.
   */
  show(runners, contest, { chosen = null, wins = null } = {}) {
    const present = new Set(runners.map(({ id }) => id));
    for (const [id, lane] of this.#lanes) {
      if (present.has(id)) continue;
      lane.element.remove();
      this.#lanes.delete(id);
    }
    this.element.style.setProperty("--lanes", String(runners.length));
    this.element.dataset.ranking = contest.ranking;
    // Lanes slide to their places and never move in the document, which would drop focus and clicks.
    runners.forEach((runner, position) => {
      const lane = this.#lanes.get(runner.id) ?? this.#add(runner.id);
      lane.show(runner, contest, position, runner.id === chosen, wins && (wins[runner.id] ?? 0));
    });
  }

  /** @param {string} id */
  #add(id) {
    const onChoose = this.#onChoose;
    const lane = new Lane(id, onChoose && (() => onChoose(id)));
    this.#lanes.set(id, lane);
    this.#list.append(lane.element);
    return lane;
  }
}

class Lane {
  #place = h("span", { class: "lane-place" });
  #name = h("span", { class: "lane-name" });
  #wins = h("span", { class: "lane-wins" });
  #state = h("span", { class: "lane-state" });
  #hidden = h("span", { class: "lane-hidden" });
  #tally = h("span", { class: "lane-tally" });
  #token = h("span", { class: "token" });
  #body;
  #shown = "";
  #moves = 0;

  /**
   * @param {string} id
   * @param {(() => void) | undefined} onclick
   */
  constructor(id, onclick) {
    this.#body = h(
      onclick ? "button" : "div",
      { class: "lane-body figures", onclick },
      this.#place,
      h("span", { class: "lane-who" }, this.#name, this.#wins),
      h(
        "span",
        { class: "rail" },
        h("span", { class: "run" }, this.#token),
        h("span", { class: "visually-hidden" }, "cards up"),
      ),
      this.#state,
      h("span", { class: "lane-counts" }, h("span", { class: "backs" }), this.#hidden, this.#tally),
    );
    this.element = h("li", { class: "lane", "data-player": id }, this.#body);
  }

  /**
   * @param {Runner} runner
   * @param {Contest} contest
   * @param {number} position
   * @param {boolean} chosen
   * @param {number | null} wins
   */
  show(runner, contest, position, chosen, wins) {
    const summary = JSON.stringify([runner, position, chosen, wins]);
    if (summary === this.#shown) return;
    this.#shown = summary;
    const { style, dataset } = tinted(this.element, runner);
    style.setProperty("--position", String(position));
    style.setProperty("--home", String(runner.foundation / DECK_SIZE));
    style.setProperty("--hidden", String(runner.face_down / DEALT_FACE_DOWN));
    this.element.toggleAttribute("data-early", runner.foundation < DECK_SIZE / 2);
    dataset.status = runner.status === "playing" && !runner.online ? "offline" : runner.status;
    if (this.#body instanceof HTMLButtonElement)
      this.#body.setAttribute("aria-pressed", String(chosen));
    if (this.#name.querySelector("bdi")?.textContent !== runner.name)
      this.#name.replaceChildren(playerName(runner));
    setText(this.#place, runner.place);
    setText(this.#wins, wins === null ? "" : `${wins} won`);
    setText(this.#state, stateInWords(runner));
    setText(this.#token, runner.foundation);
    setText(this.#hidden, `${runner.face_down} face down`);
    setText(this.#tally, tallyInWords(runner, contest));
    // A hop for each move shows who is busy and who is thinking, even when no card may be seen.
    if (runner.moves > this.#moves && position < HOPPING && motion() === "full")
      this.#token.animate({ transform: ["none", "translateY(-14%) rotate(7deg)", "none"] }, 220);
    this.#moves = runner.moves;
  }
}
