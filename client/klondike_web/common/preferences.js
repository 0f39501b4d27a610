/** How this browser likes to play. Importing this applies it to the page, as `data-` attributes. */

import { recall, remember } from "./storage.js";

/** The values each preference may take; the first is its default. */
const CHOICES = {
  theme: ["system", "light", "dark"],
  deck: ["two-colour", "four-colour"],
  cards: ["normal", "large"],
  hand: ["right", "left"],
  stock: ["low", "high"],
  motion: ["system", "full", "reduced", "none"],
  sound: ["on", "off"],
  tap: ["best", "choose"],
  autoPlay: ["off", "on"],
  autoFinish: ["off", "on"],
};

/** @typedef {keyof typeof CHOICES} Preference */

export const preferences = /** @type {Record<Preference, string>} */ ({});

const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Save a preference. The document then gets a `preferences` event.
 * @param {Preference} name
 * @param {string} value
 */
export function prefer(name, value) {
  remember("preferences", { ...preferences, [name]: value });
  apply();
}

/** How much may move: `full`, `reduced` (short slides only) or `none`. */
export function motion() {
  if (preferences.motion !== "system") return preferences.motion;
  return lessMotion.matches ? "reduced" : "full";
}

function apply() {
  const saved = recall("preferences");
  for (const [name, choices] of Object.entries(CHOICES)) {
    const value = choices.includes(saved?.[name]) ? saved[name] : choices[0];
    preferences[/** @type {Preference} */ (name)] = value;
  }
  const { theme, deck, cards, hand, stock } = preferences;
  const styled = { theme, deck, cards, hand, stock, motion: motion() };
  Object.assign(document.documentElement.dataset, styled);
  document.dispatchEvent(new Event("preferences"));
}

apply();
lessMotion.addEventListener("change", apply);
addEventListener("storage", (event) => event.key?.endsWith("preferences") && apply());
