/** Modal dialogs, and the form controls that go in them. */

import { h, phrases } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Child} from "./dom.js" */

/**
 * Open a dialog, which removes itself when closed.
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const close = {
    class: "button quiet square",
    "aria-label": "Close",
    onclick: () => dialog.close(),
  };
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "panel", "aria-label": title, onclose: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), h("button", close, icon("close"))),
    content,
  );
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** For when what they were about has gone. */
export function closeDialogs(selector = "dialog") {
  for (const dialog of document.querySelectorAll(selector))
    if (dialog instanceof HTMLDialogElement) dialog.close();
}

/**
 * Ask before doing something that cannot be taken back.
 * @param {{title: string, detail: string, yes: string, no: string}} question
 * @param {() => void} action
 */
export function askFirst({ title, detail, yes, no }, action) {
  const agree = () => {
    dialog.close();
    action();
  };
  const dialog = openDialog(
    title,
    h("p", { class: "dialog-body muted" }, detail),
    h(
      "footer",
      {},
      h("button", { class: "button", autofocus: true, onclick: () => dialog.close() }, no),
      h("button", { class: "button danger", onclick: agree }, yes),
    ),
  );
  dialog.classList.add("question");
}

/**
 * Radio buttons that look like tiles, or like one segmented control.
 * @param {"tiles" | "segments"} look
 * @param {string} legend
 * @param {string} name
 * @param {string} chosen
 * @param {[value: string, label: string, detail?: string][]} options
 */
export function radios(look, legend, name, chosen, options) {
  const labels = options.map(([value, label, detail]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("b", {}, label),
      detail !== undefined && h("small", {}, phrases(detail)),
    ),
  );
  const attributes = { class: look, role: "radiogroup", "aria-label": legend, "data-name": name };
  return h("div", attributes, h("span", { "aria-hidden": "true" }, legend), h("div", {}, labels));
}

/**
 * A control on a line with its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [detail]
 */
export function field(label, control, detail) {
  return h(
    "label",
    { class: "field" },
    h("span", {}, label, detail && h("small", {}, detail)),
    control,
  );
}

/**
 * @param {string} name
 * @param {boolean} [checked]
 */
export function toggle(name, checked = false) {
  return h("input", { type: "checkbox", role: "switch", name, checked });
}

/**
 * @param {string} name
 * @param {string | number} chosen
 * @param {[value: string | number, label: string][]} options
 */
export function menu(name, chosen, options) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { name }, items);
}

/** @param {Child[]} words */
export function warning(...words) {
  return h("p", { class: "warning" }, icon("warning"), h("span", {}, words));
}
