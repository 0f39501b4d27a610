/** Choosing moves on a player's behalf, from what they have seen. */

import { isRed, rankOf } from "./cards.js";
import { COLUMNS, FOUNDATIONS } from "./view.js";

/** @import {Card, Move} from "../common/protocol.js" */
/** @import {Pile, View} from "./view.js" */

/**
 * The move that puts a card on a pile. Any foundation stands for the card's own.
 * @param {Card} card
 * @param {Pile} pile
 */
export function moveTo(card, pile) {
  return `${card}>${pile[0] === "F" ? "F" : pile}`;
}

/**
 * Where one tap sends a card: its foundation, else the next column to its right that takes it,
 * so that tapping again tries the alternative. An empty column is the last resort.
 * @param {View} view
 * @param {Card} card
 * @returns {Move | undefined}
 */
export function bestMove(view, card) {
  const from = view.find(card);
  if (!from) return undefined;
  const next = COLUMNS.indexOf(from.pile) + 1;
  const columns = [...COLUMNS.slice(next), ...COLUMNS.slice(0, next)];
  const alreadyAtBase = next > 0 && from.index === 0;
  const piles = [
    "F",
    ...columns.filter((pile) => view.piles[pile].length),
    ...columns.filter((pile) => !view.piles[pile].length && !alreadyAtBase),
  ];
  return piles.map((pile) => moveTo(card, pile)).find((move) => !view.refusal(move));
}

/**
 * The face-up cards that could be picked up from a pile, the head of the longest run first.
 * @param {View} view
 * @param {Pile} pile
 */
export function liftable(view, pile) {
  const cards = view.piles[pile].map((_, index) => view.cardAt({ pile, index }));
  return (COLUMNS.includes(pile) ? cards : cards.slice(-1)).filter((card) => card !== null);
}

/**
 * A move to a foundation that cannot cost the game: no card left could need to lie on this one.
 * @param {View} view
 * @param {Set<Card>} kept Cards that the player wants left where they are.
 * @returns {Move | undefined}
 */
export function safeMove(view, kept) {
  // In draw three, taking a card from the waste changes which cards every later draw shows.
  const piles = view.rules.draw === 1 ? [...COLUMNS, "waste"] : COLUMNS;
  const needless = (/** @type {Card} */ card) =>
    rankOf(card) <= 2 ||
    FOUNDATIONS.every((pile) => {
      // Cards of its own colour count too, since they may need one taken back to lie on.
      const lead = isRed(pile) === isRed(card) ? 2 : 1;
      return view.piles[pile].length >= rankOf(card) - lead;
    });
  const card = readyToGoUp(view, piles).find((top) => !kept.has(top) && needless(top));
  return card && `${card}>F`;
}

/**
 * Moves that win from here, played through to the end; null if the game is not that far yet.
 * @param {View} view
 * @returns {Move[] | null}
 */
export function finishingMoves(view) {
  if (view.won || view.faceDownCount || view.cards.includes(null)) return null;
  const ahead = view.copy();
  const moves = [];
  let fruitlessRecycles = 0;
  while (!ahead.won) {
    const [card] = readyToGoUp(ahead, [...COLUMNS, "waste"]);
    if (card) fruitlessRecycles = 0;
    else if (ahead.refusal("D") || (!ahead.piles.stock.length && fruitlessRecycles++)) return null;
    const move = card ? `${card}>F` : "D";
    ahead.play(move);
    moves.push(move);
  }
  return moves;
}

/**
 * The top cards of these piles that their foundations would take, lowest first.
 * @param {View} view
 * @param {Pile[]} piles
 */
function readyToGoUp(view, piles) {
  const tops = piles.map((pile) => view.top(pile)).filter((card) => card !== null);
  return tops.filter((card) => !view.refusal(`${card}>F`)).sort((a, b) => rankOf(a) - rankOf(b));
}
