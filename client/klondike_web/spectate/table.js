/** One runner's board under their name: a full table, or a tile on the wall. */

import { BoardElement } from "../board/board.js";
import { suitIcon } from "../cards/deck.js";
import { fill, h, playerName, redraw, setText } from "../common/dom.js";
import { ordinal } from "../common/words.js";
import { cardName, moveInWords } from "../game/cards.js";
import { COLUMNS, PILES } from "../game/view.js";
import { tinted } from "./parts.js";
import { DECK_SIZE, named, stateInWords } from "./runners.js";
import { paintThumbnail } from "./thumbnail.js";

/** @import {Move} from "../common/protocol.js" */
/** @import {View} from "../game/view.js" */
/** @import {Runner} from "./runners.js" */

/**
 * A board after some moves. A new position is a new object.
 * @typedef {{view: View, moves: number, last?: Move}} Position
 */

/** More moves at once than this are not worth animating. */
const FOLLOWABLE = 6;

export class Table {
  #plate = h("div", { class: "plate figures" });
  #board = new BoardElement();
  #caption = h("p", { class: "caption" });
  #stamp = h("p", { class: "stamp figures" });
  #stock = h("p", { class: "stock-order" });
  element = h(
    "div",
    { class: "table felt" },
    this.#plate,
    this.#board,
    this.#stock,
    this.#caption,
    this.#stamp,
  );
  /** @type {Position | null} */
  #position = null;
  /** @type {Move | null} */
  #marked = null;

  /**
   * @param {Runner} runner
   * @param {Position | null} position Null until the board has arrived.
   * @param {{peek?: boolean, mark?: Move | null}} [options] `mark` is a move about to be made.
   */
  show(runner, position, { peek = false, mark = null } = {}) {
    drawPlate(this.element, this.#plate, runner);
    const state = stateInWords(runner);
    setText(this.#stamp, runner.status === "won" ? `${ordinal(runner.place)} · ${state}` : state);
    const [before, board] = [this.#position, this.#board];
    if (!position || (position === before && peek === board.peek && mark === this.#marked)) return;
    [this.#position, this.#marked, board.peek] = [position, mark, peek];
    const { view, moves, last } = position;
    const near = before && Math.abs(moves - before.moves) <= FOLLOWABLE;
    board.setAttribute("aria-label", `Board of ${named(runner)}`);
    fill(this.#stock, peek && stockOrder(view));
    board.show(
      peek ? spread(view) : view,
      !before && !moves && !peek ? "deal" : near ? "move" : before && view.won ? "cascade" : "jump",
    );
    for (const pile of PILES) {
      const cards = board.run({ pile, index: 0 });
      cards.forEach((card, index) =>
        card.classList.toggle("covered", peek && index < view.faceDown[pile]),
      );
    }
    board.mark(mark);
    const told = mark
      ? `Next, move ${moves + 1}: ${moveInWords(mark)}`
      : last && `Move ${moves}: ${moveInWords(last)}`;
    setText(this.#caption, told ?? "");
    this.#caption.classList.toggle("next", mark !== null);
  }
}

export class Tile {
  #plate = h("span", { class: "plate figures" });
  #canvas = h("canvas", { width: 0, height: 0, "aria-hidden": "true" });
  /** @type {Position | null} */
  #position = null;

  /** @param {() => void} onclick */
  constructor(onclick) {
    this.element = h(
      "button",
      { class: "tile felt", type: "button", onclick },
      this.#plate,
      this.#canvas,
    );
  }

  /**
   * @param {Runner} runner
   * @param {Position | null} position
   * @param {boolean} enlarged
   */
  show(runner, position, enlarged) {
    drawPlate(this.element, this.#plate, runner);
    this.element.setAttribute("aria-pressed", String(enlarged));
    if (!position || position === this.#position) return;
    this.#position = position;
    paintThumbnail(this.#canvas, position.view);
  }
}

/**
 * A view to draw with its face-down cards fanned as widely as the others, so that they can be read.
 * @param {View} view
 */
function spread(view) {
  return Object.assign(view.copy(), {
    faceDown: Object.fromEntries(COLUMNS.map((pile) => [pile, 0])),
  });
}

/**
 * The stock, next card first.
 * @param {View} view
 */
function stockOrder(view) {
  const cards = view.piles.stock.flatMap((piece) => view.cards[piece] ?? []).reverse();
  const chips = cards.map((card) =>
    h(
      "span",
      { class: `deck-${card[1]}`, role: "img", "aria-label": cardName(card) },
      card[0].replace("T", "10"),
      suitIcon(card[1]),
    ),
  );
  return [cards.length ? "Stock" : "The stock is empty", ...chips];
}

/**
 * @param {HTMLElement} frame
 * @param {HTMLElement} plate
 * @param {Runner} runner
 */
function drawPlate(frame, plate, runner) {
  const { id, name, place, foundation, status, colour } = runner;
  redraw(plate, [id, name, place, foundation, status, colour], () => {
    Object.assign(tinted(frame, runner).dataset, { player: id, status });
    frame.style.setProperty("--home", String(foundation / DECK_SIZE));
    return [
      h("span", { class: "plate-place" }, place),
      playerName(runner),
      h("span", { class: "plate-count" }, h("b", {}, foundation), h("span", {}, ` / ${DECK_SIZE}`)),
    ];
  });
}
