/** The header of the home page and the lobby, where the player changes their name. */

import { explain } from "../common/api.js";
import { openDialog } from "../common/dialogs.js";
import { h, setText } from "../common/dom.js";
import { siteHeader } from "../common/header.js";
import { icon } from "../common/icons.js";
import { myName, rename } from "../common/identity.js";
import { remember } from "../common/storage.js";
import { explainLockout } from "../community/lockout.js";
import { openSettings } from "./settings.js";

export function playerHeader() {
  return siteHeader(
    h(
      "button",
      { class: "button quiet small own-name", onclick: openRenaming },
      h("span", { class: "visually-hidden" }, "Change your name: "),
      h("bdi", {}, myName()),
      icon("pencil"),
    ),
    h(
      "a",
      { class: "button quiet square", href: "/me", "aria-label": "Your player" },
      icon("user"),
    ),
    h(
      "button",
      { class: "button quiet square", "aria-label": "Settings", onclick: () => openSettings() },
      icon("sliders"),
    ),
  );
}

/** @param {string} name As the server has it: another device may have changed it. */
export function showOwnName(name) {
  remember("name", name);
  for (const shown of document.querySelectorAll(".own-name bdi")) setText(shown, name);
}

function openRenaming() {
  const input = h("input", {
    value: myName(),
    required: true,
    autofocus: true,
    autocomplete: "nickname",
    "aria-label": "Name",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  const save = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    try {
      await rename(input.value);
      dialog.close();
      showOwnName(myName());
    } catch (error) {
      if (!explainLockout(error)) setText(problem, explain(error));
    }
  };
  const dialog = openDialog(
    "Your name",
    h(
      "form",
      { onsubmit: save },
      h(
        "div",
        { class: "dialog-body" },
        input,
        h("p", { class: "muted" }, "Rivals and spectators see it."),
      ),
      h("footer", {}, problem, h("button", { class: "button primary" }, "Save")),
    ),
  );
  input.select();
}
