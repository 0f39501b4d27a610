/** The table of a tournament's settings: what each is called, what it may be and when it applies. */

import { duration, presetTitle } from "../common/words.js";
import { NO_SHOW, NO_SHOW_IN_PERSON, USUAL_DELAY } from "./usual.js";
import { FORMATS, span } from "./words.js";

/** @import {Options} from "../common/protocol.js" */

/**
 * @typedef {object} Setting
 * @property {string} name As in the API; `final.hold` is a field of `final`.
 * @property {string} label
 * @property {unknown} usual Its default, and its value wherever it does not apply.
 * @property {"switch" | "date" | "text" | {min: number, max: number, placeholder?: string} | [unknown, string][]} control
 * @property {string} [detail]
 * @property {(values: Record<string, any>) => unknown} [applies] Given the settings above it.
 */

/** @type {(seconds: number[]) => [number, string][]} */
const times = (seconds) => seconds.map((value) => [value, duration(value)]);
/** @type {[number, string][]} */
const GAMES = [1, 3, 5, 7].map((games) => [games, games > 1 ? `Best of ${games}` : "One game"]);
/** @type {[string, string][]} */
const AUDIENCES = [
  ["sealed", "Afterwards"],
  ["delayed", "With a delay"],
  ["open", "Live"],
];
/** @type {[number | null, string][]} */
const DELAYS = [...times([30]), [null, duration(USUAL_DELAY)], ...times([120, 300, 600])];
/** @type {(...formats: string[]) => NonNullable<Setting["applies"]>} */
const only =
  (...formats) =>
  ({ format }) =>
    formats.includes(format);
const knockout = only("single", "double");
/** @type {NonNullable<Setting["applies"]>} */
const hasFinal = (values) => knockout(values) || values.top_cut;
/** @type {NonNullable<Setting["applies"]>} */
const hasMatches = (values) => values.format !== "duplicate" || values.top_cut;

/** @type {(name: string, label: string, usual: unknown, control: Setting["control"], more?: Partial<Setting>) => Setting} */
const setting = (name, label, usual, control, more) => ({ name, label, usual, control, ...more });

/**
 * @param {Options} options
 * @returns {Record<string, Setting[]>}
 */
export function settingsByGroup({ presets, deals }) {
  const formats = Object.entries(FORMATS).map(
    ([name, { title }]) => /** @type {[string, string]} */ ([name, title]),
  );
  return {
    Format: [
      setting("name", "Name", "Klondike tournament", "text"),
      setting("format", "Format", "duplicate", formats),
      setting(
        "rounds",
        "Rounds",
        null,
        { min: 1, max: 100, placeholder: "The usual" },
        { applies: only("duplicate", "swiss", "round-robin") },
      ),
      setting(
        "drop_worst",
        "Worst deals dropped",
        0,
        { min: 0, max: 10 },
        { applies: only("duplicate") },
      ),
      setting(
        "duration",
        "The arena lasts",
        1800,
        [15, 30, 45, 60, 90, 120].map((minutes) => [60 * minutes, span(60 * minutes)]),
        { applies: only("arena") },
      ),
      setting(
        "top_cut",
        "Then a knockout",
        null,
        [
          [null, "None"],
          ...[2, 4, 8, 16, 32].map(
            (size) => /** @type {[number, string]} */ ([size, `Of the top ${size}`]),
          ),
        ],
        { applies: (values) => !knockout(values) },
      ),
      setting("best_of", "Each match", 1, GAMES, { applies: hasMatches }),
      setting("third_place", "Match for third place", false, "switch", {
        applies: (values) => values.format === "single" || values.top_cut,
      }),
      setting("reset", "Final reset", true, "switch", {
        applies: only("double"),
        detail: "Nobody goes out on their first loss",
      }),
    ],
    "The final": [
      setting("final.best_of", "Length of the final", null, [[null, "As the rest"], ...GAMES], {
        applies: hasFinal,
      }),
      setting(
        "final.spectators",
        "The final’s boards are public",
        null,
        [[null, "As the rest"], ...AUDIENCES],
        { applies: hasFinal },
      ),
      setting("final.delay", "The final’s delay", null, DELAYS, {
        applies: (values) => values["final.spectators"] === "delayed",
      }),
      setting("final.hold", "Hold the final", false, "switch", {
        applies: hasFinal,
        detail: "It waits for you, and so for your caster",
      }),
    ],
    Entry: [
      setting("registration", "Who may enter", "open", [
        ["open", "Anyone"],
        ["invited", "Those I add"],
      ]),
      setting("capacity", "Most players", null, { min: 2, max: 2000, placeholder: "No cap" }),
      setting("starts_at", "Start", null, "date", { detail: "Blank: when you say" }),
      setting("ends_at", "End by", null, "date", {
        detail: "No round starts that could overrun",
        applies: (values) => !knockout(values),
      }),
      setting(
        "check_in",
        "Check-in",
        null,
        [[null, "Not needed"], ...times([300, 900, 1800, 3600])],
        { detail: "Opens this long before a set start, or else at once" },
      ),
      setting("seeding", "Seeding", "order", [
        ["order", "As listed"],
        ["rating", "By rating"],
        ["lot", "By lot"],
      ]),
    ],
    "Running it": [
      setting("in_person", "Everyone is in one room", false, "switch", {
        detail: "Waits longer, since a locked phone misses its call",
      }),
      setting(
        "no_show",
        "No-show clock",
        null,
        [[null, "The usual"], ...times([30, 60, 120, 180, 300, 600])],
        { detail: `Usually ${span(NO_SHOW)}, or ${span(NO_SHOW_IN_PERSON)} in one room` },
      ),
      setting("manual_rounds", "Start each round by hand", false, "switch"),
      setting("rest", "Rest between rounds", 20, [[0, "None"], ...times([10, 20, 60, 120, 300])]),
    ],
    "Each game": [
      setting(
        "preset",
        "Game",
        "classic",
        Object.keys(presets).map((name) => [name, presetTitle(name)]),
      ),
      setting(
        "deal",
        "Deal",
        "winnable",
        deals.map((kind) => [kind, kind[0].toUpperCase() + kind.slice(1)]),
      ),
      setting("ranking", "Winner", "time", [
        ["time", "Fastest"],
        ["moves", "Fewest moves"],
        ["score", "Highest score"],
      ]),
      setting("time_limit", "Time limit", 360, times([60, 120, 180, 240, 300, 360, 480, 600, 900])),
      setting(
        "finish_window",
        "After the first finish",
        15,
        [[0, "End at once"], ...times([15, 30, 60, 120])],
        { applies: hasMatches },
      ),
      setting("countdown", "Countdown", 5, [[0, "None"], ...times([3, 5, 10, 30])]),
    ],
    "Who sees the boards": [
      setting("spectators", "Boards are public", "sealed", AUDIENCES, {
        detail: "To the racers too",
      }),
      setting("delay", "Delay", null, DELAYS, {
        applies: (values) => values.spectators === "delayed",
      }),
      setting("listed", "List the races on the Watch page", true, "switch"),
    ],
  };
}
