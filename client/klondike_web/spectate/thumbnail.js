/** A board too small for real cards, painted on a canvas so that a wall of them stays cheap. */

import { RANK_STROKES, SUIT_SHAPES } from "../cards/outlines.js";
import { preferences } from "../common/preferences.js";
import { isRed } from "../game/cards.js";
import { COLUMNS, FOUNDATIONS } from "../game/view.js";

/** @import {Card} from "../common/protocol.js" */
/** @import {Pile, View} from "../game/view.js" */

const [WIDTH, HEIGHT] = [7 * 60 + 4, 340];
const CARD = { width: 56, height: 68, pitch: 60 };
const COLUMNS_TOP = 80;
const STEP = { down: 8, up: 31 };
/** @type {Record<string, string>} */
const FOUR_COLOURS = { C: "#086b4b", D: "#d96a00" };

const OUTLINES = { ranks: compiled(RANK_STROKES), suits: compiled(SUIT_SHAPES) };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 */
export function paintThumbnail(canvas, view) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  [canvas.width, canvas.height] = [WIDTH, HEIGHT];
  pen.lineCap = pen.lineJoin = "round";
  const topOf = (/** @type {Pile} */ pile, /** @type {number} */ slot) =>
    paintCard(pen, slot, 4, view.piles[pile].length ? view.top(pile) : undefined);
  ["stock", "waste"].forEach(topOf);
  FOUNDATIONS.forEach((pile, index) => topOf(pile, 3 + index));
  COLUMNS.forEach((pile, slot) => {
    const [count, hidden] = [view.piles[pile].length, view.faceDown[pile]];
    const room = HEIGHT - COLUMNS_TOP - CARD.height / 2 - hidden * STEP.down;
    const step = Math.min(STEP.up, room / Math.max(count - hidden - 1, 1));
    for (let index = 0; index < count; index++) {
      const y =
        COLUMNS_TOP + Math.min(index, hidden) * STEP.down + Math.max(index - hidden, 0) * step;
      paintCard(pen, slot, y, view.cardAt({ pile, index }));
    }
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} slot
 * @param {number} y
 * @param {Card | null | undefined} card Null for a back, and undefined for an empty place.
 */
function paintCard(pen, slot, y, card) {
  const x = 4 + slot * CARD.pitch;
  pen.resetTransform();
  pen.beginPath();
  pen.roundRect(x, y, CARD.width, CARD.height, 6);
  pen.fillStyle = card ? "#fffefa" : card === null ? "#27488c" : "#0003";
  pen.fill();
  if (card === undefined) return;
  pen.strokeStyle = card ? "#8b8f96" : "#c5d0e8";
  pen.lineWidth = 2;
  pen.stroke();
  if (!card) return;
  const ink = preferences.deck === "four-colour" && FOUR_COLOURS[card[1]];
  pen.fillStyle = pen.strokeStyle = ink || (isRed(card) ? "#c8152b" : "#191c26");
  pen.lineWidth = 5.5;
  pen.setTransform(0.9, 0, 0, 0.9, x + 8, y + 7);
  pen.stroke(OUTLINES.ranks[card[0]]);
  pen.setTransform(1, 0, 0, 1, x + 43, y + 17);
  pen.fill(OUTLINES.suits[card[1]]);
}

/** @param {Record<string, string>} paths */
function compiled(paths) {
  return Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, new Path2D(path)]));
}
