/** The dialog of the player's preferences. */

import { field, openDialog, radios, toggle } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { prefer, preferences } from "../common/preferences.js";
import { openHelp } from "./help.js";

/** @import {Preference} from "../common/preferences.js" */
/** @import {Rules} from "../common/protocol.js" */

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
      h(
        "div",
        { class: "phone-only" },
        either("Stock under the thumb", "stock", ["high", "low"], "When the phone is upright"),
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
      h("button", { class: "button", onclick: () => openHelp(rules) }, "How to play"),
    ),
  );
}
