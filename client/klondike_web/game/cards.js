/** Cards and moves, in the engine's notation and in words. */

/** @import {Card, Move} from "../common/protocol.js" */

export const RANKS = "A23456789TJQK";
/** In the order that the foundations lie on the table. */
export const SUITS = ["S", "H", "C", "D"];

const RANK_NAMES = ["ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king"];
/** @type {Record<string, string>} */
export const SUIT_NAMES = { S: "spades", H: "hearts", C: "clubs", D: "diamonds" };

/**
 * Ace is 1, king is 13.
 * @param {Card} card
 */
export function rankOf(card) {
  return RANKS.indexOf(card[0]) + 1;
}

/** @param {Card} card */
export function isRed(card) {
  return card[1] === "D" || card[1] === "H";
}

/** @param {number} rank */
export function rankName(rank) {
  return RANK_NAMES[rank - 1];
}

/**
 * `queen of hearts`.
 * @param {Card} card
 */
export function cardName(card) {
  return `${rankName(rankOf(card))} of ${SUIT_NAMES[card[1]]}`;
}

/**
 * `7 of hearts to column 3`.
 * @param {Move} move
 */
export function moveInWords(move) {
  const [card, target] = move.split(">");
  if (!target) return { D: "draw", U: "undo", R: "restart" }[move] ?? move;
  return `${cardName(card)} to ${target === "F" ? "its foundation" : `column ${target[1]}`}`;
}
