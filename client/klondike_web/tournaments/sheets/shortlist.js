/** Keeps a long list quick to draw and to read: its first rows, a search, and more on request. */

import { h, setText } from "../../common/dom.js";

const FIRST_ROWS = 64;
const SEARCHABLE = 20;

export class Shortlist {
  #limit = FIRST_ROWS;
  #again = () => {};

  /** @param {string} noun What is searched for. */
  constructor(noun) {
    const words = `Find a ${noun}`;
    const oninput = () => this.#again();
    this.search = h("input", { type: "search", placeholder: words, "aria-label": words, oninput });
    const onclick = () => {
      this.#limit *= 4;
      this.#again();
    };
    this.more = h("button", { class: "button small show-more", onclick });
  }

  /**
   * The items to draw.
   * @template Item
   * @param {Item[]} items
   * @param {{names: (item: Item) => string[], pinned: (item: Item) => boolean, again: () => void}} how
   *   A `pinned` item is drawn however far down it is. `again` draws the list afresh.
   */
  of(items, { names, pinned, again }) {
    this.#again = again;
    const sought = plain(this.search.value.trim());
    const found = items.filter(
      (item) => !sought || names(item).some((name) => plain(name).includes(sought)),
    );
    const shown = found.filter((item, index) => index < this.#limit || pinned(item));
    this.search.hidden = items.length <= SEARCHABLE && !sought;
    this.more.hidden = shown.length === found.length;
    setText(this.more, `Show more of the ${found.length}`);
    return shown;
  }
}

/**
 * Without case or accents.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
