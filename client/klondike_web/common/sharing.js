/** Links to copy and to send. */

import { warning } from "./dialogs.js";
import { h, setText } from "./dom.js";
import { icon } from "./icons.js";
import { say } from "./toast.js";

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

/**
 * A link meant for a friend. On a phone it also opens the system's own ways to send it.
 * @param {string} label
 * @param {string} url
 */
export function sendBox(label, url) {
  // Plain HTTP has no navigator.share.
  if (!("share" in navigator && matchMedia("(pointer: coarse)").matches))
    return copyBox(label, url, "gold");
  const onclick = () =>
    navigator.share({ text: "Race me at solitaire!", url }).catch((error) => {
      if (error.name !== "AbortError") say(`The ${label} could not be sent. Copy it instead.`);
    });
  const button = { class: "button gold", "aria-label": `Send the ${label}`, onclick };
  const box = copyBox(label, url);
  box.classList.add("send-box");
  box.append(h("button", button, icon("send"), "Send"));
  return box;
}

/** @param {string} purpose Such as `To invite others`. */
export function localOnlyWarning(purpose) {
  return warning(
    `This link works only on this computer. ${purpose}, start the server with `,
    h("code", {}, "--lan"),
    ".",
  );
}

/** @param {HTMLInputElement | HTMLTextAreaElement} input */
export async function copy(input) {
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
