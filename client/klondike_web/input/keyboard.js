/** One key for each pile; and the piles as buttons, for Tab and for screen readers. */

import { COLUMNS, FOUNDATIONS } from "../game/view.js";

/** @import {BoardElement} from "../board/board.js" */
/** @import {Pile} from "../game/view.js" */
/** @import {Hand} from "./hand.js" */

/** @type {Record<Pile, string>} */
const PILE_KEYS = {
  stock: "D",
  waste: "W",
  ...Object.fromEntries(COLUMNS.map((pile) => [pile, pile[1]])),
  ...Object.fromEntries(FOUNDATIONS.map((pile, index) => [pile, "890-"[index]])),
};

const CLICK_AFTER_LIFT_MS = 100;

/** What the help shows. */
export const KEYS_IN_WORDS = [
  ["D or Space", "Draw"],
  ["1 to 7, W", "Pick up a column or the waste, then press where it goes"],
  ["The same key again", "Send it to its best place"],
  ["F", "To a foundation: the card held, or else any that can go"],
  ["Shift and a pile's key", "Its top card straight to a foundation"],
  ["8 9 0 -", "The four foundations"],
  ["↑ ↓", "Hold more or less of a column"],
  ["Esc", "Put it down"],
  ["Z or U", "Undo"],
  ["H", "Hint, when playing alone"],
  ["Enter", "Finish, when it is offered"],
];

/**
 * @param {BoardElement} board
 * @param {Hand} hand
 * @param {{hint: () => void, finish: () => void, help: () => void}} commands
 * @param {AbortSignal} signal Stops the listening.
 */
export function listenToKeyboard(board, hand, commands, signal) {
  let liftedAt = -Infinity;
  board.addEventListener("pointerup", (event) => (liftedAt = event.timeStamp));
  for (const [pile, element] of Object.entries(board.piles)) {
    Object.assign(element, { role: "button", tabIndex: 0 });
    element.setAttribute("aria-keyshortcuts", PILE_KEYS[pile]);
    element.dataset.key = PILE_KEYS[pile];
    // A screen reader's click comes with no pointer; any other has been dealt with as a tap.
    element.addEventListener(
      "click",
      (event) => event.timeStamp - liftedAt > CLICK_AFTER_LIFT_MS && hand.press(pile),
    );
  }

  function toFoundation() {
    if (hand.selected) return void hand.place("F");
    const cards = ["waste", ...COLUMNS].map((pile) => hand.view.top(pile));
    const card = cards.find((top) => top && !hand.view.refusal(`${top}>F`));
    if (card) hand.attempt(`${card}>F`);
  }

  /** @type {Record<string, () => unknown>} */
  const actions = {
    " ": () => hand.press("stock"),
    F: toFoundation,
    Z: () => hand.attempt("U"),
    U: () => hand.attempt("U"),
    H: commands.hint,
    "?": commands.help,
    ENTER: commands.finish,
    ESCAPE: () => hand.putDown(),
    ARROWUP: () => hand.shift(-1),
    ARROWDOWN: () => hand.shift(1),
  };

  /** @param {KeyboardEvent} event */
  function actionOf(event) {
    const key = keyOf(event);
    if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "Z")) return undefined;
    const focused = event.target instanceof HTMLElement ? event.target : null;
    if (key === " " || key === "ENTER") {
      const pile = focused?.dataset.pile;
      if (pile) return () => hand.press(pile);
      if (focused?.closest("a, button, summary")) return undefined;
    }
    const pile = Object.keys(PILE_KEYS).find((name) => PILE_KEYS[name] === key);
    if (!pile) return actions[key];
    const index = hand.view.piles[pile].length - 1;
    if (event.shiftKey && pile !== "stock" && index >= 0) return () => hand.sendUp({ pile, index });
    return () => hand.press(pile);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!hand.active || document.querySelector("dialog[open], :popover-open")) return;
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    board.classList.add("keyed");
    // A key held down a moment too long must not spend a pass or play a second card.
    if (!event.repeat || ["Z", "U"].includes(keyOf(event))) action();
  }

  addEventListener("keydown", onKey, { signal });
}

/**
 * The number row goes by position, so that it works with Shift and on an AZERTY keyboard; so do
 * letters on a keyboard that has no Latin ones.
 * @param {KeyboardEvent} event
 */
function keyOf({ code, key }) {
  if (/^(Digit|Numpad)\d$/.test(code)) return code.slice(-1);
  if (code === "Minus" && key !== "?") return "-";
  return code.startsWith("Key") && key > "\u024f" ? code.slice(-1) : key.toUpperCase();
}
