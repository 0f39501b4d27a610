/** Mouse, pen and touch: drags, taps, double clicks and right clicks. */

import { preferences } from "../common/preferences.js";
import { pilesUnder, spotAt } from "./zones.js";

/** @import {BoardElement} from "../board/board.js" */
/** @import {Layout, Point} from "../board/layout.js" */
/** @import {Spot} from "../game/view.js" */
/** @import {Hand} from "./hand.js" */

const DRAG_FROM_PX = 5;
const DOUBLE_MS = 400;
const DOUBLE_PX = 16;
/** A press that strays less than this many card widths is a shaky tap. */
const SHAKE = 0.3;
const SHAKE_AT_LEAST_PX = 16;

/**
 * @typedef {object} Press
 * @property {number} pointer
 * @property {Point} from
 * @property {Spot} spot
 * @property {Point | null} corner Of the card pressed, if it may be dragged.
 * @property {number} strayed The furthest it has been from `from`.
 * @property {boolean} drew It began on the stock, and has drawn the card it would drag.
 * @property {boolean} double
 */

/**
 * @param {BoardElement} board
 * @param {Hand} hand
 */
export function listenToPointer(board, hand) {
  /** @type {Press | null} */
  let press = null;
  let lastTap = { x: 0, y: 0, at: -Infinity, moved: false };

  const layout = () => /** @type {Layout} */ (board.layout);
  const holdsCard = (/** @type {Spot} */ spot) => spot.index >= 0 && hand.view.isFaceUp(spot);

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const { left, top } = board.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /**
   * @param {Press} current
   * @param {Point} point
   */
  function cornerAt({ corner, from }, { x, y }) {
    return corner && { x: corner.x + x - from.x, y: corner.y + y - from.y };
  }

  /** @param {PointerEvent} event */
  function begin(event) {
    // A second finger does not disturb a drag, but may take over from one that is only resting.
    if (!hand.active || !board.layout || (hand.dragged && !event.isPrimary)) return;
    if (hand.dragged) hand.putDown();
    if (press && !event.isPrimary) finishTap(press, event.timeStamp);
    press = null;
    const from = pointOf(event);
    let spot = spotAt(layout(), from);
    if (!spot) return hand.putDown();
    if (event.button === 2 || event.ctrlKey) {
      if (holdsCard(spot)) hand.sendUp(spot);
      return;
    }
    if (event.button !== 0) return;

    const double = event.timeStamp - lastTap.at < DOUBLE_MS && apart(from, lastTap) < DOUBLE_PX;
    const drew = spot.pile === "stock";
    /** @type {Point | null} */
    let corner = holdsCard(spot) ? layout().cards[spot.pile][spot.index] : null;
    if (drew) {
      const hadCards = spot.index >= 0;
      if (!hand.attempt("D") || !hadCards) return;
      spot = { pile: "waste", index: hand.view.piles.waste.length - 1 };
      corner = layout().bases.stock;
    }
    press = { pointer: event.pointerId, from, spot, corner, strayed: 0, drew, double };
    board.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (press?.pointer !== event.pointerId) return;
    const point = pointOf(event);
    const corner = cornerAt(press, point);
    const threshold = press.drew ? shake() : DRAG_FROM_PX;
    const started = press.strayed >= threshold;
    press.strayed = Math.max(press.strayed, apart(point, press.from));
    if (!corner || press.strayed < threshold) return;
    if (!started) hand.dragged = press.spot;
    // A key, a refusal or the end of the race has taken the cards out of the hand.
    if (!hand.dragged || !hand.active) return cancel();
    board.hold(press.spot, corner);
    const taker = hand.taker(press.spot, pilesUnder(layout(), press.spot.pile, corner));
    board.highlight("target", taker ? board.landing(taker) : []);
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (press?.pointer !== event.pointerId) return;
    const [ended, corner] = [press, cornerAt(press, pointOf(event))];
    press = null;
    if (!hand.active) return;
    if (ended.strayed < shake()) finishTap(ended, event.timeStamp);
    else if (hand.dragged && corner)
      hand.drop(ended.spot, pilesUnder(layout(), ended.spot.pile, corner));
  }

  /**
   * @param {Press} tapped
   * @param {number} at
   */
  function finishTap({ spot, from, drew, double }, at) {
    if (hand.dragged) {
      const { selected } = hand;
      hand.putDown();
      if (selected) hand.select(selected);
    }
    // The second half of a double click would otherwise play the card that the first uncovered.
    if (drew || (double && lastTap.moved)) return;
    lastTap = { ...from, at, moved: tap(spot, double) };
  }

  /**
   * @param {Spot} spot
   * @param {boolean} double
   * @returns {boolean} Whether a card moved.
   */
  function tap(spot, double) {
    const { selected } = hand;
    if (selected && selected.pile !== spot.pile && spot.pile !== "waste")
      return hand.place(spot.pile);
    const again = selected?.pile === spot.pile && selected.index === spot.index;
    if (again && double) return hand.sendUp(spot);
    if (again || !holdsCard(spot)) hand.putDown();
    else if (preferences.tap === "choose") hand.select(spot);
    else return hand.sendOn(spot);
    return false;
  }

  function cancel() {
    press = null;
    hand.putDown();
  }

  function shake() {
    return Math.max(layout().width * SHAKE, SHAKE_AT_LEAST_PX);
  }

  board.addEventListener("pointerdown", begin);
  board.addEventListener("pointermove", follow);
  board.addEventListener("pointerup", end);
  board.addEventListener("pointercancel", cancel);
  // Safari zooms on a double tap and magnifies on a long press, whatever touch-action says.
  for (const type of ["contextmenu", "mousedown", "touchstart"])
    board.addEventListener(type, (event) => event.preventDefault(), { passive: false });
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function apart(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
