/** Who has been called and has not answered, and how long the others wait for them. */

import { h, playerName, redraw } from "../../common/dom.js";
import { duration } from "../../common/words.js";
import { timeLeft } from "../gauges.js";
import { button, redrawEach } from "../parts.js";
import { soonest } from "../tournament.js";
import { namesOf } from "../words.js";
import { openEntrant } from "./entrant.js";
import { ask } from "./organiser.js";

/** @import {Organiser} from "./organiser.js" */

const MOST_MISSING = 40;
const LAST_CALL_SECONDS = 10;

export class Missing {
  #clock = h("div", { class: "stack" });
  #names = h("div", { class: "missing-names" });
  element = h(
    "section",
    { class: "panel stack missing-panel", "aria-label": "Missing" },
    this.#clock,
    this.#names,
  );
  #organiser;

  /** @param {Organiser} organiser */
  constructor(organiser) {
    this.#organiser = organiser;
  }

  draw() {
    const organiser = this.#organiser;
    const { tournament } = organiser;
    const missing = tournament.missing();
    const deadline = soonest(missing.map(({ match }) => match.no_show_at));
    const { paused } = tournament.state;
    this.element.hidden = !missing.length;
    redraw(this.#clock, [deadline, paused, missing.length > 0], () => [
      h(
        "h2",
        {},
        "Missing",
        h(
          "span",
          {},
          deadline === null ? (paused ? "Clock paused" : "Clock waived") : timeLeft(deadline),
        ),
      ),
      h(
        "div",
        { class: "desk-buttons" },
        button(deadline === null && !paused ? "Give them 1 minute" : "Add 1 minute", () =>
          organiser.attempt({ act: "extend", seconds: 60 }),
        ),
        deadline !== null && button("Wait for them", () => organiser.attempt({ act: "waive" })),
        !paused && button("Last call", () => this.#lastCall()),
      ),
    ]);
    const others = missing.length - MOST_MISSING;
    const listed = missing
      .slice(0, MOST_MISSING)
      .map(({ entrant: { id, name, bot } }) => ({ id, name, bot }));
    redrawEach(
      this.#names,
      others > 0 ? [...listed, { id: "", name: `and ${others} more`, bot: false }] : listed,
      (entrant) => entrant,
      (entrant) =>
        entrant.id
          ? h(
              "button",
              { "data-key": entrant.id, onclick: () => openEntrant(organiser, entrant.id) },
              playerName(entrant),
            )
          : h("small", {}, entrant.name),
    );
  }

  #lastCall() {
    const organiser = this.#organiser;
    const { tournament } = organiser;
    const missing = tournament.missing().map(({ entrant }) => entrant.id);
    const words = `Unless they answer within ${duration(LAST_CALL_SECONDS)}, it goes on without ${namesOf(tournament, missing)}.`;
    const body = h("p", { class: "muted" }, words);
    const { dialog } = ask("Last call?", body, { yes: "Last call" }, async () => {
      // A clock that has been waived starts again from nothing.
      await organiser.act({ act: "waive" });
      await organiser.act({ act: "extend", seconds: LAST_CALL_SECONDS });
    });
    dialog.classList.add("question");
  }
}
