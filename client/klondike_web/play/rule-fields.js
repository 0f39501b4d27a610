/** Every rule as a form field, and back again. */

import { field, menu, toggle } from "../common/dialogs.js";
import { h } from "../common/dom.js";

/** @import {Rules} from "../common/protocol.js" */

/** @type {[keyof Rules, string][]} */
const SWITCHES = [
  ["undo", "Undo and restart"],
  ["take_back", "Cards may leave a foundation"],
  ["open_waste", "Start with a card drawn"],
  ["reshuffle", "Shuffle the waste between passes"],
  ["group_limit", "Runs need empty columns to move"],
  ["aces_first", "All four aces before any two"],
];

/** @param {Rules} rules */
export function ruleFields(rules) {
  const passes = {
    type: "number",
    name: "passes",
    value: rules.passes,
    min: 1,
    max: 100,
    placeholder: "Any",
  };
  return [
    field(
      "Cards in a draw",
      menu("draw", rules.draw, [
        [1, "One"],
        [3, "Three"],
      ]),
    ),
    field("Passes through the stock", h("input", passes)),
    field(
      "An empty column takes",
      menu("empty_column", rules.empty_column, [
        ["king", "A king"],
        ["any", "Any card"],
      ]),
    ),
    field(
      "Scoring",
      menu("scoring", rules.scoring, [
        ["standard", "Standard"],
        ["vegas", "Vegas"],
      ]),
    ),
    ...SWITCHES.map(([name, label]) => field(label, toggle(name, Boolean(rules[name])))),
  ];
}

/** @param {FormData} answers Of a form that holds `ruleFields`. */
export function rulesFrom(answers) {
  return {
    draw: Number(answers.get("draw")),
    passes: answers.get("passes") ? Number(answers.get("passes")) : null,
    empty_column: answers.get("empty_column"),
    scoring: answers.get("scoring"),
    ...Object.fromEntries(SWITCHES.map(([name]) => [name, answers.has(name)])),
  };
}
