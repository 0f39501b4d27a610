/** The form for a new race: presets first, and everything else behind "More". */

import { ApiError, explain } from "../common/api.js";
import { fill, h, setText } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { duration, presetTitle, rulesInBrief } from "../common/words.js";
import { explainLockout } from "../community/lockout.js";
import { CASTER_DELAYS, CASTER_WARNING, keepCasterLink } from "./audience.js";
import { field, menu, openDialog, radios, toggle, warning } from "./dialogs.js";
import { signedIn } from "./identity.js";
import { go, pathOf } from "./navigation.js";
import { levelName, typicalTime } from "./offer.js";
import { ruleFields, rulesFrom } from "./rule-fields.js";

/** @import {Options, RaceLink, Rules} from "../common/protocol.js" */
/** @typedef {"friend" | "bot" | "alone" | "challenge"} Mode */
/** @typedef {{deal: string, preset: string | null, rules: Partial<Rules>}} GivenDeal */

const MODES = {
  friend: { title: "Race a friend", submit: "Create the link" },
  bot: { title: "Race a bot", submit: "Start the race" },
  alone: { title: "Play alone", submit: "Deal" },
  challenge: { title: "Send a challenge", submit: "Deal" },
};

/** @type {Record<string, string>} */
const DEALS = {
  winnable: "Winnable",
  easy: "Easy",
  medium: "Medium",
  hard: "Hard",
  random: "Random, maybe impossible",
};

/** @type {Record<string, string>} */
const PRESET_DETAILS = {
  "classic-strict": "Runs need empty columns",
  "one-pass-strict": "All four aces first",
};

/**
 * @param {Mode} mode
 * @param {Options} options
 * @param {GivenDeal} [given] A deal that a link has asked for.
 */
export function openSetup(mode, options, given) {
  const last = recall("setup");
  const presets = Object.keys(options.presets);
  const preset = [given?.preset, last?.preset].find((name) => presets.includes(name)) ?? presets[0];
  const level = options.bots.find((bot) => bot.level === last?.level) ?? options.bots[0];

  const rules = h(
    "div",
    { class: "fields" },
    ruleFields({ ...options.presets[preset], ...given?.rules }),
  );
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h(
    "button",
    { class: "button primary large", autofocus: true },
    MODES[mode].submit,
  );
  const form = h(
    "form",
    { class: "setup", onsubmit: create, onchange: adjust },
    h(
      "div",
      { class: "dialog-body" },
      mode === "challenge" &&
        h(
          "p",
          { class: "muted" },
          "Play a deal now. At the end you get a link, and a friend races your ghost whenever they like.",
        ),
      given &&
        radios("segments", "Play this deal", "mode", mode, [
          ["friend", "Friend"],
          ["bot", "Bot"],
          ["alone", "Alone"],
        ]),
      mode === "bot" &&
        radios(
          "tiles",
          "Bot, and its usual time",
          "level",
          level.level,
          options.bots.map((bot) => [bot.level, levelName(bot), ""]),
        ),
      radios(
        "tiles",
        "Game",
        "preset",
        preset,
        presets.map((name) => [
          name,
          presetTitle(name),
          PRESET_DETAILS[name] ?? rulesInBrief(options.presets[name]),
        ]),
      ),
      h(
        "details",
        {},
        h("summary", {}, "More settings"),
        h(
          "div",
          { class: "fields" },
          dealFields(options, given),
          (mode === "friend" || mode === "bot") && raceFields(mode),
          h("h3", {}, "Rules"),
          rules,
        ),
      ),
    ),
    h("footer", {}, problem, submit),
  );
  const dialog = openDialog(MODES[mode].title, form);
  const control = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement | null} */ (form.elements.namedItem(name));
  adjust();

  /** @param {Event} [event] */
  function adjust(event) {
    const changed = event?.target instanceof HTMLInputElement ? event.target : null;
    if (changed?.name === "mode") {
      dialog.close();
      return openSetup(/** @type {Mode} */ (changed.value), options, given);
    }
    if (changed?.name === "preset") fill(rules, ruleFields(options.presets[changed.value]));
    const answers = new FormData(form);
    for (const part of form.querySelectorAll("[data-when]")) {
      const [name, value] = String(part.getAttribute("data-when")).split("=");
      part.toggleAttribute("hidden", answers.get(name) !== value);
    }
    form.querySelectorAll("[data-name=level] small").forEach((time, index) => {
      setText(time, typicalTime(options.bots[index], String(answers.get("preset"))));
    });
    const undo = /** @type {HTMLInputElement} */ (control("undo"));
    undo.disabled = answers.get("ranking") === "score";
    if (undo.disabled) undo.checked = false;
  }

  /** @param {SubmitEvent} event */
  async function create(event) {
    event.preventDefault();
    const answers = new FormData(form);
    submit.disabled = true;
    setText(submit, "Shuffling…");
    setText(problem, "");
    try {
      const body = requestFor(mode, answers);
      /** @type {RaceLink} */
      const link = await signedIn("POST", "/api/races", body);
      remember("setup", { preset: body.preset, level: answers.get("level") ?? last?.level });
      keepCasterLink(link);
      if (mode === "challenge") remember("challenge", pathOf(link.id));
      if (dialog.open) go(pathOf(link.id), { ready: mode !== "friend" && !link.caster_url });
    } catch (error) {
      if (!explainLockout(error)) setText(problem, explain(error));
      setText(submit, MODES[mode].submit);
      submit.disabled = false;
    }
  }
}

/**
 * @param {Options} options
 * @param {GivenDeal} [given]
 */
function dealFields(options, given) {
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
function raceFields(mode) {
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
function requestFor(mode, answers) {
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
