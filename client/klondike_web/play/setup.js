/** The form for a new race: presets first, and everything else behind "More". */

import { explain } from "../common/api.js";
import { openDialog, radios } from "../common/dialogs.js";
import { fill, h, setText } from "../common/dom.js";
import { signedIn } from "../common/identity.js";
import { levelName, typicalTime } from "../common/offer.js";
import { recall, remember } from "../common/storage.js";
import { presetTitle, rulesInBrief } from "../common/words.js";
import { explainLockout } from "../community/lockout.js";
import { keepCasterLink } from "./audience.js";
import { go, pathOf } from "./navigation.js";
import { dealFields, raceFields, requestFor } from "./race-fields.js";
import { ruleFields } from "./rule-fields.js";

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
