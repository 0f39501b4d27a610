/**
 * `<klondike-board>` draws a View in whatever box it is given, and animates from one to the next.
 * It takes no input. The page must link board/board.css and cards/deck.css. Styled with `--low: 1`,
 * it lays the cards out for a thumb.
 */

import { cardBack, cardFace, suitIcon } from "../cards/deck.js";
import { fill, h, setText } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { motion, preferences } from "../common/preferences.js";
import { COLUMNS, FOUNDATIONS, PILES } from "../game/view.js";
import { pileLabel } from "./labels.js";
import { indexScale, layOut, pileBox } from "./layout.js";

/** @import {Card, Move} from "../common/protocol.js" */
/** @import {Pile, Spot, View} from "../game/view.js" */
/** @import {Layout, Point} from "./layout.js" */

/**
 * How to get to a position: `move` slides what changed, `deal` deals it out from the stock,
 * `cascade` sends cards up one after another, and `jump` does not animate.
 * @typedef {"move" | "deal" | "cascade" | "jump"} Manner
 */

/**
 * @typedef {object} Piece
 * @property {HTMLElement} element
 * @property {Card | null | undefined} face What is drawn on it; null for the back.
 * @property {Pile} pile
 * @property {number} depth Its index in that pile, or HELD once it has been lifted.
 * @property {Animation | null} flight
 * @property {boolean} crosses Whether its latest flight is from one pile to another.
 * @property {string} transform Where it rests.
 * @property {boolean} held
 */

/** @type {Record<string, number>} */
const SLIDE_MS = { full: 190, reduced: 90, none: 0 };
const EASING = "cubic-bezier(0.2, 0.7, 0.3, 1)";
const IN_FLIGHT = 100;
const HELD = -1;

export class BoardElement extends HTMLElement {
  /** @type {View | null} */
  view = null;
  /** @type {Layout | null} Where the cards rest, wherever an animation has them just now. */
  layout = null;
  /** Whether face-down cards that the view knows are drawn, dimmed. Applies from the next `show`. */
  peek = false;
  /** @type {Record<Pile, HTMLElement>} One labelled element for each pile, under its cards. */
  piles = Object.fromEntries(PILES.map((pile) => [pile, pileElement(pile)]));

  /** @type {Piece[]} */
  #pieces = Array.from({ length: 52 }, () => ({
    element: h("div", { class: "card" }),
    face: undefined,
    pile: "stock",
    depth: 0,
    flight: null,
    crosses: false,
    transform: "",
    held: false,
  }));
  #stockCount = h("span", { class: "stock-count" });
  #size = { width: 0, height: 0 };
  #low = false;
  #refit = () => {
    this.#measure();
    if (this.view) this.show(this.view, "jump");
  };
  #resizes = new ResizeObserver(() => this.#measure() && this.#refit());

  connectedCallback() {
    if (!this.firstChild) {
      const cards = this.#pieces.map((piece) => piece.element);
      const layer = h("div", { class: "cards", "aria-hidden": "true" }, cards, this.#stockCount);
      this.append(...Object.values(this.piles), layer);
      this.setAttribute("role", "group");
    }
    this.#resizes.observe(this);
    document.addEventListener("preferences", this.#refit);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    document.removeEventListener("preferences", this.#refit);
  }

  /**
   * Draw a position. Call it again after changing the view.
   * @param {View} view
   * @param {Manner} [manner]
   */
  show(view, manner = "move") {
    this.view = view;
    if (!this.#size.width) this.#measure();
    if (!this.#size.width) return;
    const first = !this.layout;
    const layout = (this.layout = layOut(view, this.#size, {
      leftHanded: preferences.hand === "left",
      large: preferences.cards === "large",
      low: this.#low,
    }));
    this.style.setProperty("--card-width", `${layout.width}px`);
    this.style.setProperty("--card-height", `${layout.height}px`);
    this.toggleAttribute("data-dealt", true);
    if (manner !== "move" && manner !== "jump" && motion() !== "full") manner = "move";
    if (motion() === "none" || (first && manner !== "deal")) manner = "jump";

    // Reading every start before writing anything keeps the browser to one style pass.
    const starts = this.#pieces.map(
      ({ element, flight }) => flight && getComputedStyle(element).transform,
    );
    for (const pile of PILES) {
      this.#drawPile(view, layout, pile);
      view.piles[pile].forEach((piece, index) => {
        this.#drawFace(view, { pile, index }, manner);
        this.#place(this.#pieces[piece], layout, { pile, index }, manner, starts[piece]);
      });
    }
    this.#stack();
  }

  /**
   * The elements of the card at a spot and of those on it.
   * @param {Spot} spot
   */
  run({ pile, index }) {
    return (this.view?.piles[pile].slice(index) ?? []).map((piece) => this.#pieces[piece].element);
  }

  /**
   * Hold a run in the air with its first card's corner at a point, until `release`.
   * @param {Spot} spot
   * @param {Point} point
   */
  hold({ pile, index }, { x, y }) {
    const step = (this.layout?.height ?? 0) * 0.27;
    this.view?.piles[pile].slice(index).forEach((id, offset) => {
      const piece = this.#pieces[id];
      piece.flight?.cancel();
      Object.assign(piece, { held: true, depth: HELD, flight: null });
      piece.element.classList.add("held");
      piece.element.style.zIndex = String(3 * IN_FLIGHT + offset);
      piece.element.style.transform = piece.transform = translate({ x, y: y + offset * step });
    });
  }

  /** Let go. The cards fly from where they were held at the next `show`. */
  release() {
    for (const piece of this.#pieces) {
      piece.held = false;
      piece.element.classList.remove("held");
    }
  }

  /**
   * Have a run shake its head.
   * @param {Spot} spot
   */
  shake(spot) {
    if (motion() !== "full") return;
    const translate = ["0", "-7%", "6%", "-3%", "0"];
    for (const element of this.run(spot)) element.animate({ translate }, 240);
  }

  /**
   * Give these elements a class, and take it from all others.
   * @param {"selected" | "target" | "marked"} name
   * @param {HTMLElement[]} elements
   */
  highlight(name, elements) {
    for (const element of this.querySelectorAll(`.${name}`)) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
  }

  /**
   * What a card put on this pile would land on: its top card, or its empty place.
   * @param {Pile} pile
   */
  landing(pile) {
    const index = (this.view?.piles[pile].length ?? 0) - 1;
    return index < 0 ? [this.piles[pile]] : this.run({ pile, index });
  }

  /**
   * Point out a move that is about to be made; null clears the marks.
   * @param {Move | null} move
   */
  mark(move) {
    const [card, target] = move?.split(">") ?? [];
    const from = target ? this.view?.find(card) : null;
    this.highlight("marked", from ? this.run(from) : move === "D" ? this.landing("stock") : []);
    this.highlight("target", from ? this.landing(target === "F" ? `F${card[1]}` : target) : []);
  }

  #measure() {
    const [width, height] = [this.clientWidth, this.clientHeight];
    const changed = width !== this.#size.width || height !== this.#size.height;
    this.#size = { width, height };
    this.#low = getComputedStyle(this).getPropertyValue("--low").trim() === "1";
    return changed;
  }

  /**
   * @param {View} view
   * @param {Layout} layout
   * @param {Pile} pile
   */
  #drawPile(view, layout, pile) {
    const [element, box] = [this.piles[pile], pileBox(layout, pile)];
    element.style.transform = translate(box);
    element.style.width = `${box.width}px`;
    element.style.height = `${box.height}px`;
    element.setAttribute("aria-label", pileLabel(view, pile));
    if (pile !== "stock") return;
    element.classList.toggle("spent", !view.mayRecycle || view.refusal("D") !== null);
    this.#stockCount.style.transform = translate(box);
    setText(this.#stockCount, view.piles.stock.length || "");
  }

  /**
   * @param {View} view
   * @param {Spot} spot
   * @param {Manner} manner
   */
  #drawFace(view, spot, manner) {
    const id = view.piles[spot.pile][spot.index];
    const [piece, up] = [this.#pieces[id], view.isFaceUp(spot)];
    const face = up || this.peek ? view.cards[id] : null;
    const { element } = piece;
    element.classList.toggle("up", up);
    element.classList.toggle("pending", up && !face);
    element.classList.toggle("peeked", !up && face !== null);
    if (up && face) element.dataset.card = face;
    else delete element.dataset.card;
    if (face === piece.face) return;
    piece.face = face;
    const picture = face ? cardFace(face) : cardBack();
    fill(element, picture);
    if (manner === "move" && motion() === "full" && face)
      picture.animate({ transform: ["scaleX(0.25)", "none"] }, { duration: 130, easing: EASING });
  }

  /**
   * @param {Piece} piece
   * @param {Layout} layout
   * @param {Spot} spot
   * @param {Manner} manner
   * @param {string | null} start Where an animation has it just now, if one does.
   */
  #place(piece, layout, { pile, index }, manner, start) {
    if (piece.held) return;
    const { element } = piece;
    const [points, transform] = [layout.cards[pile], translate(layout.cards[pile][index])];
    // A squared-up pile casts one shadow, not one for each card.
    const under = points[index - 1];
    element.classList.toggle("stacked", under !== undefined && translate(under) === transform);
    const scale = piece.face ? indexScale(layout, { pile, index }) : 1;
    element.style.setProperty("--index-scale", scale.toFixed(2));
    const travels = piece.pile !== pile || piece.depth === HELD;
    const wasDealt = manner === "deal";
    if (transform === piece.transform && !travels && !wasDealt && index === piece.depth) return;

    const from = wasDealt ? translate(layout.bases.stock) : (start ?? piece.transform);
    const waitingDepth = wasDealt ? 0 : piece.depth + 1;
    Object.assign(piece, { pile, depth: index, transform });
    element.style.transform = transform;
    piece.flight?.cancel();
    piece.flight = null;
    if (manner === "jump" || from === transform) return;

    let delay = 0;
    if (wasDealt) delay = 12 * (index * 6 + Math.max(COLUMNS.indexOf(pile), 0));
    if (manner === "cascade" && travels) delay = 18 * (index * 4 + FOUNDATIONS.indexOf(pile));
    const duration = SLIDE_MS[motion()] * (manner === "move" ? 1 : 1.5);
    const timing = { duration, delay, easing: EASING };
    piece.flight = element.animate(
      { transform: [from, transform] },
      { ...timing, fill: "backwards" },
    );
    piece.crosses = travels || wasDealt;
    // Only the transform is animated in the usual case, so that the compositor can do it alone.
    if (delay > 0) element.animate({ zIndex: [waitingDepth, waitingDepth] }, delay);
    piece.flight.onfinish = () => {
      piece.flight = null;
      this.#stack();
    };
  }

  /** Raise the cards that are crossing the table, and with each whatever has come to lie on it. */
  #stack() {
    const lowest = Object.fromEntries(PILES.map((pile) => [pile, Infinity]));
    for (const { pile, depth, flight, crosses } of this.#pieces)
      if (flight && crosses) lowest[pile] = Math.min(lowest[pile], depth);
    for (const { element, pile, depth } of this.#pieces)
      if (depth !== HELD)
        element.style.zIndex = String(depth + (depth < lowest[pile] ? 1 : IN_FLIGHT));
  }
}

/** @param {Point} point */
function translate({ x, y }) {
  // Between two of the screen's pixels, a card would be blurred.
  const [left, top] = [x, y].map(
    (length) => Math.round(length * devicePixelRatio) / devicePixelRatio,
  );
  return `translate(${left}px, ${top}px)`;
}

/** @param {Pile} pile */
function pileElement(pile) {
  const sign = pile === "stock" ? icon("restart") : FOUNDATIONS.includes(pile) && suitIcon(pile[1]);
  const place = h("span", { class: "place", "aria-hidden": "true" }, sign);
  return h("div", { class: "pile", role: "img", "data-pile": pile }, place);
}

customElements.define("klondike-board", BoardElement);
