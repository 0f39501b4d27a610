/** Small pieces that the community's screens share. */

import { explain } from "../common/api.js";
import { h, playerName } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { say } from "../common/toast.js";
import { explainLockout } from "./lockout.js";

/** @import {IconName} from "../common/icons.js" */
/** @import {Person} from "./protocol.js" */

/** The presets that have a queue, and so a rating. */
export const RATED_PRESETS = ["classic", "draw3"];

/**
 * Tell the player why a request failed.
 * @param {unknown} error
 */
export function report(error) {
  if (!explainLockout(error)) say(explain(error));
}

/**
 * A button that asks something of the server: one press at a time, and a failure is reported.
 * @param {string} words
 * @param {() => unknown} request
 * @param {string} [look]
 * @param {IconName} [sign]
 */
export function requestButton(words, request, look = "", sign) {
  const attributes = { class: `button ${look}`, type: "button", "data-key": words };
  const button = h("button", attributes, sign && icon(sign), words);
  button.addEventListener("click", async () => {
    if (button.hasAttribute("aria-disabled")) return;
    // Really disabling it would throw the keyboard's focus away.
    button.setAttribute("aria-disabled", "true");
    try {
      await request();
    } catch (error) {
      report(error);
    }
    button.removeAttribute("aria-disabled");
  });
  return button;
}

/**
 * A name that leads to its player's profile, unless they have deleted it.
 * @param {Person} person
 */
export function profileLink(person) {
  if (person.deleted) return playerName(person);
  const attributes = { class: "profile-link", href: `/p/${person.id}`, "data-key": person.id };
  return h("a", attributes, playerName(person));
}

/**
 * `1530 +18`.
 * @param {[before: number, after: number]} change
 */
export function ratingChange([before, after]) {
  const fell = after < before;
  return h(
    "span",
    { class: "rating-change figures" },
    `${after} `,
    h("b", { class: fell ? "down" : "up" }, `${fell ? "−" : "+"}${Math.abs(after - before)}`),
  );
}
