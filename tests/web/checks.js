/** Run inside a page by test_rules.py and test_layout.py, on the client's own modules. */

import { layOut } from "/static/board/layout.js";
import { RANKS, SUITS } from "/static/game/cards.js";
import { finishingMoves } from "/static/game/choices.js";
import { COLUMNS, View } from "/static/game/view.js";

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
 * The layout of a board in each of these boxes, for each hand and size of card.
 * @param {{start: Board, rules: Rules, boxes: [number, number][]}} table
 */
export function layouts({ start, rules, boxes }) {
  const view = new View(start, rules);
  const looks = [{}, { mirrored: true }, { large: true }];
  return boxes.flatMap(([width, height]) =>
    looks.map((look) => ({ box: [width, height], ...layOut(view, { width, height }, look) })),
  );
}
