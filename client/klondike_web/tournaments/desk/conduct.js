/** What needs the organiser now: starting, pausing, releasing, and whoever is missing. */

import { h, playerName, redraw } from "../../common/dom.js";
import { plural } from "../../common/words.js";
import { timeBefore, timeLeft } from "../gauges.js";
import { button, redrawEach } from "../parts.js";
import { soonest } from "../tournament.js";
import { openEntrant } from "./entrant.js";
import { openEntrantList } from "./entrant-list.js";
import { ask } from "./organiser.js";

/** @import {Child} from "../../common/dom.js" */
/** @import {Organiser} from "./organiser.js" */

const MOST_MISSING = 40;

export class Conduct {
  #state = h("div", { class: "stack" });
  #buttons = h("div", { class: "desk-buttons" });
  #clock = h("div", { class: "stack" });
  #names = h("div", { class: "missing-names" });
  #missing = h(
    "section",
    { class: "panel stack missing-panel", "aria-label": "Missing" },
    this.#clock,
    this.#names,
  );
  element = h(
    "div",
    { class: "stack" },
    h("section", { class: "panel stack", "aria-label": "Now" }, this.#state, this.#buttons),
    this.#missing,
  );
  #organiser;

  /** @param {Organiser} organiser */
  constructor(organiser) {
    this.#organiser = organiser;
  }

  draw() {
    const organiser = this.#organiser;
    const { id, state, settings, phase, over, field, live } = organiser.tournament;
    const entered = field.length;
    const present = field.filter(({ status }) => status === "in").length;
    const playing = live.filter((match) => match.state === "playing").length;
    const next = soonest(organiser.tournament.matches.map(({ calls_at }) => calls_at));
    const facts = { entered, present, playing, called: live.length - playing, next };
    const { paused, awaiting } = state;
    redraw(this.#state, [phase, paused, awaiting, settings, facts], () => {
      const [title, ...words] = this.#summary(facts);
      return [
        h("h2", {}, title),
        h("p", { class: "muted" }, words),
        phase === "registration" &&
          h(
            "small",
            {},
            "This page’s address is your key to the desk. Bookmark it, and keep it to yourself.",
          ),
      ];
    });

    const act = (/** @type {string} */ words, /** @type {string} */ name, look = "") =>
      button(words, () => organiser.attempt({ act: name }), { look });
    const main = "primary large";
    redraw(this.#buttons, [phase, paused, awaiting, present < 2], () => [
      phase === "registration" &&
        button("Start now", () => this.#start(), { look: main, disabled: present < 2 }),
      paused && !over && act("Resume", "resume", main),
      !paused && awaiting === "round" && act("Start the round", "start_round", main),
      !paused && awaiting === "final" && act("Release the final", "release_final", main),
      !over && button("Add players", () => openEntrantList(organiser)),
      phase === "ended" &&
        h(
          "a",
          { class: "button primary", href: `/api/tournaments/${id}/standings.csv`, download: true },
          "Download the standings",
        ),
      button("Announce", () => this.#announce()),
      phase === "running" && !paused && act("Pause", "pause"),
    ]);
    this.#drawMissing();
  }

  /**
   * @param {{entered: number, present: number, playing: number, called: number, next: number | null}} facts
   * @returns {Child[]} A heading, and then a sentence.
   */
  #summary({ entered, present, playing, called, next }) {
    const { state, settings, phase } = this.#organiser.tournament;
    if (phase === "cancelled") return ["Cancelled", "Finished games keep their replays."];
    if (phase === "ended")
      return ["Every result is in", "A result can still be corrected. More files are in Details."];
    if (phase === "registration") {
      const title =
        settings.check_in && entered
          ? `${present} of ${entered} checked in`
          : `${plural(entered, "player")} entered`;
      if (entered < 2)
        return [title, "It takes two to start. Share the link, or add players yourself."];
      if (present < 2)
        return [title, "Players check in on their own link, or you can check them in by name."];
      if (settings.starts_at)
        return [title, "It starts by itself in ", timeBefore(settings.starts_at), "."];
      return [title, "Start when everyone is in."];
    }
    if (state.paused)
      return [
        "Paused",
        "Games under way go on. Nobody is called, and the no-show clocks stand still.",
      ];
    if (state.awaiting === "round")
      return ["The round is paired", "Its players are called when you start it."];
    if (state.awaiting === "final")
      return ["The final is on hold", "Its players are called when you release it."];
    const counts = [
      playing > 0 && `${plural(playing, "race")} under way`,
      called > 0 && `${called} called`,
    ];
    const doing = counts.filter(Boolean).join(", ");
    if (doing) return ["It is running itself", `${doing}.`];
    return [
      "It is running itself",
      ...(next === null ? ["Pairing…"] : ["The next call is in ", timeLeft(next), "."]),
    ];
  }

  #drawMissing() {
    const organiser = this.#organiser;
    const { tournament } = organiser;
    const missing = tournament.missing();
    const deadline = soonest(missing.map(({ match }) => match.no_show_at));
    const { paused } = tournament.state;
    this.#missing.hidden = !missing.length;
    redraw(this.#clock, [deadline, paused, missing.length > 0], () => [
      h(
        "h2",
        {},
        "Missing",
        h(
          "span",
          {},
          deadline === null ? (paused ? "Clock paused" : "Clock waived") : timeLeft(deadline),
        ),
      ),
      h(
        "div",
        { class: "desk-buttons" },
        button(deadline === null && !paused ? "Give them 1 minute" : "Add 1 minute", () =>
          organiser.attempt({ act: "extend", seconds: 60 }),
        ),
        deadline !== null && button("Wait for them", () => organiser.attempt({ act: "waive" })),
      ),
    ]);
    const others = missing.length - MOST_MISSING;
    const listed = missing
      .slice(0, MOST_MISSING)
      .map(({ entrant: { id, name, bot } }) => ({ id, name, bot }));
    redrawEach(
      this.#names,
      others > 0 ? [...listed, { id: "", name: `and ${others} more`, bot: false }] : listed,
      (entrant) => entrant,
      (entrant) =>
        entrant.id
          ? h(
              "button",
              { "data-key": entrant.id, onclick: () => openEntrant(organiser, entrant.id) },
              playerName(entrant),
            )
          : h("small", {}, entrant.name),
    );
  }

  #start() {
    const organiser = this.#organiser;
    const unchecked = organiser.tournament.field.filter(({ status }) => status === "registered");
    if (!unchecked.length) return organiser.attempt({ act: "start" });
    return organiser.confirm(
      { act: "start" },
      {
        title: "Start without them?",
        detail: `${plural(unchecked.length, "player has", "players have")} not checked in. They can join late only where the format has room.`,
        yes: "Start",
      },
    );
  }

  #announce() {
    const text = h("textarea", {
      rows: 3,
      maxlength: 300,
      required: true,
      dir: "auto",
      autofocus: true,
      "aria-label": "Announcement",
    });
    const note = h(
      "small",
      {},
      "It shows on every player’s page and on the projector, until the next one.",
    );
    ask("Announce", [text, note], { yes: "Announce" }, () =>
      this.#organiser.act({ act: "announce", text: text.value.replace(/\s+/g, " ") }),
    );
  }
}
