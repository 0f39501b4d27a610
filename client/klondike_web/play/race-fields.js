/** The deal and the race's settings as form fields, and the request that the answers make. */

import { ApiError } from "../common/api.js";
import { field, menu, toggle, warning } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { duration } from "../common/words.js";
import { CASTER_DELAYS, CASTER_WARNING } from "./audience.js";
import { rulesFrom } from "./rule-fields.js";

/** @import {Options} from "../common/protocol.js" */
/** @import {GivenDeal, Mode} from "./setup.js" */

/** @type {Record<string, string>} */
const DEALS = {
  winnable: "Winnable",
  easy: "Easy",
  medium: "Medium",
  hard: "Hard",
  random: "Random, maybe impossible",
};

/**
 * @param {Options} options
 * @param {GivenDeal} [given]
 */
export function dealFields(options, given) {
  /** @type {[string, string][]} */
  const kinds = options.deals.map((kind) => [kind, DEALS[kind] ?? kind]);
  const spec = {
    name: "spec",
    rows: 2,
    spellcheck: "false",
    "aria-label": "Your deal",
    placeholder: "pysol:24, a seed, or a layout in JSON",
  };
  return h(
    "div",
    { class: "fields" },
    field(
      "Deal",
      menu("deal", given ? "own" : "winnable", [...kinds, ["own", "My own"]]),
    ),
    when(
      "deal=own",
      h("textarea", spec, given?.deal),
      h("small", {}, "Racers are told that you may know the cards."),
    ),
  );
}

/** @param {Mode} mode */
export function raceFields(mode) {
  /** @type {(values: number[]) => [number, string][]} */
  const times = (values) => values.map((seconds) => [seconds, duration(seconds)]);
  const seats = h("input", {
    type: "number",
    name: "seats",
    value: 2,
    min: 2,
    max: 500,
    required: true,
  });
  return h(
    "div",
    { class: "fields" },
    h("h3", {}, "The race"),
    field(
      "Players",
      seats,
      mode === "bot" ? "You, and bots in the other seats" : "You can start before all have come",
    ),
    field(
      "Games",
      menu(
        "best_of",
        1,
        [1, 3, 5, 7, 9].map((n) => [n, n > 1 ? `Best of ${n}` : "One"]),
      ),
    ),
    field(
      "Winner",
      menu("ranking", "time", [
        ["time", "Fastest"],
        ["moves", "Fewest moves"],
        ["score", "Highest score"],
      ]),
    ),
    field(
      "Time limit",
      menu("time_limit", 600, times([60, 120, 180, 300, 600, 900, 1200, 1800, 3600])),
    ),
    field(
      "After the first finish",
      menu("finish_window", "", [
        ["", "The usual"],
        [0, "End at once"],
        ...times([30, 60, 120, 300]),
        ["null", "Play on"],
      ]),
      "Usually a minute, in a race of two",
    ),
    field("Countdown", menu("countdown", 3, [[0, "None"], ...times([3, 5, 10, 30])])),
    h("h3", {}, "Who sees the boards"),
    field(
      "Spectators",
      menu("spectators", "sealed", [
        ["sealed", "After the race"],
        ["delayed", "With a delay"],
        ["open", "Live"],
      ]),
    ),
    when(
      "spectators=delayed",
      field(
        "Delay in seconds",
        h("input", { type: "number", name: "delay", value: 60, min: 1, max: 3600 }),
      ),
    ),
    field(
      "Caster link",
      menu("caster", "", [["", "Off"], ...CASTER_DELAYS]),
      "A private link that sees every board",
    ),
    h("div", { class: "caster-warning" }, warning(CASTER_WARNING)),
    field("List it on the Watch page", toggle("listed", true)),
  );
}

/**
 * Fields that show only while another has a certain value.
 * @param {string} condition `name=value`
 * @param {HTMLElement[]} fields
 */
function when(condition, ...fields) {
  return h("div", { class: "fields", "data-when": condition }, fields);
}

/**
 * The body of `POST /api/races`.
 * @param {Mode} mode
 * @param {FormData} answers
 */
export function requestFor(mode, answers) {
  const text = (/** @type {string} */ name) => String(answers.get(name) ?? "").trim();
  const number = (/** @type {string} */ name) => (text(name) ? Number(text(name)) : undefined);
  const game = {
    preset: text("preset"),
    deal: text("deal") === "own" ? ownDeal(text("spec")) : text("deal"),
    rules: rulesFrom(answers),
  };
  if (mode === "alone" || mode === "challenge") return { ...game, seats: 1, countdown: 0 };
  const seats = Number(text("seats"));
  return {
    ...game,
    seats,
    bots: mode === "bot" ? Array(seats - 1).fill(text("level")) : [],
    best_of: number("best_of"),
    ranking: text("ranking"),
    time_limit: number("time_limit"),
    finish_window: text("finish_window") === "null" ? null : number("finish_window"),
    countdown: number("countdown"),
    spectators: text("spectators"),
    delay: text("spectators") === "delayed" ? number("delay") : undefined,
    caster: text("caster") ? { delay: number("caster") } : null,
    listed: answers.has("listed"),
  };
}

/** @param {string} spec */
function ownDeal(spec) {
  if (/^\d{1,20}$/.test(spec)) return `pysol:${spec}`;
  if (!spec.startsWith("{")) return spec;
  try {
    const { tableau, stock } = JSON.parse(spec);
    return { tableau, stock };
  } catch {
    throw new ApiError(
      "bad_settings",
      'That layout is not JSON. Write {"tableau": […], "stock": […]}.',
    );
  }
}
