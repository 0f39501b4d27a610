/** The boards: side by side for a few runners; for more, one enlarged beside a wall of them all. */

import { h, setText } from "../common/dom.js";
import { control } from "./parts.js";
import { Table, Tile } from "./table.js";

/** @import {Move} from "../common/protocol.js" */
/** @import {Runner} from "./runners.js" */
/** @import {Position} from "./table.js" */

/**
 * @typedef {object} Staging
 * @property {string | null} [chosen] Whose board the viewer asked to enlarge.
 * @property {boolean} [moving] Whether the race is going on as the viewer watches.
 * @property {boolean} [peek] Whether face-down cards are drawn.
 * @property {Map<string, Move | null> | null} [marks] Show just these boards, each with a move pointed out.
 */

export const SIDE_BY_SIDE = 4;
/** The least time that following the leader stays on one board. */
const SHOT_MS = 4000;

export class Stage {
  #tables = h("div", { class: "tables" });
  #wall = h("div", { class: "wall", role: "group", "aria-label": "All boards" });
  #follow;
  #gallery;
  /** @type {Map<string, Table>} */
  #large = new Map();
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  /** @type {Set<Element>} */
  #inSight = new Set();
  #sight;
  #shot = { id: "", since: 0 };
  #following = true;
  #onChoose;

  /**
   * @param {(id: string | null) => void} onChoose
   * @param {() => void} onScroll Called when other tiles come into sight, which then need a `show`.
   */
  constructor(onChoose, onScroll) {
    this.#onChoose = onChoose;
    this.#follow = control(null, "Follow the leader", () =>
      onChoose(this.#following ? this.#shot.id : null),
    );
    const hint = h("span", { class: "muted" }, "Pick one to enlarge");
    this.#gallery = h(
      "div",
      { class: "gallery" },
      h("div", { class: "gallery-bar" }, hint, this.#follow),
      this.#wall,
    );
    this.element = h(
      "section",
      { class: "stage", "aria-label": "Boards" },
      this.#tables,
      this.#gallery,
    );
    this.#sight = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries)
        this.#inSight[isIntersecting ? "add" : "delete"](target);
      onScroll();
    });
  }

  /**
   * @param {Runner[]} runners Best placed first.
   * @param {(id: string) => Position | null} positionOf
   * @param {Staging} staging
   * @returns {string[]} The players whose boards are on screen, the large ones first.
   */
  show(runners, positionOf, { chosen = null, moving = false, peek = false, marks = null }) {
    const seated = [...runners].sort((a, b) => a.seat - b.seat);
    const few = runners.length <= SIDE_BY_SIDE;
    const enlarged = chosen ?? (few ? null : this.#leader(runners, moving));
    const large = seated.filter(({ id }) => (marks ? marks.has(id) : !enlarged || id === enlarged));
    const walled = !marks && large.length < runners.length;
    this.#following = !chosen;
    this.#gallery.hidden = !walled;
    this.element.dataset.tables = String(large.length);
    this.element.dataset.wall = walled ? (few ? "few" : "many") : "none";
    setText(this.#follow, few ? "Show all" : "Follow the leader");
    if (few) this.#follow.removeAttribute("aria-pressed");
    else this.#follow.setAttribute("aria-pressed", String(this.#following));

    this.#large = arrange(this.#tables, this.#large, large, (id) => this.#newTable(id));
    for (const runner of large)
      this.#large
        .get(runner.id)
        ?.show(runner, positionOf(runner.id), { peek, mark: marks?.get(runner.id) });

    this.#tiles = arrange(this.#wall, this.#tiles, walled ? seated : [], (id) => this.#newTile(id));
    const onScreen = new Set(this.#large.keys());
    for (const runner of seated) {
      const tile = this.#tiles.get(runner.id);
      const seen = tile && this.#inSight.has(tile.element);
      if (seen) onScreen.add(runner.id);
      tile?.show(runner, seen ? positionOf(runner.id) : null, runner.id === enlarged);
    }
    return [...onScreen];
  }

  close() {
    this.#sight.disconnect();
  }

  /**
   * The best-placed runner with something left to watch.
   * @param {Runner[]} runners
   * @param {boolean} moving
   */
  #leader(runners, moving) {
    const { id } = runners.find(({ status }) => status === "playing") ?? runners[0];
    const settled = !moving || !this.#shot.id || performance.now() - this.#shot.since > SHOT_MS;
    if (id !== this.#shot.id && settled) this.#shot = { id, since: performance.now() };
    return this.#shot.id;
  }

  /** @param {string} id */
  #newTable(id) {
    const table = new Table();
    // A shortcut for fingers: the lanes do the same from the keyboard.
    table.element.addEventListener("click", () => this.#large.size > 2 && this.#onChoose(id));
    return table;
  }

  /** @param {string} id */
  #newTile(id) {
    const tile = new Tile(() => this.#onChoose(id));
    this.#sight.observe(tile.element);
    return tile;
  }
}

/**
 * Fill a container with one part for each runner, reusing those it already has.
 * @template {{element: HTMLElement}} Part
 * @param {HTMLElement} container
 * @param {Map<string, Part>} parts
 * @param {Runner[]} runners
 * @param {(id: string) => Part} make
 */
export function arrange(container, parts, runners, make) {
  const ids = runners.map(({ id }) => id);
  if (String(ids) === String([...parts.keys()])) return parts;
  const arranged = new Map(ids.map((id) => [id, parts.get(id) ?? make(id)]));
  container.replaceChildren(...[...arranged.values()].map((part) => part.element));
  return arranged;
}
