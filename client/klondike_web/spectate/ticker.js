/** The moments of a race, newest first. */

import { h, setText } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { clock } from "../common/words.js";
import { dot } from "./parts.js";

/** @import {Moment} from "./commentary.js" */
/** @import {Runner} from "./runners.js" */

const SHOWN = 40;
const ICONS = /** @type {const} */ ({
  lead: "crown",
  finish: "flag",
  progress: "bolt",
  setback: "warning",
  reaction: "smile",
});

export class Ticker {
  #list = h("ol");
  #empty = h("p", { class: "muted" });
  element = h(
    "section",
    { class: "ticker panel", "aria-label": "Ticker", tabindex: 0 },
    this.#empty,
    h("div", { role: "log" }, this.#list),
  );
  /** @type {Map<Moment, HTMLElement>} */
  #lines = new Map();

  /**
   * @param {Moment[]} moments Oldest first.
   * @param {Runner[]} runners
   */
  show(moments, runners) {
    const shown = moments.slice(-SHOWN);
    setText(this.#empty, shown.length ? "" : "Lead changes and finishes will appear here.");
    for (const [moment, line] of this.#lines) {
      if (shown.includes(moment)) continue;
      line.remove();
      this.#lines.delete(moment);
    }
    // Only new lines are added, so that a screen reader says each once.
    for (const moment of shown.filter((moment) => !this.#lines.has(moment))) {
      const runner = runners.find(({ id }) => id === moment.player);
      if (!runner) continue;
      const line = h(
        "li",
        { "data-kind": moment.kind },
        h("span", { class: "figures muted" }, clock(moment.time)),
        icon(ICONS[moment.kind]),
        h("span", {}, dot(runner), h("bdi", {}, runner.name), ` ${moment.words}`),
      );
      this.#lines.set(moment, line);
      this.#list.prepend(line);
    }
  }
}
