/** What a screen reader says for each pile. */

import { plural } from "../common/words.js";
import { SUIT_NAMES, cardName } from "../game/cards.js";
import { FOUNDATIONS } from "../game/view.js";

/** @import {Pile, View} from "../game/view.js" */

/**
 * @param {View} view
 * @param {Pile} pile
 */
export function pileLabel(view, pile) {
  const count = view.piles[pile].length;
  const from = (/** @type {number} */ first) =>
    view.piles[pile].slice(first).map((_, offset) => {
      const card = view.cardAt({ pile, index: first + offset });
      return card ? cardName(card) : "a card turning over";
    });
  if (pile === "stock") {
    if (count) return `Stock: ${plural(count, "card")}`;
    return view.refusal("D") ? "Stock: empty" : "Stock: empty, turn the waste over";
  }
  if (pile === "waste") {
    const shown = from(Math.max(count - view.rules.draw, 0)).reverse();
    return `Waste: ${shown.join(", on ") || "empty"}`;
  }
  if (FOUNDATIONS.includes(pile))
    return `Foundation of ${SUIT_NAMES[pile[1]]}: ${count ? from(count - 1) : "empty"}`;
  const hidden = view.faceDown[pile];
  const cards = [...(hidden ? [`${hidden} face down`] : []), ...from(hidden)];
  return `Column ${pile[1]}: ${cards.join(", ") || "empty"}`;
}
