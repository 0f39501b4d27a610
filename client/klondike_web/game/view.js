/**
 * A game as its player knows it: the browser's copy of the engine's View, and tested against it.
 *
 * Piles hold pieces: numbers that stand for the 52 physical cards, so that one can be followed
 * across the table before anybody knows which card it is.
 */

import { RANKS, SUITS, SUIT_NAMES, cardName, isRed, rankName, rankOf } from "./cards.js";

/** @import {Board, Card, Deal, Move, Rules, ShownMove} from "../common/protocol.js" */
/** @typedef {string} Pile `stock`, `waste`, a column `T1` to `T7`, or a foundation such as `FS`. */
/** @typedef {{pile: Pile, index: number}} Spot A place in a pile, counted from the bottom. */

export const COLUMNS = ["T1", "T2", "T3", "T4", "T5", "T6", "T7"];
export const FOUNDATIONS = SUITS.map((suit) => `F${suit}`);
export const PILES = ["stock", "waste", ...FOUNDATIONS, ...COLUMNS];
export const STILL_TURNING = "That card is still turning over.";

const POINTS = {
  standard: { start: 0, fromWaste: 5, up: 10, turned: 5, takenBack: -15 },
  vegas: { start: -52, fromWaste: 0, up: 5, turned: 0, takenBack: -5 },
};

/**
 * @typedef {object} Step What it takes to undo a move.
 * @property {Move} move
 * @property {Record<Pile, number[]>} piles
 * @property {Record<Pile, number>} faceDown
 * @property {number} score
 * @property {number} recycles
 * @property {[number, Card | null][]} shuffled What the pieces were before a reshuffle.
 */

export class View {
  /** @type {Record<Pile, number[]>} Top last. A move replaces these arrays and never edits them. */
  piles = {};
  /** @type {Record<Pile, number>} How many cards at the bottom of each column are face down. */
  faceDown = {};
  /** @type {(Card | null)[]} Which card each piece is; null until it has been seen. */
  cards = [];
  /** How many times the waste has been turned over. */
  recycles = 0;
  /** @type {Step[]} */
  #steps = [];

  /**
   * @param {Board} start
   * @param {Rules} rules
   * @param {Iterable<ShownMove>} [history] Moves to play at once.
   */
  constructor(start, rules, history = []) {
    this.start = start;
    this.rules = rules;
    /** The true score, which may be negative. */
    this.score = POINTS[rules.scoring].start;
    const pieces = (/** @type {(Card | null)[]} */ cards) =>
      cards.map((card) => this.cards.push(card) - 1);
    COLUMNS.forEach((pile, index) => {
      this.piles[pile] = pieces(start.tableau[index]);
      this.faceDown[pile] = start.tableau[index].filter((card) => !card).length;
    });
    this.piles.waste = pieces(start.waste);
    this.piles.stock = pieces(Array(start.stock).fill(null));
    for (const suit of SUITS) {
      const ranks = [...RANKS.slice(0, start.foundations[suit])];
      this.piles[`F${suit}`] = pieces(ranks.map((rank) => rank + suit));
    }
    for (const [move, shown] of history) this.play(move, shown);
  }

  /**
   * The start of a deal with every card known, so that moves need no `shown` (until a reshuffle).
   * @param {Deal} deal
   * @param {Rules} rules
   */
  static ofDeal({ tableau, stock }, rules) {
    const drawn = rules.open_waste ? rules.draw : 0;
    const start = {
      tableau: tableau.map((cards) => cards.map((c, i) => (i === cards.length - 1 ? c : null))),
      waste: stock.slice(0, drawn),
      stock: stock.length - drawn,
      foundations: { S: 0, H: 0, C: 0, D: 0 },
    };
    const view = new View(start, rules);
    view.cards = [...tableau.flat(), ...start.waste, ...stock.slice(drawn).reverse()];
    return view;
  }

  /** An independent view of the same game. */
  copy() {
    const twin = new View(this.start, this.rules);
    Object.assign(twin, this, { cards: [...this.cards] });
    twin.#steps = [...this.#steps];
    return twin;
  }

  get foundationCount() {
    return FOUNDATIONS.reduce((sum, pile) => sum + this.piles[pile].length, 0);
  }

  get faceDownCount() {
    return COLUMNS.reduce((sum, pile) => sum + this.faceDown[pile], 0);
  }

  get won() {
    return this.foundationCount === 52;
  }

  /** Whether the pass limit allows the waste to be turned over once more. */
  get mayRecycle() {
    return this.rules.passes === null || this.recycles + 1 < this.rules.passes;
  }

  /** @returns {Move | undefined} The move that undo would take back. */
  get lastMove() {
    return this.#steps.at(-1)?.move;
  }

  /** @param {Spot} spot */
  isFaceUp({ pile, index }) {
    return pile !== "stock" && index >= (this.faceDown[pile] ?? 0);
  }

  /**
   * The face-up card there; null if there is none, or it has yet to arrive from the server.
   * @param {Spot} spot
   */
  cardAt(spot) {
    return (this.isFaceUp(spot) && this.cards[this.piles[spot.pile][spot.index]]) || null;
  }

  /** @param {Pile} pile */
  top(pile) {
    return this.cardAt({ pile, index: this.piles[pile].length - 1 });
  }

  /**
   * Where a face-up card lies.
   * @param {Card} card
   * @returns {Spot | null}
   */
  find(card) {
    const piece = this.cards.indexOf(card);
    const pile = PILES.find((name) => this.piles[name].includes(piece));
    const spot = pile && { pile, index: this.piles[pile].indexOf(piece) };
    return spot && this.isFaceUp(spot) ? spot : null;
  }

  /** @returns {Board} */
  board() {
    const shown = (/** @type {Pile} */ pile) =>
      this.piles[pile].map((_, index) => this.cardAt({ pile, index }));
    return {
      tableau: COLUMNS.map(shown),
      waste: /** @type {Card[]} */ (shown("waste")),
      stock: this.piles.stock.length,
      foundations: Object.fromEntries(SUITS.map((suit) => [suit, this.piles[`F${suit}`].length])),
    };
  }

  /**
   * Why a move is illegal, or null if it is legal.
   * @param {Move} move
   * @returns {string | null}
   */
  refusal(move) {
    if (move === "D") {
      if (this.piles.stock.length) return null;
      if (!this.piles.waste.length) return "The stock and the waste are both empty.";
      return this.mayRecycle ? null : "No passes through the stock are left.";
    }
    if (move === "U" || move === "R") {
      if (!this.rules.undo) return "These rules allow no undo or restart.";
      return move === "U" && !this.#steps.length ? "There is no move to undo." : null;
    }
    if (!/^[A2-9TJQK][CDHS]>(F|T[1-7])$/.test(move)) return "That is not a move.";
    const [card, target] = move.split(">");
    const from = this.find(card);
    if (!from) return "That card is not face up.";
    const count = this.piles[from.pile].length - from.index;
    if (count > 1 && !COLUMNS.includes(from.pile)) return "Only the top card there can be played.";
    return target === "F"
      ? this.#foundationRefusal(card, from.pile, count)
      : this.#columnRefusal(card, from.pile, count, target);
  }

  /**
   * Make a move and learn the cards it turned up. Throws, changing nothing, if it is illegal.
   * @param {Move} move
   * @param {Card[]} [shown] Without it, a card never seen before is turned up but stays unknown.
   */
  play(move, shown = []) {
    const refusal = this.refusal(move);
    if (refusal) throw new RangeError(`${move}: ${refusal}`);
    if (move === "U" || move === "R") {
      const undone = this.#steps.splice(move === "U" ? -1 : 0);
      for (const step of undone.reverse()) this.#restore(step);
      return;
    }
    const { piles, faceDown, score, recycles } = this;
    /** @type {Step} */
    const step = { move, piles, faceDown, score, recycles, shuffled: [] };
    this.#steps.push(step);
    const turned = move === "D" ? this.#draw(step) : this.#moveCards(move);
    shown.forEach((card, index) => (this.cards[turned[index]] = card));
  }

  /** @param {Step} step */
  #restore({ piles, faceDown, score, recycles, shuffled }) {
    Object.assign(this, { piles, faceDown, score, recycles });
    for (const [piece, card] of shuffled) this.cards[piece] = card;
  }

  /** @param {Step} step */
  #draw(step) {
    const { stock, waste } = this.piles;
    const { draw, reshuffle, scoring } = this.rules;
    if (stock.length) {
      const drawn = stock.slice(-draw).reverse();
      this.piles = { ...this.piles, stock: stock.slice(0, -draw), waste: [...waste, ...drawn] };
      return drawn;
    }
    this.piles = { ...this.piles, stock: [...waste].reverse(), waste: [] };
    this.recycles += 1;
    if (scoring === "standard") this.score -= draw === 1 ? 100 : this.recycles >= 4 ? 20 : 0;
    if (reshuffle && waste.length > 1) {
      step.shuffled = waste.map((piece) => [piece, this.cards[piece]]);
      for (const piece of waste) this.cards[piece] = null;
    }
    return [];
  }

  /** @param {Move} move */
  #moveCards(move) {
    const [card, target] = move.split(">");
    const { pile: from, index } = /** @type {Spot} */ (this.find(card));
    const to = target === "F" ? `F${card[1]}` : target;
    const [left, run] = [this.piles[from].slice(0, index), this.piles[from].slice(index)];
    this.piles = { ...this.piles, [from]: left, [to]: [...this.piles[to], ...run] };

    const points = POINTS[this.rules.scoring];
    if (target === "F") this.score += points.up;
    else if (from === "waste") this.score += points.fromWaste;
    else if (FOUNDATIONS.includes(from)) this.score += points.takenBack;

    if (index === 0 || index !== this.faceDown[from]) return [];
    this.faceDown = { ...this.faceDown, [from]: index - 1 };
    this.score += points.turned;
    return left.slice(-1);
  }

  /**
   * @param {Card} card
   * @param {Pile} from
   * @param {number} count
   */
  #foundationRefusal(card, from, count) {
    if (FOUNDATIONS.includes(from)) return "That card is already on its foundation.";
    if (count > 1) return "A foundation takes one card at a time.";
    const height = this.piles[`F${card[1]}`].length;
    if (rankOf(card) !== height + 1)
      return `The foundation needs the ${rankName(height + 1)} of ${SUIT_NAMES[card[1]]} next.`;
    if (height && this.rules.aces_first && FOUNDATIONS.some((pile) => !this.piles[pile].length))
      return "All four aces must be up first.";
    return null;
  }

  /**
   * @param {Card} card
   * @param {Pile} from
   * @param {number} count
   * @param {Pile} to
   */
  #columnRefusal(card, from, count, to) {
    if (FOUNDATIONS.includes(from) && !this.rules.take_back)
      return "These rules allow no card back from a foundation.";
    if (this.won) return "The game is won.";
    if (from === to) return "That card is already there.";
    if (this.piles[to].length) {
      const top = this.top(to);
      if (!top) return STILL_TURNING;
      if (rankOf(top) === 1) return "Nothing goes on an ace in a column.";
      if (rankOf(top) !== rankOf(card) + 1 || isRed(top) === isRed(card)) {
        const colour = isRed(top) ? "black" : "red";
        return `The ${cardName(top)} takes a ${colour} ${rankName(rankOf(top) - 1)}.`;
      }
    } else if (card[0] !== "K" && this.rules.empty_column === "king") {
      return "Only a king may fill an empty column.";
    }
    const spare = COLUMNS.filter((pile) => pile !== to && !this.piles[pile].length).length;
    if (!this.rules.group_limit || spare >= count - 1) return null;
    return `Moving ${count} cards needs ${count - 1} spare empty column${count > 2 ? "s" : ""}.`;
  }
}
