/** The racers as every spectator page draws them, whether the race is live or replayed. */

import { places } from "../common/places.js";
import { clock, plural, shownScore } from "../common/words.js";

/** @import {Row, Settings} from "../common/protocol.js" */
/** @typedef {{id: string, name: string, bot: boolean, level: string | null}} Entrant */
/** @typedef {Row & Entrant & {place: number, seat: number, colour: string}} Runner */
/** @typedef {Pick<Settings, "rules" | "ranking">} Contest */

export const DECK_SIZE = 52;
export const DEALT_FACE_DOWN = 21;

/** All are light enough to show on the felt and to carry dark text. */
const COLOURS = [
  "#ffcf4d",
  "#6cc8ff",
  "#ff8f9e",
  "#c9a8ff",
  "#b5e85c",
  "#ffa45c",
  "#5fe8d5",
  "#f5f0e1",
];

/**
 * Best placed first.
 * @param {Entrant[]} entrants In seat order, which gives each a colour.
 * @param {(id: string) => Row} rowOf
 * @returns {Runner[]}
 */
export function ranked(entrants, rowOf) {
  const rows = entrants.map(({ id, name, bot, level }, seat) => {
    return { ...rowOf(id), name, bot, level, seat, colour: COLOURS[seat % COLOURS.length] };
  });
  return /** @type {Runner[]} */ (places(rows));
}

/**
 * A player who has not moved.
 * @param {string} id
 * @returns {Row}
 */
export function startingRow(id) {
  const counts = { foundation: 0, face_down: DEALT_FACE_DOWN, moves: 0, score: 0 };
  return {
    id,
    ...counts,
    status: "playing",
    time: null,
    online: true,
    round_trip: null,
    order: [],
  };
}

/**
 * A name for use in a sentence, which a right-to-left name would otherwise reorder.
 * @param {{name: string}} player
 */
export function named({ name }) {
  return `\u2068${name}\u2069`;
}

/**
 * `North v Left`, or `12 racers`.
 * @param {Entrant[]} entrants
 */
export function billing(entrants) {
  if (entrants.length > 3) return plural(entrants.length, "racer");
  return entrants.map(named).join(" v ") || "Waiting for racers";
}

/**
 * The finishing time, or what keeps a runner from playing; otherwise empty.
 * @param {Row} row
 */
export function stateInWords({ status, time, online }) {
  if (status === "won") return clock(time ?? 0, 1);
  if (status === "playing") return online ? "" : "offline";
  return { stopped: "stopped", stuck: "out of moves", cut_off: "cut off" }[status];
}

/**
 * The count that could decide this race besides cards up: `41 moves` or `120 points`.
 * @param {Row} row
 * @param {Contest} contest
 */
export function tallyInWords({ moves, score }, { ranking, rules }) {
  return ranking === "score" ? plural(shownScore(rules, score), "point") : plural(moves, "move");
}

/**
 * How a race in progress stands, in a few words.
 * @param {Runner[]} runners
 * @param {Contest} contest
 */
export function headline([first, second], { ranking }) {
  if (!first) return "";
  if (first.status === "won" && ranking !== "score") {
    if (ranking === "moves") return `${named(first)} is home in ${plural(first.moves, "move")}`;
    return `${named(first)} is home in ${clock(first.time ?? 0, 1)}`;
  }
  if (!second) return `${plural(DECK_SIZE - first.foundation, "card")} to go`;
  const [gap, unit] =
    ranking === "score"
      ? [first.score - second.score, "point"]
      : [first.foundation - second.foundation, "card"];
  if (gap > 0) return `${named(first)} leads by ${plural(gap, unit)}`;
  return second.place === 1 ? "All level" : `${named(first)} leads by a nose`;
}

/**
 * Who took a race that has ended.
 * @param {Runner[]} runners
 */
export function victory([first, second]) {
  if (!second)
    return first.status === "won" ? `Won in ${clock(first.time ?? 0, 1)}` : "Not finished";
  return second.place === 1 ? "A dead heat" : `${named(first)} wins`;
}
