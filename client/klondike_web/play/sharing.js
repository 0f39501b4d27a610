/** Links to copy. */

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { say } from "./notices.js";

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
  const onclick = async () =>
    say(
      (await copy(input)) ? `The ${label} is copied.` : "The link is selected: copy it from there.",
    );
  const button = {
    class: `button ${look}`,
    "aria-label": `Copy the ${label}`,
    "data-key": label,
    onclick,
  };
  return h("div", { class: "copy-box" }, input, h("button", button, icon("copy"), "Copy"));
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
