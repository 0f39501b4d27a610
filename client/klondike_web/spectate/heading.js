/** The top of a watched or replayed race: who, under what rules, and the clock. */

import { h, redraw, setText } from "../common/dom.js";

export class Heading {
  #title = h("h1");
  #facts = h("p", { class: "facts muted" });
  #time = h("span", { class: "time" });
  #note = h("span", { class: "muted" });
  #clock = h("div", { class: "race-clock figures", role: "timer" }, this.#time, this.#note);
  controls = h("div", { class: "controls" });
  element = h(
    "div",
    { class: "heading" },
    h("div", { class: "titles" }, this.#title, this.#facts),
    this.controls,
    this.#clock,
  );

  /**
   * @param {string} title
   * @param {string} badge What kind of view this is: `Live`, `Replay`.
   * @param {(string | false)[]} facts
   */
  describe(title, badge, facts) {
    setText(this.#title, title);
    redraw(this.#facts, [badge, facts], () => [
      h("span", { class: "badge", "data-badge": badge }, badge),
      ...facts.map((fact) => fact && h("span", {}, fact)),
    ]);
  }

  /** @param {{time: string, note: string, urgent?: boolean}} clock */
  setClock({ time, note, urgent = false }) {
    setText(this.#time, time);
    setText(this.#note, note);
    this.#clock.classList.toggle("urgent", urgent);
  }
}
