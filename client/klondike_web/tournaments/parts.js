/** Small pieces that the tournament pages share. */

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @import {Child} from "../common/dom.js" */
/** @import {IconName} from "../common/icons.js" */

/**
 * A button that is disabled until what it does has settled.
 * @param {string} words
 * @param {() => unknown} action
 * @param {{look?: string, sign?: IconName, label?: string, disabled?: boolean}} [options]
 */
export function button(words, action, { look = "", sign, label, disabled } = {}) {
  let busy = false;
  // Really disabling it would throw the keyboard's focus away.
  const onclick = async () => {
    if (busy) return;
    element.setAttribute("aria-disabled", String((busy = true)));
    try {
      await action();
    } finally {
      element.setAttribute("aria-disabled", String((busy = false)));
    }
  };
  const attributes = { class: `button ${look}`, type: "button", disabled, onclick };
  const names = { "aria-label": label, "data-key": label ?? words };
  const element = h("button", { ...attributes, ...names }, sign && icon(sign), words);
  return element;
}

/**
 * A link that opens beside this page, which a player has to keep open.
 * @param {string} href
 * @param {Record<string, string | null>} attributes
 * @param {Child[]} children
 */
export function linkOut(href, attributes, ...children) {
  return h("a", { href, target: "_blank", "data-key": href, ...attributes }, children);
}

/** @type {WeakMap<Element, Map<string, {summary: string, element: Element}>>} */
const listed = new WeakMap();

/**
 * As `redraw`, one item at a time: a change to one row leaves a press on another alone.
 * @template {{id: string}} Item
 * @param {Element} list
 * @param {Item[]} items
 * @param {(item: Item) => unknown} stateOf Everything that `build` depends on.
 * @param {(item: Item) => Element} build
 */
export function redrawEach(list, items, stateOf, build) {
  const focused = document.activeElement;
  const key = list.contains(focused) && focused?.getAttribute("data-key");
  const before = listed.get(list);
  const after = new Map(
    items.map((item) => {
      const [old, summary] = [before?.get(item.id), JSON.stringify(stateOf(item))];
      return [item.id, old?.summary === summary ? old : { summary, element: build(item) }];
    }),
  );
  listed.set(list, after);
  const elements = new Set([...after.values()].map(({ element }) => element));
  for (const child of [...list.children]) if (!elements.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const element of elements) {
    if (element === next) next = element.nextElementSibling;
    else list.insertBefore(element, next);
  }
  if (!key || document.activeElement === focused) return;
  const heir = list.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Have `draw` called once for a burst of changes. Not on a frame: a hidden tab has none, and is
 * where a player most needs their call.
 * @param {() => void} draw
 */
export function coalesced(draw) {
  let asked = false;
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    asked = false;
    draw();
  };
  return () => {
    if (!asked) channel.port2.postMessage(null);
    asked = true;
  };
}

/** Stop the screen from locking while this page shows, where the browser allows it. */
export function stayAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
