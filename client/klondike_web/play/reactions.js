/** Preset reactions, which stand in for chat. */

import { h } from "../common/dom.js";
import { REACTIONS } from "../common/words.js";

/** @import {Race} from "./race.js" */

const SHOWN_MS = 3000;
/** The server takes one a second. */
const APART_MS = 1100;
let lastSent = -Infinity;

/**
 * @param {Race} race
 * @param {string[]} [names]
 */
export function reactionButtons(race, names = Object.keys(REACTIONS)) {
  const send = (/** @type {string} */ reaction) => {
    if (performance.now() - lastSent < APART_MS) return;
    lastSent = performance.now();
    race.ask("react", { reaction });
  };
  const buttons = names.map((name) =>
    h(
      "button",
      { class: "button small", "data-key": name, onclick: () => send(name) },
      h("span", { "aria-hidden": "true" }, REACTIONS[name].emoji),
      REACTIONS[name].words,
    ),
  );
  return h("div", { class: "reactions", role: "group", "aria-label": "Reactions" }, buttons);
}

/**
 * Show a reaction beside its player's name.
 * @param {Element} row
 * @param {string} name
 */
export function showBubble(row, name) {
  const { emoji, words } = REACTIONS[name];
  const bubble = h("span", { class: "bubble", "aria-hidden": "true" }, `${emoji} ${words}`);
  row.querySelector(".bubble")?.remove();
  row.append(bubble);
  setTimeout(() => bubble.remove(), SHOWN_MS);
}
