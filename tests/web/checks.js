/** Run inside a page by the `check` fixture, on the client's own modules. */

import { layOut } from "/static/board/layout.js";
import { RANKS, SUITS } from "/static/game/cards.js";
import { finishingMoves } from "/static/game/choices.js";
import { COLUMNS, PILES, View } from "/static/game/view.js";
import { Commentary } from "/static/spectate/commentary.js";
import { startingRow } from "/static/spectate/runners.js";

/** @import {BoardElement, Manner} from "/static/board/board.js" */
/** @import {Board, Rules, ShownMove} from "/static/common/protocol.js" */

const CARD_MOVES = SUITS.flatMap((suit) =>
  [...RANKS].flatMap((rank) => ["F", ...COLUMNS].map((target) => `${rank}${suit}>${target}`)),
);

/**
 * What the browser makes of the position after each move.
 * @param {{start: Board, rules: Rules, history: ShownMove[]}} game
 */
export function follow({ start, rules, history }) {
  const view = new View(start, rules);
  return history.map(([move, shown]) => {
    const blind = view.copy();
    blind.play(move);
    view.play(move, shown);
    return {
      board: view.board(),
      score: view.score,
      legal: ["D", ...CARD_MOVES].filter((candidate) => !view.refusal(candidate)).sort(),
      waited: JSON.stringify(blind.board()) !== JSON.stringify(view.board()),
      finish: finishingMoves(view),
    };
  });
}

/**
 * A board's layout in each of these boxes, for each hand and size of card; if upright, low too.
 * @param {{start: Board, rules: Rules, boxes: [number, number][]}} table
 */
export function layouts({ start, rules, boxes }) {
  const view = new View(start, rules);
  const looks = [{}, { leftHanded: true }, { large: true }];
  return boxes.flatMap(([width, height]) =>
    [...looks, ...(width < height ? looks.map((look) => ({ ...look, low: true })) : [])].map(
      (look) => ({ box: [width, height], ...layOut(view, { width, height }, look) }),
    ),
  );
}

/**
 * What the ticker says of a racer who is online, or not, in each update in turn.
 * @param {{online: boolean[]}} given
 */
export function comings({ online }) {
  const commentary = new Commentary();
  online.forEach((is, at) => commentary.observe(at * 1000, [{ ...startingRow("a"), online: is }]));
  return commentary.moments.map(({ words }) => words);
}

/**
 * How far each covered index of the last column reaches under the card on it, in pixels.
 * @param {{start: Board, rules: Rules, box: [number, number]}} given
 */
export function indexOverlaps({ start, rules, box }) {
  const view = new View(start, rules);
  const board = boardShowing(view, box);
  const cards = board.run({ pile: "T7", index: view.faceDown.T7 });
  const overlaps = cards.slice(1).flatMap((over, at) =>
    [...cards[at].querySelectorAll(".deck-rank, .deck-suit")]
      .map((ink) => ink.getBoundingClientRect())
      .filter((ink) => ink.height > 0)
      .map((ink) => ink.bottom - over.getBoundingClientRect().top),
  );
  board.remove();
  return overlaps;
}

/**
 * The heights at which each pile's cards are painted, bottom card first: after each step is drawn
 * on top of unfinished slides, and again once its `lands` cards have come down.
 * @param {object} given
 * @param {Board} given.start
 * @param {Rules} given.rules
 * @param {{moves: ShownMove[], manner: Manner, lands: number[]}[]} given.steps
 */
export function stackings({ start, rules, steps }) {
  const view = new View(start, rules);
  const board = boardShowing(view, [700, 600]);
  /** @param {string} pile */
  const painted = (pile) => board.run({ pile, index: 0 }).map((card) => Number(card.style.zIndex));
  const heights = () => Object.fromEntries(PILES.map((pile) => [pile, painted(pile)]));
  const seen = steps.flatMap(({ moves, manner, lands }) => {
    for (const [move, shown] of moves) view.play(move, shown);
    board.show(view, manner);
    const drawn = heights();
    const cards = board.querySelectorAll(".card");
    for (const flight of lands.flatMap((card) => cards[card].getAnimations())) {
      flight.dispatchEvent(new AnimationPlaybackEvent("finish"));
      flight.cancel();
    }
    return [drawn, heights()];
  });
  board.remove();
  return seen;
}

/**
 * A board of this size in the page. The caller removes it.
 * @param {View} view
 * @param {[number, number]} box
 */
function boardShowing(view, [width, height]) {
  const board = /** @type {BoardElement} */ (document.createElement("klondike-board"));
  Object.assign(board.style, { width: `${width}px`, height: `${height}px` });
  document.body.append(board);
  board.show(view, "jump");
  return board;
}
