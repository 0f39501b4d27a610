/** The matches, a round at a time; in an arena, the newest first. */

import { h, redraw } from "../../common/dom.js";
import { redrawEach } from "../parts.js";
import { cardState, matchCard } from "./match.js";
import { Shortlist } from "./shortlist.js";

/** @import {Match} from "../protocol.js" */
/** @import {Viewing} from "./match.js" */

export class Matches {
  #shortlist = new Shortlist("player’s match");
  #rounds = h("div", { class: "round-picker", role: "group", "aria-label": "Rounds" });
  #list = h("div", { class: "match-list" });
  #none = h("p", { class: "nothing-yet" }, "No match has been paired yet.");
  element = h(
    "div",
    {},
    this.#rounds,
    this.#shortlist.search,
    this.#list,
    this.#none,
    this.#shortlist.more,
  );
  /** @type {number | null} Unset, the sheet moves on with the tournament. */
  #chosen = null;

  /** @param {Viewing} viewing */
  draw(viewing) {
    const { tournament, me } = viewing;
    const arena = tournament.settings.format === "arena";
    const roundOf = (/** @type {Match} */ match) =>
      arena && match.stage === "main" ? 0 : match.round;
    const known = tournament.matches.filter(
      (match) =>
        match.state !== "future" || (match.players.some(Boolean) && !tournament.isDeal(match)),
    );
    const rounds = [...new Set(known.map(roundOf))];
    const paired = known.filter(({ state }) => state !== "future");
    const now = paired.find(({ state }) => state !== "done") ?? paired.at(-1);
    const current = now ? roundOf(now) : rounds[0];
    const round = rounds.find((number) => number === this.#chosen) ?? current;
    const choose = (/** @type {number} */ number) => {
      this.#chosen = number === current ? null : number;
      this.draw(viewing);
    };
    this.#rounds.hidden = rounds.length < 2;
    redraw(this.#rounds, [rounds, round, current], () => [
      h("span", { "aria-hidden": "true" }, "Round"),
      rounds.map((number, index) =>
        h(
          "button",
          {
            class: "button small",
            "aria-pressed": String(number === round),
            "aria-label": number ? `Round ${index + 1}` : null,
            "data-key": number,
            onclick: () => choose(number),
          },
          number ? index + 1 : "Arena",
        ),
      ),
    ]);

    const ofRound = known.filter((match) => roundOf(match) === round);
    const decided = (/** @type {Match} */ match) => Number(match.state === "done");
    if (round === 0) ofRound.reverse().sort((a, b) => decided(a) - decided(b));
    const shown = this.#shortlist.of(ofRound, {
      names: (match) => tournament.playersOf(match).map(({ name }) => name),
      pinned: ({ players, state }) => me !== null && players.includes(me) && state !== "done",
      again: () => this.draw(viewing),
    });
    this.#none.hidden = known.length > 0;
    redrawEach(
      this.#list,
      shown,
      (match) => cardState(viewing, match),
      (match) => matchCard(viewing, match, { caption: match.title }),
    );
  }
}
