/** The drawn bracket of a knockout or a top cut. */

import { h, redraw, svg } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { redrawEach } from "../parts.js";
import { fixtures, place } from "./layout.js";
import { cardState, matchCard } from "./match.js";

/** @import {Fixture, Placed} from "./layout.js" */
/** @import {Viewing} from "./match.js" */

/** In pixels. */
const NARROWEST_COLUMN = 156;
/** The part of a column that its cards fill, and how far down a row their middle is. */
const [CARD_WIDTH, CARD_MIDDLE] = [0.9, 0.585];

export class Bracket {
  #upper = new Tree();
  #lower = new Tree();
  element = h("div", { class: "bracket" }, this.#upper.element, this.#lower.element);

  /** @param {Viewing} viewing */
  draw(viewing) {
    const drawn = fixtures(viewing.tournament.tree);
    const numbers = new Map(drawn.map(({ id, number }) => [id, number]));
    const losers = drawn.filter(({ match }) => match.bracket === "losers");
    const others = drawn.filter(({ match }) => match.bracket !== "losers");
    this.#upper.draw(viewing, others, numbers, losers.length ? "Winners’ bracket" : "");
    this.#lower.draw(viewing, losers, numbers, "Losers’ bracket");
  }
}

/**
 * As many rounds as fit side by side. Leaving the earlier ones out closes the gaps between the
 * matches of the later, which is what keeps a large bracket readable on a phone.
 */
class Tree {
  #title = h("h3");
  #rounds = h("div", { class: "tree-rounds" });
  #lines = h("div", { class: "tree-lines" });
  #cards = h("div", { class: "tree-cards" });
  element = h(
    "section",
    { class: "tree" },
    this.#title,
    this.#rounds,
    h("div", { class: "tree-body" }, this.#lines, this.#cards),
  );
  /** @type {number | null} The first column that the viewer has asked for. */
  #chosen = null;
  #again = () => {};

  constructor() {
    addEventListener("resize", () => this.#again());
  }

  /**
   * @param {Viewing} viewing
   * @param {Fixture[]} drawn
   * @param {Map<string, number>} numbers
   * @param {string} title
   */
  draw(viewing, drawn, numbers, title) {
    this.#again = () => this.draw(viewing, drawn, numbers, title);
    this.element.hidden = !drawn.length;
    this.#title.hidden = !title;
    redraw(this.#title, title, () => title);
    if (!drawn.length) return;
    const rounds = [...new Set(drawn.map(({ match }) => match.round))];
    const fitting = Math.max(Math.floor(this.element.clientWidth / NARROWEST_COLUMN), 1);
    const columns = Math.min(fitting, rounds.length);
    const current = drawn.find(({ match }) => match.state !== "done") ?? drawn[drawn.length - 1];
    const first = Math.min(
      this.#chosen ?? Math.max(rounds.indexOf(current.match.round) - (columns > 2 ? 1 : 0), 0),
      rounds.length - columns,
    );
    const shown = rounds.slice(first, first + columns);
    const { placed, rows } = place(drawn.filter(({ match }) => shown.includes(match.round)));
    this.element.style.setProperty("--columns", String(columns));
    this.element.style.setProperty("--rows", String(rows));

    const titles = shown.map(
      (round) => drawn.findLast(({ match }) => match.round === round)?.match.title,
    );
    const turn = (/** @type {number} */ by, /** @type {string} */ words) => {
      const to = first + by;
      const onclick = () => {
        this.#chosen = to;
        this.#again();
      };
      const disabled = to < 0 || to + columns > rounds.length;
      const names = { "aria-label": `${words} of the ${title || "bracket"}`, "data-key": words };
      const attributes = { class: "button square small", ...names, disabled, onclick };
      return columns < rounds.length && h("button", attributes, icon(by < 0 ? "back" : "forward"));
    };
    redraw(this.#rounds, [titles, first, rounds.length], () => [
      turn(-1, "Earlier rounds"),
      titles.map((words) => h("span", {}, words)),
      turn(1, "Later rounds"),
    ]);
    const path = placed.flatMap(linesInto).join("");
    const box = { viewBox: `0 0 ${columns} ${rows}`, preserveAspectRatio: "none" };
    redraw(this.#lines, [path, box], () =>
      svg("svg", { ...box, "aria-hidden": "true" }, svg("path", { d: path })),
    );
    const unknown = (/** @type {Placed} */ { sources }) =>
      sources.map((source) =>
        source
          ? `${source[0] === "winner" ? "Winner" : "Loser"} of #${numbers.get(source[1])}`
          : "",
      );
    redrawEach(
      this.#cards,
      placed,
      (spot) => [cardState(viewing, spot.match), spot.column, spot.row, spot.number, unknown(spot)],
      (spot) => {
        const caption = captionOf(spot);
        const card = matchCard(viewing, spot.match, {
          caption,
          unknown: unknown(spot),
          brief: true,
        });
        card.style.setProperty("--column", String(spot.column));
        card.style.setProperty("--row", String(spot.row));
        return card;
      },
    );
  }
}

/** @param {Placed} spot */
function linesInto({ column, row, feeders }) {
  const bend = column - (1 - CARD_WIDTH) / 2;
  return feeders.map(
    (from) =>
      `M${from.column + CARD_WIDTH} ${from.row + CARD_MIDDLE}H${bend}V${row + CARD_MIDDLE}H${column}`,
  );
}

/** @param {Fixture} fixture */
function captionOf({ match, number, sources }) {
  if (match.bracket === "third") return "3rd place";
  const reset = sources[0] && sources[0][1] === sources[1]?.[1];
  return reset && match.state === "future" ? "If needed" : `#${number}`;
}
