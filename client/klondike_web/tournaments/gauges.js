/** Clocks and progress bars. They change too often to be redrawn, so they are painted in place. */

import { h, setText } from "../common/dom.js";
import { places } from "../common/places.js";
import { clock, plural } from "../common/words.js";
import { DECK_SIZE } from "../spectate/runners.js";

/** @import {Follower} from "./follower.js" */

const TICK_MS = 250;
const URGENT_MS = 15_000;
const DAY_MS = 24 * 3600 * 1000;

/**
 * The time left until a moment on the race clock.
 * @param {number} at
 */
export function timeLeft(at) {
  return h("span", { class: "time-left figures", "data-until": at });
}

/**
 * The time left until a date.
 * @param {number} date Unix seconds.
 */
export function timeBefore(date) {
  return h("span", { class: "time-left figures", "data-date": date });
}

/**
 * How many cards a player has up. Inside a `data-ranked` list, it also keeps their row in order.
 * @param {string} race
 * @param {string} player
 */
export function gauge(race, player) {
  const attributes = { class: "gauge figures", "data-race": race, "data-racer": player };
  return h("span", attributes, h("i"), h("b"));
}

/**
 * Keep every clock and gauge in the document right.
 * @param {Follower} follower
 * @returns {() => void} Paints at once: for after drawing new ones.
 */
export function keepPainted(follower) {
  const paint = () => {
    paintClocks(follower);
    paintGauges(follower);
  };
  setInterval(paint, TICK_MS);
  return paint;
}

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
}

/** @param {Follower} follower */
function paintClocks(follower) {
  for (const element of all(".time-left")) {
    const { until, date } = element.dataset;
    const left = until ? Number(until) - follower.now() : (Number(date) - follower.date()) * 1000;
    const days = Math.round(left / DAY_MS);
    setText(element, days > 1 ? plural(days, "day") : clock(Math.ceil(left / 1000) * 1000));
    element.classList.toggle("urgent", left < URGENT_MS);
  }
}

/** @param {Follower} follower */
function paintGauges(follower) {
  const gauges = document.hidden ? [] : all(".gauge").filter((element) => element.offsetParent);
  const fromCentre = (/** @type {HTMLElement} */ element) =>
    Math.abs(element.getBoundingClientRect().y - innerHeight / 2);
  // Every race followed costs the server frames, so only those on or near the screen are.
  const nearest = gauges
    .map((element) => ({ race: element.dataset.race ?? "", distance: fromCentre(element) }))
    .filter(({ distance }) => distance < innerHeight * 1.5)
    .sort((a, b) => a.distance - b.distance);
  const races = new Set(nearest.map(({ race }) => race));
  follower.count([...races]);
  const rows = new Map(
    [...races].flatMap((race) =>
      places(follower.counts(race)?.values() ?? []).map((row) => [`${race} ${row.id}`, row]),
    ),
  );
  for (const element of gauges) {
    const { race = "", racer } = element.dataset;
    const row = rows.get(`${race} ${racer}`);
    const status = row?.status ?? (follower.counts(race)?.size ? "absent" : "");
    const words = !row ? status : status === "won" ? clock(row.time ?? 0) : String(row.foundation);
    const summary = [words, status, row?.place].join();
    if (element.dataset.painted === summary) continue;
    Object.assign(element.dataset, { painted: summary, status });
    element.style.setProperty("--up", String((row?.foundation ?? 0) / DECK_SIZE));
    element.title = row ? `${row.foundation} of ${DECK_SIZE} cards up` : "";
    setText(/** @type {Element} */ (element.lastElementChild), words);
    const line = element.closest("[data-ranked] > *");
    if (line instanceof HTMLElement) line.style.order = String(row?.place ?? 9999);
  }
}
