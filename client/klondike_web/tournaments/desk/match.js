/** What an organiser can do about one match: its no-show clock, a correction, or a replay. */

import { ApiError, explain } from "../../common/api.js";
import { field, radios, warning } from "../../common/dialogs.js";
import { fill, h, sentenceList, setText } from "../../common/dom.js";
import { plural } from "../../common/words.js";
import { matchInWords, nameOf } from "../words.js";
import { ask, choose } from "./organiser.js";

/** @import {Child} from "../../common/dom.js" */
/** @import {Act, Match} from "../protocol.js" */
/** @import {Tournament} from "../tournament.js" */
/** @import {Organiser} from "./organiser.js" */

/**
 * @param {Organiser} organiser
 * @param {string} id
 */
export function openMatch(organiser, id) {
  const { tournament } = organiser;
  const match = tournament.match(id);
  if (!match) return;
  const waiting = match.missing.length > 0;
  const begun = match.state === "done" || match.race !== null || match.races.length > 0;
  choose(matchInWords(tournament, match), [
    waiting && [
      "Add 1 minute to the no-show clock",
      () => organiser.attempt({ act: "extend", match: id, seconds: 60 }),
    ],
    waiting && ["Wait for the missing", () => organiser.attempt({ act: "waive", match: id })],
    [
      match.state === "done" ? "Correct the result" : "Award a result",
      () => correct(organiser, match),
    ],
    begun && ["Play it again", () => replay(organiser, match)],
  ]);
}

/**
 * @param {Organiser} organiser
 * @param {Match} match
 */
function replay(organiser, match) {
  const words = `${matchInWords(organiser.tournament, match)} is played again from the start, on a new deal.`;
  const act = () => ({ act: "replay", match: match.id });
  askWithPreview(
    organiser,
    match,
    { title: "Play it again", yes: "Play it again" },
    h("p", {}, words),
    act,
  );
}

/**
 * @param {Organiser} organiser
 * @param {Match} match
 */
function correct(organiser, match) {
  const { tournament } = organiser;
  const { element, places } = tournament.isDeal(match)
    ? placings(tournament, match)
    : results(tournament, match);
  const words = { title: `${match.title}: the result`, yes: "Save" };
  askWithPreview(organiser, match, words, element, () => {
    const chosen = places();
    return chosen && { act: "correct", match: match.id, places: chosen };
  });
}

/**
 * A choice of every way that a match of two can end.
 * @param {Tournament} tournament
 * @param {Match} match
 */
function results(tournament, match) {
  const [a, b] = tournament.playersOf(match).map(({ id }) => id);
  const [nameA, nameB] = [nameOf(tournament, a), nameOf(tournament, b)];
  /** @type {[Record<string, number>, string][]} */
  const endings = [
    [{ [a]: 1, [b]: 2 }, `${nameA} won`],
    [{ [a]: 2, [b]: 1 }, `${nameB} won`],
    [{ [a]: 1 }, `${nameB} was absent`],
    [{ [b]: 1 }, `${nameA} was absent`],
    [{}, "Both were absent"],
  ];
  if (!tournament.tree.some(({ id }) => id === match.id))
    endings.push([{ [a]: 1, [b]: 1 }, "A draw"]);
  const standing = endings.findIndex(
    ([places]) => match.outcome && places[a] === match.places[a] && places[b] === match.places[b],
  );
  const element = radios(
    "tiles",
    "What happened",
    "ending",
    String(standing),
    endings.map(([, words], index) => [
      String(index),
      words,
      index === standing ? "As it stands" : undefined,
    ]),
  );
  const places = () => {
    const index = [...element.querySelectorAll("input")].findIndex(({ checked }) => checked);
    return index === standing ? null : endings[index][0];
  };
  return { element, places };
}

/**
 * A place for each player of a deal.
 * @param {Tournament} tournament
 * @param {Match} match
 */
function placings(tournament, match) {
  const placeOf = (/** @type {string} */ id) => match.places[id] ?? Number.MAX_SAFE_INTEGER;
  const lines = tournament
    .playersOf(match)
    .sort((a, b) => placeOf(a.id) - placeOf(b.id))
    .map(({ id, name }) => {
      const attributes = {
        type: "number",
        min: 1,
        max: 2000,
        value: match.places[id],
        placeholder: "Absent",
      };
      return { id, name, input: h("input", attributes) };
    });
  const element = h(
    "div",
    { class: "fields deal-places" },
    h(
      "small",
      {},
      "Equal places are a tie, and a blank is an absence. Gaps close up by themselves.",
    ),
    lines.map(({ name, input }) => field(name, input)),
  );
  const places = () =>
    lines.some(({ input }) => input.value !== input.defaultValue)
      ? Object.fromEntries(
          lines.flatMap(({ id, input }) => (input.value ? [[id, Number(input.value)]] : [])),
        )
      : null;
  return { element, places };
}

/**
 * A dialog that cannot be agreed to until it shows what the act would undo. If the tournament moves
 * on meanwhile, the server refuses, and the dialog looks again.
 * @param {Organiser} organiser
 * @param {Match} match
 * @param {{title: string, yes: string}} words
 * @param {Child} body
 * @param {() => Act | null} actNow Null while nothing has been changed.
 */
function askWithPreview(organiser, match, { title, yes }, body, actNow) {
  const preview = h("div", { class: "undoes stack", role: "status" });
  /** @type {Act | null} */
  let previewed = null;
  let looks = 0;
  const { form, submit, problem } = ask(title, body, { yes, look: "danger" }, async () => {
    try {
      if (!previewed) throw new ApiError("changed", "Look at what this undoes, and then agree.");
      await organiser.act(previewed);
    } catch (error) {
      if (error instanceof ApiError && error.code === "changed") await look();
      throw error;
    }
  });
  problem.before(preview);

  async function look() {
    const [act, number] = [actNow(), ++looks];
    previewed = null;
    submit.disabled = true;
    setText(problem, "");
    fill(preview);
    if (!act) return;
    try {
      const { undoes = [] } = await organiser.act(act, { preview: true });
      if (number !== looks) return;
      previewed = { ...act, undoes: undoes.map(({ id }) => id) };
      submit.disabled = false;
      fill(preview, consequences(organiser.tournament, match, undoes));
    } catch (error) {
      if (number === looks) setText(problem, explain(error));
    }
  }

  form.addEventListener("input", look);
  look();
}

/**
 * @param {Tournament} tournament
 * @param {Match} match
 * @param {Match[]} undoes
 */
function consequences(tournament, match, undoes) {
  const fate = (/** @type {Match} */ { state, winner }) => {
    if (state === "playing") return "being played now, and would be stopped";
    if (state !== "done") return "paired, and not begun";
    return winner ? `won by ${nameOf(tournament, winner)}` : "decided";
  };
  const list = sentenceList(undoes.map((other) => `${matchInWords(tournament, other)}: ${fate(other)}`));
  list.tabIndex = 0;
  return [
    tournament.match(match.id)?.state === "playing" && warning("The game under way is stopped."),
    undoes.length
      ? warning(`This undoes ${plural(undoes.length, "later match", "later matches")}:`)
      : h("p", { class: "muted" }, "No other match is undone."),
    undoes.length > 0 && list,
  ];
}
