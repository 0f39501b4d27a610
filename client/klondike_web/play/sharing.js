/** Links to copy. */

import { h, setText } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { say } from "./notices.js";

const COPIED_MS = 2000;

/**
 * A link in a box, with a button that copies it.
 * @param {string} label What it is, such as `invitation link`.
 * @param {string} url
 * @param {string} [look] The button's classes.
 */
export function copyBox(label, url, look = "") {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    readonly: true,
    value: url,
    "aria-label": label,
    onclick: () => input.select(),
  });
  // The button says so too, because a dialog covers what is said.
  const words = h("span", {}, "Copy");
  const onclick = async () => {
    if (!(await copy(input))) return say(`The ${label} is selected: copy it from there.`);
    say(`The ${label} is copied.`);
    setText(words, "Copied");
    return setTimeout(() => setText(words, "Copy"), COPIED_MS);
  };
  const button = {
    class: `button ${look}`,
    "aria-label": `Copy the ${label}`,
    "data-key": label,
    onclick,
  };
  return h("div", { class: "copy-box" }, input, h("button", button, icon("copy"), words));
}

/** @param {HTMLInputElement} input */
async function copy(input) {
  // Plain HTTP on a LAN has no navigator.clipboard, and the older command needs the click's
  // permission, which an awaited failure would have used up. So the older one goes first.
  const focused = document.activeElement;
  input.focus();
  input.setSelectionRange(0, input.value.length);
  const copied =
    document.execCommand("copy") ||
    (await navigator.clipboard?.writeText(input.value).then(
      () => true,
      () => false,
    ));
  if (copied && focused instanceof HTMLElement) focused.focus();
  return copied;
}
