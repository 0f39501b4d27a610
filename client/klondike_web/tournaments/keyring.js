/** The tournaments that this browser organises or plays in, with their keys and tokens. */

import { recall, remember } from "../common/storage.js";

/**
 * @typedef {object} Kept
 * @property {string} id
 * @property {string} name
 * @property {string} [key] An organiser's.
 * @property {string} [token] An entrant's.
 * @property {string} [casterUrl] The server shows it only once.
 */

const MOST_KEPT = 100;

/** @returns {Kept[]} The last opened first. */
export function allKept() {
  const list = recall("tournaments");
  return Array.isArray(list) ? list.filter((entry) => typeof entry?.id === "string") : [];
}

/** @param {string} id */
export function kept(id) {
  return allKept().find((entry) => entry.id === id) ?? null;
}

/**
 * @param {string} id
 * @param {Partial<Kept>} changes An undefined field is forgotten.
 */
export function keep(id, changes) {
  const entry = { name: "", ...kept(id), ...changes, id };
  const others = allKept().filter((other) => other.id !== id);
  const list = entry.key || entry.token ? [entry, ...others] : others;
  remember("tournaments", list.slice(0, MOST_KEPT));
}
