/** `/t`: a new tournament, from how many will come and how long there is. */

import { api, explain } from "../../common/api.js";
import { menu } from "../../common/dialogs.js";
import { fill, h, redraw, setText } from "../../common/dom.js";
import { siteHeader } from "../../common/header.js";
import { signedIn } from "../../common/identity.js";
import { noticeBar } from "../../common/notice.js";
import { offer } from "../../common/offer.js";
import { plural } from "../../common/words.js";
import { DeadEnd, persist } from "../arrival.js";
import { allKept, keep } from "../keyring.js";
import { button } from "../parts.js";
import { SettingsForm } from "../settings-form.js";
import { FORMATS, formatInBrief, span } from "../words.js";

/** @import {Options} from "../../common/protocol.js" */
/** @import {Format, Plan, Plans} from "../protocol.js" */

const MINUTES = [20, 30, 45, 60, 90, 120, 180, 240, 360, 480];

export async function open() {
  document.title = "Run a tournament · Klondike Race";
  const options = await persist(offer, ({ message }) => new DeadEnd("That did not work", message));
  const root = document.body.appendChild(h("div"));
  const words = "Share one link. The server pairs, deals, judges and moves everyone on.";
  const titles = [h("h1", {}, "Run a tournament"), h("p", { class: "particulars" }, words)];
  const yours = remembered();
  const jump =
    yours && button("Your tournaments", () => yours.scrollIntoView(), { look: "quiet small" });
  fill(
    root,
    h(
      "div",
      { class: "masthead felt" },
      noticeBar,
      siteHeader(jump),
      h("div", { class: "titles" }, titles),
    ),
    h("main", { class: "creating stack" }, new Planner(options).element, yours),
  );
}

function remembered() {
  const rows = allKept().map(({ id, name, key, token }) =>
    h(
      "li",
      {},
      h("bdi", {}, name || id),
      token &&
        h(
          "a",
          { class: "button small", href: `/t/${id}`, "aria-label": `Play in ${name}` },
          "Play",
        ),
      key &&
        h(
          "a",
          { class: "button small", href: `/t/${id}/desk#${key}`, "aria-label": `Desk of ${name}` },
          "Desk",
        ),
    ),
  );
  return (
    rows.length > 0 &&
    h("section", { class: "panel remembered" }, h("h2", {}, "Your tournaments"), h("ul", {}, rows))
  );
}

class Planner {
  #players = h("input", {
    type: "number",
    name: "players",
    value: 12,
    min: 2,
    max: 2000,
    required: true,
  });
  #seconds = menu(
    "seconds",
    7200,
    MINUTES.map((minutes) => [60 * minutes, span(60 * minutes)]),
  );
  #name = h("input", {
    name: "title",
    maxlength: 80,
    placeholder: "Klondike tournament",
    dir: "auto",
  });
  #formats = h("div", { class: "formats", role: "radiogroup", "aria-label": "Format" });
  #forecast = h("div", { class: "forecast", role: "status" });
  #problem = h("p", { class: "problem", role: "alert" });
  #submit = h("button", { class: "button primary large" }, "Create the tournament");
  /** @type {Format | null} Unset, the recommended format is used. */
  #picked = null;
  /** Whether the organiser has set the number of rounds or the arena's length themselves. */
  #ownLength = false;
  #planning = Promise.resolve();
  #asked = 0;
  #settings;

  /** @param {Options} options */
  constructor(options) {
    this.#settings = new SettingsForm(options, (name) => name !== "name" && name !== "format");
    const ask = (/** @type {string} */ words, /** @type {HTMLElement} */ control) =>
      h("label", { class: "question" }, h("span", {}, words), control);
    const more = h(
      "details",
      { class: "more" },
      h("summary", {}, "More settings"),
      this.#settings.element,
    );
    this.element = h(
      "form",
      { class: "panel planner", onsubmit: (event) => this.#create(event) },
      h(
        "div",
        { class: "questions" },
        ask("How many players?", this.#players),
        ask("How long do you have?", this.#seconds),
      ),
      this.#formats,
      ask("What is it called?", this.#name),
      more,
      h("footer", {}, this.#forecast, this.#problem, this.#submit),
    );
    this.element.addEventListener("input", ({ target }) =>
      this.#changed(/** @type {HTMLInputElement} */ (target)),
    );
    // A preset's rules are filled in on `change`, which comes after `input`.
    this.element.addEventListener(
      "change",
      ({ target }) => target instanceof HTMLSelectElement && this.#changed(target),
    );
    // A browser cannot point at a faulty field that is folded away.
    this.element.addEventListener(
      "invalid",
      ({ target }) => more.contains(/** @type {Node} */ (target)) && (more.open = true),
      true,
    );
    this.#planning = this.#plan();
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  #changed({ name, value }) {
    if (name === "title") return;
    if (name === "choice") [this.#picked, this.#ownLength] = [/** @type {Format} */ (value), false];
    // Which settings there are depends on the format, so changing one settles it.
    else if (name !== "players" && name !== "seconds")
      this.#picked ??= this.#settings.read().format;
    this.#ownLength ||= name === "rounds" || name === "duration";
    this.#planning = this.#plan();
  }

  async #plan() {
    const asked = ++this.#asked;
    if (!this.#players.validity.valid) return;
    if (this.#picked) this.#settings.write({ format: this.#picked });
    const settings = { ...this.#settings.read(), ...(this.#ownLength ? {} : { rounds: null }) };
    const body = {
      players: Number(this.#players.value),
      seconds: Number(this.#seconds.value),
      settings,
    };
    try {
      /** @type {Plans} */
      const { chosen, suggestions } = await api("POST", "/api/tournament-plans", { body });
      if (asked !== this.#asked) return;
      const fitted =
        suggestions.find((plan) => plan.settings.format === this.#picked) ?? suggestions[0];
      const plan = this.#ownLength ? chosen : fitted;
      const { format, rounds, duration, drop_worst } = plan.settings;
      if (!this.#ownLength) this.#settings.write({ format, rounds, duration });
      if (drop_worst !== settings.drop_worst) this.#settings.write({ drop_worst });
      setText(this.#problem, "");
      this.#show(plan, suggestions);
    } catch (error) {
      if (asked === this.#asked) setText(this.#problem, explain(error));
    }
  }

  /**
   * @param {Plan} plan
   * @param {Plan[]} suggestions
   */
  #show(plan, suggestions) {
    const { format } = plan.settings;
    const offered = suggestions.map((other) => (other.settings.format === format ? plan : other));
    redraw(this.#formats, [format, offered], () =>
      offered.map((each, index) => formatTile(each, each === plan, index === 0 && each.fits)),
    );
    const figure = (/** @type {string} */ value, /** @type {string} */ words) =>
      h("p", {}, h("b", { class: "figures" }, value), h("small", {}, words));
    redraw(this.#forecast, plan, () => [
      h("p", { class: "forecast-format" }, formatInBrief(plan.settings).join(" · ")),
      figure(span(plan.worst_seconds), "at the very longest"),
      figure(plural(plan.sure_games, "game"), "at least, for everyone"),
      !plan.fits && h("p", { class: "warning" }, plan.why),
    ]);
  }

  /** @param {SubmitEvent} event */
  async #create(event) {
    event.preventDefault();
    this.#submit.disabled = true;
    try {
      await this.#planning;
      const name = this.#name.value.trim() || this.#name.placeholder;
      const made = await signedIn("POST", "/api/tournaments", { ...this.#settings.read(), name });
      const key = new URL(made.desk_url).hash.slice(1);
      keep(made.id, { name, key });
      location.assign(`/t/${made.id}/desk#${key}`);
    } catch (error) {
      setText(this.#problem, explain(error));
    } finally {
      this.#submit.disabled = false;
    }
  }
}

/**
 * @param {Plan} plan
 * @param {boolean} checked
 * @param {boolean} recommended
 */
function formatTile({ settings, why, fits, worst_seconds, sure_games }, checked, recommended) {
  const { format } = settings;
  return h(
    "label",
    { "data-fits": fits },
    h("input", { type: "radio", name: "choice", value: format, checked, "data-key": format }),
    h(
      "b",
      {},
      FORMATS[format].title,
      " ",
      recommended && h("span", { class: "badge" }, "Recommended"),
    ),
    h("small", {}, why),
    h("span", { class: "figures" }, `Up to ${span(worst_seconds)} · ${sure_games}+ games`),
  );
}
