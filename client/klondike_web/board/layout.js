/** Where every pile and card lies in a box of a given size. All lengths are pixels. */

import { COLUMNS, FOUNDATIONS, PILES } from "../game/view.js";

/** @import {Pile, Spot, View} from "../game/view.js" */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box */

/**
 * @typedef {object} Layout
 * @property {number} width A card's.
 * @property {number} height A card's.
 * @property {number} gap Between piles.
 * @property {Record<Pile, Point>} bases Where each pile's bottom card lies.
 * @property {Record<Pile, Point[]>} cards Each card's corner, bottom card first.
 */

const ASPECT = 7 / 5;
/** Heights of the table, in cards, that leave the longest possible column legible. */
const ROWS = { above: 4.9, aboveLarge: 4.55, beside: 4.3 };
/** How much of a covered card shows, as a share of its height. */
const FACE_UP = { roomy: 0.42, usual: 0.27 };
const FACE_DOWN = { usual: 0.12, least: 0.035 };
const WASTE_FAN = 0.4;
/** How far down a card its rank and suit reach, in the larger print. */
const INDEX_DEPTH = 0.26;

/**
 * @param {View} view
 * @param {{width: number, height: number}} box
 * @param {{mirrored?: boolean, large?: boolean}} [options]
 * @returns {Layout}
 */
export function layOut(view, box, { mirrored = false, large = false } = {}) {
  const spacing = box.width < 520 || large ? 0.07 : 0.14;
  const fit = (/** @type {number} */ across, /** @type {number} */ rows) =>
    Math.min(box.width / (across * (1 + spacing) + spacing), box.height / rows / ASPECT);
  const [above, aside] = [fit(7, large ? ROWS.aboveLarge : ROWS.above), fit(9.4, ROWS.beside)];
  // The familiar arrangement gives way only where it would make small cards smaller still.
  const beside = above < 70 && box.height < 430 && aside > above * 1.04;
  const width = Math.max(Math.floor(beside ? aside : above), 1);
  const height = Math.round(width * ASPECT);
  const across = beside ? 9.4 : 7;
  const gap = Math.min((box.width - across * width) / (across + 1), width * 0.26);
  const left = (box.width - across * (width + gap) + gap) / 2;
  const margin = beside ? height * 0.06 : Math.min(Math.max(gap, 6), height * 0.13);
  const x = (/** @type {number} */ slot) =>
    left + (mirrored ? across - 1 - slot : slot) * (width + gap);

  /** @type {Record<Pile, Point>} */
  const bases = { stock: { x: x(0), y: margin } };
  const down = height + margin;
  bases.waste = beside ? { x: x(0), y: margin + down } : { x: x(1), y: margin };
  FOUNDATIONS.forEach((pile, index) => {
    bases[pile] = beside
      ? { x: x(8.4), y: margin + index * down }
      : { x: x(mirrored ? 6 - index : 3 + index), y: margin };
  });
  const top = beside ? margin : margin + height + Math.max(margin * 1.3, Math.min(16, height / 5));
  COLUMNS.forEach((pile, index) => {
    bases[pile] = { x: left + (index + (beside ? 1.2 : 0)) * (width + gap), y: top };
  });

  const room = box.height - top - height - margin / 2;
  const fanned = view.rules.draw === 3 ? 3 : 1;
  const fan = beside ? { x: 0, y: height * 0.32 } : { x: width * WASTE_FAN, y: 0 };
  // The fan always opens rightwards, since a card's index is at its left.
  if (mirrored) bases.waste.x -= (fanned - 1) * fan.x;

  /** @type {Record<Pile, Point[]>} */
  const cards = {};
  for (const pile of PILES) {
    const [base, count] = [bases[pile], view.piles[pile].length];
    const steps = COLUMNS.includes(pile) && columnSteps(view.faceDown[pile], count, room / height);
    cards[pile] = view.piles[pile].map((_, index) => {
      if (steps) {
        const hidden = Math.min(index, view.faceDown[pile]);
        return {
          x: base.x,
          y: base.y + height * (hidden * steps.down + (index - hidden) * steps.up),
        };
      }
      const out = pile === "waste" ? Math.max(index - Math.max(count - fanned, 0), 0) : 0;
      return { x: base.x + out * fan.x, y: base.y + out * fan.y };
    });
  }
  return { width, height, gap, bases, cards };
}

/**
 * The rectangle that a pile's cards cover.
 * @param {Layout} layout
 * @param {Pile} pile
 * @returns {Box}
 */
export function pileBox({ width, height, bases, cards }, pile) {
  const [{ x, y }, last] = [bases[pile], cards[pile].at(-1) ?? bases[pile]];
  return { x, y, width: width + last.x - x, height: height + last.y - y };
}

/**
 * The size, from 0 to 1, at which a card's rank and suit fit the part of it that shows.
 * @param {Layout} layout
 * @param {Spot} spot
 */
export function indexScale({ height, cards }, { pile, index }) {
  const [card, over] = [cards[pile][index], cards[pile][index + 1]];
  if (!over || !COLUMNS.includes(pile)) return 1;
  return Math.min((over.y - card.y) / height / INDEX_DEPTH, 1);
}

/**
 * How far apart a column's cards lie, in card heights. Face-down cards close up first.
 * @param {number} hidden
 * @param {number} count
 * @param {number} room
 */
function columnSteps(hidden, count, room) {
  const covered = Math.max(count - hidden - 1, 0);
  const wanted = Math.min(Math.max(room / 14, FACE_UP.usual), FACE_UP.roomy);
  const spare = (room - covered * wanted) / Math.max(hidden, 1);
  const down = Math.max(Math.min(spare, FACE_DOWN.usual), FACE_DOWN.least);
  return { down, up: Math.min(wanted, (room - hidden * down) / Math.max(covered, 1)) };
}
