/** Brief messages: shown and spoken, or only spoken. */

import { fill, h } from "./dom.js";

const SHOWN_MS = 3200;

const toast = h("div", { class: "toast", role: "status" });
const spoken = h("div", { class: "visually-hidden", role: "log", "aria-label": "Announcements" });
document.body.append(toast, spoken);
let hiding = 0;

/** @param {string} words */
export function say(words) {
  fill(toast, h("p", {}, words));
  clearTimeout(hiding);
  hiding = setTimeout(hush, Math.max(SHOWN_MS, words.length * 70));
}

export function hush() {
  fill(toast);
}

/**
 * For screen readers alone.
 * @param {string} words
 */
export function announce(words) {
  spoken.append(h("p", {}, words));
  if (spoken.childElementCount > 5) spoken.firstElementChild?.remove();
}
