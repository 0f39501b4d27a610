// The deck, drawn on a 100 by 140 sheet. The page must also load deck.css.
// A covered card still reads: its rank and a suit lie within the top 28%, and within the left 38%.

import { RANK_STROKES, SUIT_SHAPES, inked, placed, shape } from "./outlines.js";

/** Pips as [column, row], each from -1 to 1. Those below the middle hang upside down. */
const CORNERS = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
const SIX = [...CORNERS, [-1, 0], [1, 0]];
const EIGHT_AT_SIDES = [...CORNERS, ...CORNERS.map(([column, row]) => [column, row / 3])];
/** @type {Record<string, number[][]>} */
const PIPS = {
  2: [[0, -1], [0, 1]],
  3: [[0, -1], [0, 0], [0, 1]],
  4: CORNERS,
  5: [...CORNERS, [0, 0]],
  6: SIX,
  7: [...SIX, [0, -0.5]],
  8: [...SIX, [0, -0.5], [0, 0.5]],
  9: [...EIGHT_AT_SIDES, [0, 0]],
  T: [...EIGHT_AT_SIDES, [0, -2 / 3], [0, 2 / 3]],
};

/** @type {Map<string, SVGSVGElement>} */
const drawn = new Map();

/** A fresh picture of a card such as `TD`. @param {string} card */
export function cardFace(card) {
  return copyOf(card, () => drawFace(card[0], card[1]));
}

/** A fresh picture of a face-down card. */
export function cardBack() {
  return copyOf("back", () => sheet("deck-back", inked("back-field", "M6 6H94V134H6Z")));
}

/** A suit's mark, as tall as the text around it and in that text's colour. @param {string} suit */
export function suitIcon(suit) {
  const attributes = { class: "deck-suit-icon", viewBox: "-11 -11 22 22", "aria-hidden": "true" };
  return shape("svg", attributes, shape("path", { d: SUIT_SHAPES[suit] }));
}

/** @param {string} name @param {() => SVGSVGElement} draw */
function copyOf(name, draw) {
  const original = drawn.get(name) ?? draw();
  drawn.set(name, original);
  return /** @type {SVGSVGElement} */ (original.cloneNode(true));
}

/** @param {string} kind @param {SVGElement[]} print */
function sheet(kind, ...print) {
  return shape(
    "svg",
    { class: `deck-card ${kind}`, viewBox: "0 0 100 140", "aria-hidden": "true" },
    shape("rect", { class: "deck-paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 8 }),
    ...print,
  );
}

/** @param {string} rank @param {string} suit */
function drawFace(rank, suit) {
  const mark = SUIT_SHAPES[suit];
  const pips = (PIPS[rank] ?? [[0, 0]]).map(([column, row]) =>
    placed(mark, 50 + column * 23, 87 + row * 33, row > 0 ? -1 : 1),
  );
  return sheet(
    `deck-${suit}`,
    inked("rank", placed(RANK_STROKES[rank], 11, 9.5, 1)),
    inked("pips", placed(mark, 79, 20.5, 1.3) + pips.join("")),
  );
}
