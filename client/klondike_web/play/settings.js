/** The player's own dialogs: their name, their preferences and how to play. */

import { explain } from "../common/api.js";
import { h, setText } from "../common/dom.js";
import { siteHeader } from "../common/header.js";
import { icon } from "../common/icons.js";
import { prefer, preferences } from "../common/preferences.js";
import { remember } from "../common/storage.js";
import { rulesInWords } from "../common/words.js";
import { explainLockout } from "../community/lockout.js";
import { KEYS_IN_WORDS } from "../input/keyboard.js";
import { field, openDialog, radios, toggle } from "./dialogs.js";
import { myName, rename } from "./identity.js";

/** @import {Preference} from "../common/preferences.js" */
/** @import {Rules} from "../common/protocol.js" */

/** The header of the home page and the lobby. */
export function playerHeader() {
  const name = h("bdi", {}, myName());
  const change = () => openRenaming(() => setText(name, myName()));
  return siteHeader(
    h(
      "button",
      { class: "button quiet small own-name", onclick: change },
      h("span", { class: "visually-hidden" }, "Change your name: "),
      name,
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

/** @param {() => void} done */
function openRenaming(done) {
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
      done();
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

/** @param {Rules} [rules] Of the game being played, for the help. */
export function openSettings(rules) {
  /** @type {(legend: string, name: Preference, options: [string, string][]) => HTMLElement} */
  const choice = (legend, name, options) =>
    radios("segments", legend, name, preferences[name], options);
  /** @type {(label: string, name: Preference, values: [string, string], detail?: string) => HTMLElement} */
  const either = (label, name, [off, on], detail) => {
    const input = toggle(name, preferences[name] === on);
    input.addEventListener("change", () => prefer(name, input.checked ? on : off));
    return field(label, input, detail);
  };
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    target.type === "radio" && prefer(/** @type {Preference} */ (target.name), target.value);
  openDialog(
    "Settings",
    h(
      "div",
      { class: "dialog-body", onchange },
      h("h3", {}, "Playing"),
      choice("A tap", "tap", [
        ["best", "Moves a card"],
        ["choose", "Selects it"],
      ]),
      either(
        "Play safe cards for me",
        "autoPlay",
        ["off", "on"],
        "Those that no other card could need",
      ),
      either("Finish automatically", "autoFinish", ["off", "on"], "As soon as the win is certain"),
      either("Sounds", "sound", ["off", "on"]),
      h("h3", {}, "The table"),
      either(
        "Left-handed layout",
        "hand",
        ["right", "left"],
        "Swaps the stock and the foundations",
      ),
      either("Four-colour deck", "deck", ["two-colour", "four-colour"]),
      either("Large cards", "cards", ["normal", "large"]),
      choice("Theme", "theme", [
        ["system", "Auto"],
        ["light", "Light"],
        ["dark", "Dark"],
      ]),
      choice("Motion", "motion", [
        ["system", "Auto"],
        ["full", "Full"],
        ["reduced", "Less"],
        ["none", "None"],
      ]),
      h("button", { class: "button", onclick: () => openHelp(rules) }, "How to play, and the keys"),
    ),
  );
}

/** @param {Rules} [rules] */
export function openHelp(rules) {
  const basics = [
    "Build the four foundations up from ace to king, one for each suit.",
    "Build the columns down in alternating colours. A run moves as one.",
    ...(rules
      ? rulesInWords(rules)
      : ["Tap the stock to draw. Only a king may fill an empty column."]),
    "Drag a card, or tap it. A right click sends it to its foundation.",
  ];
  openDialog(
    "How to play",
    h(
      "div",
      { class: "dialog-body", tabindex: 0 },
      h(
        "ul",
        { class: "sentences" },
        basics.map((sentence) => h("li", {}, sentence)),
      ),
      h("h3", {}, "Keys"),
      h(
        "dl",
        { class: "keys" },
        KEYS_IN_WORDS.flatMap(([key, does]) => [h("dt", {}, key), h("dd", {}, does)]),
      ),
    ),
  );
}
