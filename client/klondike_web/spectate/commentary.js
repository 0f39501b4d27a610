/** Picks the moments worth a word out of a race's changing counts. */

import { places } from "../common/places.js";
import { clock, plural } from "../common/words.js";
import { DECK_SIZE } from "./runners.js";

/** @import {Row} from "../common/protocol.js" */

/**
 * @typedef {object} Moment
 * @property {number} time Milliseconds from the start.
 * @property {string} player
 * @property {"lead" | "finish" | "progress" | "setback" | "reaction"} kind
 * @property {string} words What follows the player's name.
 */

/** A lead that lasts less than this is not kept, or a close race would bury everything else. */
const BRIEF_LEAD_MS = 4000;
/** In a larger field, a milestone is news only for the first to reach it. */
const SMALL_FIELD = 8;
const KEPT = 1000;
/** @type {[cards: number, words: string][]} */
const MILESTONES = [
  [5, "has five cards up"],
  [13, "is a quarter of the way"],
  [26, "is halfway home"],
  [42, "has ten cards to go"],
];

export class Commentary {
  /** @type {Moment[]} Oldest first. */
  moments = [];
  /** @type {Map<string, Row>} */
  #rows = new Map();
  /** @type {string | null} */
  #leader = null;
  /** @type {Set<string>} Milestones already told, which undo could otherwise repeat. */
  #told = new Set();
  /** @type {Set<string>} Who is said to have lost the connection. */
  #lost = new Set();

  /**
   * @param {number} time
   * @param {Row[]} changed
   */
  observe(time, changed) {
    const before = changed.map((row) => this.#rows.get(row.id));
    for (const row of changed) this.#rows.set(row.id, row);
    this.#followLead(time, changed);
    changed.forEach((row, index) => this.#compare(time, before[index], row));
  }

  /**
   * Catch up on a race joined late, as far as its graph tells the story.
   * @param {Record<string, [number, number][]>} points
   * @param {boolean} byCards Whether cards up decide who leads.
   */
  recap(points, byCards) {
    const rows = [...this.#rows.values()];
    const steps = Object.entries(points).flatMap(([player, line]) =>
      line.map(([time, cards]) => ({ time, player, cards })),
    );
    let [leader, most] = ["", 0];
    this.moments = [];
    this.#told.clear();
    for (const { time, player, cards } of steps.sort((a, b) => a.time - b.time)) {
      this.#milestones(time, player, cards - 1, cards);
      if (!byCards || cards <= most) continue;
      if (player !== leader && rows.length > 1) this.#newLeader(time, player);
      [leader, most] = [player, cards];
    }
    for (const row of rows) this.#tellEnding(row.time ?? 0, row);
    this.moments.sort((a, b) => a.time - b.time);
  }

  /** @param {Moment} moment */
  tell(moment) {
    if (this.moments.push(moment) > KEPT) this.moments.shift();
  }

  /**
   * @param {number} time
   * @param {Row[]} changed
   */
  #followLead(time, changed) {
    const leader = this.#rows.get(this.#leader ?? "");
    const rivals = !leader || changed.includes(leader) ? this.#rows.values() : [leader, ...changed];
    const [first, second] = places(rivals);
    if (!second || second.place === 1 || first.id === this.#leader || !first.foundation) return;
    this.#leader = first.id;
    if (first.status === "playing") this.#newLeader(time, first.id);
  }

  /**
   * @param {number} time
   * @param {string} player
   */
  #newLeader(time, player) {
    const lastLead = () => this.moments.findLast((moment) => moment.kind === "lead");
    const last = lastLead();
    if (last && time - last.time < BRIEF_LEAD_MS)
      this.moments.splice(this.moments.indexOf(last), 1);
    if (lastLead()?.player !== player)
      this.tell({ time, player, kind: "lead", words: "takes the lead" });
  }

  /**
   * @param {number} time
   * @param {Row | undefined} before
   * @param {Row} row
   */
  #compare(time, before, row) {
    if (!before) return;
    const player = row.id;
    if (row.status !== before.status) return this.#tellEnding(row.time ?? time, row);
    if (row.status !== "playing") return;
    // Whoever accepts a rematch last was offline until then, and has not come back from anywhere.
    if (row.online && this.#lost.delete(player))
      this.tell({ time, player, kind: "progress", words: "is back" });
    if (!row.online && before.online) {
      this.#lost.add(player);
      this.tell({ time, player, kind: "setback", words: "has lost the connection" });
    }
    this.#milestones(time, player, before.foundation, row.foundation);
    if (before.face_down > 0 && row.face_down === 0)
      this.#milestone(time, player, "has turned every card");
    if (before.face_down > 5 && row.face_down <= 5 && row.face_down > 0)
      this.#milestone(time, player, "has only a few cards left to turn");
  }

  /**
   * @param {number} time
   * @param {string} player
   * @param {number} before Cards up, then and now.
   * @param {number} cards
   */
  #milestones(time, player, before, cards) {
    const passed = MILESTONES.findLast(([count]) => before < count && count <= cards);
    if (passed && cards < DECK_SIZE) this.#milestone(time, player, passed[1]);
  }

  /**
   * @param {number} time
   * @param {string} player
   * @param {string} words
   */
  #milestone(time, player, words) {
    const crowded = this.#rows.size > SMALL_FIELD;
    const news = crowded ? words : player + words;
    if (this.#told.has(news)) return;
    this.#told.add(news);
    this.tell({ time, player, kind: "progress", words });
  }

  /**
   * @param {number} time
   * @param {Row} row
   */
  #tellEnding(time, { id: player, status, foundation }) {
    if (status === "won")
      this.tell({ time, player, kind: "finish", words: `finishes in ${clock(time, 1)}` });
    if (status !== "stopped" && status !== "stuck") return;
    const words = `${status === "stuck" ? "runs out of moves" : "stops"} with ${plural(foundation, "card")} up`;
    this.tell({ time, player, kind: "setback", words });
  }
}
