/** The lobby's "Who sees the boards", with the host's control of the caster link. */

import { explain } from "../common/api.js";
import { field, menu, openDialog, warning } from "../common/dialogs.js";
import { h, sentenceList } from "../common/dom.js";
import { signedIn } from "../common/identity.js";
import { copyBox } from "../common/sharing.js";
import { recall, remember } from "../common/storage.js";
import { say } from "../common/toast.js";
import { audienceInWords, duration } from "../common/words.js";
import { codeOf } from "./navigation.js";

/** @import {RaceLink, RaceUpdate} from "../common/protocol.js" */

export const CASTER_WARNING =
  "Everyone has the same deal, so a racer who watches the stream learns their own hidden cards. A delay narrows that leak, and does not close it.";

/** @type {[number, string][]} */
export const CASTER_DELAYS = [0, 30, 60, 120, 300].map((seconds) => [
  seconds,
  seconds ? `${duration(seconds)} behind` : "Live",
]);

/**
 * The server shows a caster link only once, so the host's browser keeps the latest.
 * @param {RaceLink} link
 */
export function keepCasterLink({ id, caster_url: url }) {
  if (url) remember("caster", { series: codeOf(id), url });
}

/** @param {RaceUpdate} race */
export function casterLink(race) {
  const kept = recall("caster");
  return race.settings.caster && kept?.series === race.series.id ? String(kept.url) : null;
}

/**
 * @param {RaceUpdate} race
 * @param {boolean} hosting
 * @param {() => void} changed
 */
export function audience(race, hosting, changed) {
  const link = (/** @type {string} */ path, /** @type {string} */ words) =>
    h("a", { href: new URL(path, race.url).href, target: "_blank", "data-key": words }, words);
  return [
    h("h2", {}, "Who sees the boards"),
    sentenceList(audienceInWords(race.settings)),
    h(
      "p",
      { class: "links" },
      link(`/watch/${race.race}`, "Spectator page"),
      link(`/overlay/${race.series.id}`, "Stream overlay"),
    ),
    hosting && casterControls(race, changed),
  ];
}

/**
 * @param {RaceUpdate} race
 * @param {() => void} changed
 */
function casterControls(race, changed) {
  const { caster } = race.settings;
  const button = (/** @type {string} */ words, /** @type {() => unknown} */ onclick) =>
    h("button", { class: "button small", "data-key": words, onclick }, words);
  const issue = (/** @type {number} */ delay) =>
    signedIn("POST", `/api/races/${race.race}/caster`, { delay })
      .then(keepCasterLink)
      .then(changed, (error) => say(explain(error)));
  if (!caster) {
    if (race.players.some((player) => player.ready && !player.bot))
      return h("small", {}, "A caster link cannot be switched on once a racer is ready.");
    return h(
      "div",
      { class: "buttons" },
      button("Enable a caster link", () => askDelay(issue)),
    );
  }
  const url = casterLink(race);
  return h(
    "div",
    { class: "fields" },
    url && h("small", {}, "The caster link. Keep it from the racers."),
    url && copyBox("caster link", url),
    h(
      "div",
      { class: "buttons" },
      button("Make a new link", () => issue(caster.delay)),
      button("Revoke the caster link", () => revokeCaster(race)),
    ),
  );
}

/** @param {RaceUpdate} race */
export function revokeCaster(race) {
  signedIn("DELETE", `/api/races/${race.race}/caster`).then(
    () => say("The caster link no longer works."),
    (error) => say(explain(error)),
  );
}

/** @param {(delay: number) => void} issue */
function askDelay(issue) {
  const delay = menu("delay", 60, CASTER_DELAYS);
  const enable = () => {
    dialog.close();
    issue(Number(delay.value));
  };
  const dialog = openDialog(
    "Caster link",
    h(
      "div",
      { class: "dialog-body" },
      h(
        "p",
        {},
        "Whoever has this link sees every board. Racers are told, and you can revoke it at any time.",
      ),
      warning(CASTER_WARNING),
      field("The caster sees boards", delay),
    ),
    h("footer", {}, h("button", { class: "button primary", onclick: enable }, "Enable")),
  );
}
