/** The home page. */

import { cardFace } from "../cards/deck.js";
import { explain } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { noticeBar } from "../common/notice.js";
import { offer } from "../common/offer.js";
import { say } from "../common/toast.js";
import { doors, quickMatchButtons } from "../community/play/doors.js";
import { openHelp } from "./help.js";
import { go } from "./navigation.js";
import { playerHeader } from "./player-header.js";
import { openSetup } from "./setup.js";
import { listUnfinished } from "./unfinished.js";

/** @import {IconName} from "../common/icons.js" */
/** @import {GivenDeal, Mode} from "./setup.js" */

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal Says that the player has gone elsewhere.
 */
export function showHome(root, signal) {
  document.title = "Klondike Race";
  /** @type {(mode: Mode, given?: GivenDeal) => unknown} */
  const setUp = (mode, given) =>
    offer().then(
      (options) =>
        signal.aborted || document.querySelector("dialog[open]") || openSetup(mode, options, given),
      (error) => say(explain(error)),
    );
  const unfinished = h("section", { class: "unfinished", "aria-label": "Your unfinished games" });
  fill(
    root,
    noticeBar,
    h(
      "div",
      { class: "hero felt" },
      playerHeader(),
      h(
        "section",
        { "aria-labelledby": "slogan" },
        h(
          "div",
          {},
          h("h1", { id: "slogan", tabindex: -1 }, "Solitaire is better as a ", h("em", {}, "race")),
          h("p", {}, "Everyone gets the same deal. The first to clear it wins. No sign-up."),
          quickMatchButtons(),
        ),
        h(
          "div",
          { class: "fan", "aria-hidden": "true" },
          ["TC", "JD", "QS", "KH", "AS"].map(cardFace),
        ),
      ),
    ),
    h(
      "main",
      { class: "home" },
      h(
        "div",
        { class: "ways" },
        h(
          "button",
          { onclick: () => setUp("friend") },
          way("people", "Race a friend", "Send a link to one, or to hundreds"),
        ),
        h(
          "button",
          { onclick: () => setUp("bot") },
          way("bot", "Race a bot", "Start now. It never peeks"),
        ),
        h(
          "button",
          { onclick: () => setUp("alone") },
          way("card", "Play alone", "With hints, and no hurry"),
        ),
        h("a", { href: "/watch" }, way("eye", "Watch", "Live races and replays")),
      ),
      unfinished,
      doors(() => setUp("challenge")),
      h(
        "div",
        { class: "home-foot" },
        codeForm(),
        h("a", { class: "button quiet", href: "/t" }, icon("crown"), "Run a tournament"),
        h(
          "button",
          { class: "button quiet", onclick: () => openHelp() },
          icon("bulb"),
          "How to play",
        ),
      ),
    ),
  );
  listUnfinished(unfinished, signal);
  const given = givenDeal();
  if (given) setUp("friend", given);
  // Fetched now, so that the first click need not wait. That click reports any failure.
  else offer().catch(explain);
}

/**
 * @param {IconName} symbol
 * @param {string} title
 * @param {string} detail
 */
function way(symbol, title, detail) {
  return [
    h("span", { class: "way-icon" }, icon(symbol)),
    h("b", {}, title),
    h("small", {}, detail),
  ];
}

function codeForm() {
  const input = h("input", {
    "aria-label": "Race code",
    placeholder: "Have a code?",
    required: true,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const code = input.value.replace(/^.*\/r\/|[?#].*$/g, "").replace(/[^a-z0-9]/gi, "");
    if (code) go(`/r/${code.slice(0, 8)}`);
    else say("A code is eight letters and digits, shown in the race's lobby.");
  };
  return h(
    "form",
    { class: "copy-box", onsubmit },
    input,
    h("button", { class: "button" }, "Join"),
  );
}

/** @returns {GivenDeal | null} What `/?deal=…&preset=…&rules=…` asks for. */
function givenDeal() {
  const query = new URLSearchParams(location.search);
  const [deal, preset] = [query.get("deal"), query.get("preset")];
  if (!deal) return null;
  try {
    return { deal, preset, rules: JSON.parse(query.get("rules") ?? "{}") };
  } catch {
    say("The rules in that link cannot be read, so check them under More settings.");
    return { deal, preset, rules: {} };
  }
}
