/** The tournament's sheets, one behind each tab, under the podium once there is one. */

import { fill, h, redraw } from "../../common/dom.js";
import { Bracket } from "./bracket.js";
import { Details } from "./details.js";
import { Log } from "./log.js";
import { Matches } from "./matches.js";
import { medallists, podium } from "./podium.js";
import { Standings } from "./standings.js";

/** @import {Viewing} from "./match.js" */
/** @typedef {{element: HTMLElement, draw: (viewing: Viewing) => void}} Sheet */

export class Sheets {
  #podium = h("div", { class: "prize-giving felt" });
  #tabs = h("div", { class: "tabs", role: "tablist", "aria-label": "The tournament" });
  #body = h("div", { class: "sheet", role: "tabpanel", id: "sheet" });
  element = h("div", { class: "panel sheets" }, this.#podium, this.#tabs, this.#body);
  /** @type {string | null} Unset, the first tab shows, whichever that is by now. */
  #chosen = null;
  /** @type {Record<string, Sheet>} */
  #sheets;

  /** @param {Record<string, Sheet>} [extra] More sheets, by title. */
  constructor(extra = {}) {
    this.#sheets = {
      Bracket: new Bracket(),
      Standings: new Standings(),
      Matches: new Matches(),
      ...extra,
      Details: new Details(),
      Log: new Log(),
    };
  }

  /** @param {Viewing} viewing */
  draw(viewing) {
    const { tournament } = viewing;
    const best = medallists(tournament);
    redraw(this.#podium, best, () => best.length > 0 && podium(tournament));
    const paired = tournament.matches.length > 0;
    const empty = {
      Bracket: !tournament.tree.some(({ players }) => players.some(Boolean)),
      Matches: !paired,
    };
    const names = Object.keys(this.#sheets).filter(
      (name) => !empty[/** @type {keyof empty} */ (name)],
    );
    const shown = names.find((name) => name === this.#chosen) ?? names[0];
    const started = tournament.phase !== "registration";
    const choose = (/** @type {string} */ name) => {
      this.#chosen = name;
      this.draw(viewing);
      /** @type {HTMLElement} */ (this.#tabs.children[names.indexOf(name)]).focus();
    };
    this.#tabs.onkeydown = ({ key }) => {
      const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
      if (step) choose(names[(names.indexOf(shown) + step) % names.length]);
    };
    redraw(this.#tabs, [names, shown, started], () =>
      names.map((name) =>
        h(
          "button",
          {
            role: "tab",
            id: `tab-${name}`,
            "aria-selected": String(name === shown),
            "aria-controls": "sheet",
            tabindex: name === shown ? 0 : -1,
            "data-key": name,
            onclick: () => choose(name),
          },
          name === "Standings" && !started ? "Players" : name,
        ),
      ),
    );
    const sheet = this.#sheets[shown];
    this.#body.setAttribute("aria-labelledby", `tab-${shown}`);
    if (this.#body.firstChild !== sheet.element) fill(this.#body, sheet.element);
    sheet.draw(viewing);
  }
}
