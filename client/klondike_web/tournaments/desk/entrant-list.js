/** Adding entrants from pasted names or a spreadsheet, after showing what was understood. */

import { ApiError, explain } from "../../common/api.js";
import { fill, h, setText } from "../../common/dom.js";
import { plural } from "../../common/words.js";
import { offerLinks } from "./links.js";
import { ask } from "./organiser.js";

/** @import {NewEntrant} from "../protocol.js" */
/** @import {Organiser} from "./organiser.js" */

const TYPING_MS = 300;
const MOST_BYTES = 2_000_000;

/**
 * @param {Blob} list
 * @returns {Promise<NewEntrant[]>}
 */
async function understand(list) {
  if (list.size > MOST_BYTES)
    throw new ApiError("bad_entrants", "That file is over 2 MB. Save just the names as CSV.");
  const headers = { "Content-Type": "application/octet-stream" };
  const response = await fetch("/api/entrant-lists", { method: "POST", headers, body: list }).catch(
    () => null,
  );
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  const unsent = "The list could not be sent. Check your connection, and try again.";
  throw new ApiError(answer?.code ?? "offline", answer?.message ?? unsent);
}

/** @param {Organiser} organiser */
export function openEntrantList(organiser) {
  const text = h("textarea", {
    rows: 5,
    dir: "auto",
    autofocus: true,
    spellcheck: "false",
    "aria-label": "Names",
    placeholder: "One name a line, or cells pasted from a spreadsheet",
  });
  const file = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const preview = h("div", { class: "understood", role: "status" });
  const upload = h(
    "label",
    { class: "upload" },
    h("span", {}, "Or choose a CSV or .xlsx file"),
    file,
  );
  /** @type {NewEntrant[]} */
  let entrants = [];
  let [readings, typing] = [0, 0];

  const { form, submit, problem } = ask(
    "Add players",
    [text, upload, preview],
    { yes: "Add" },
    async () => {
      const { links = [] } = await organiser.act({ act: "add", entrants });
      offerLinks(organiser.tournament, links);
    },
  );

  /** @param {NewEntrant[]} found */
  function show(found) {
    // A list with no seeds is numbered in its order, which must not jump those who are already in.
    const merelyInOrder = found.every(({ seed }, index) => seed === index + 1);
    const unseeded = merelyInOrder && organiser.tournament.entrants.length > 0;
    entrants = unseeded ? found.map((entrant) => ({ ...entrant, seed: null })) : found;
    submit.disabled = !found.length;
    setText(submit, found.length ? `Add ${plural(found.length, "player")}` : "Add");
    setText(problem, "");
    fill(preview, found.length > 0 && understood(entrants));
  }

  /**
   * @param {Blob | undefined} list
   * @param {number} wait
   */
  function read(list, wait = 0) {
    const reading = ++readings;
    submit.disabled = true;
    clearTimeout(typing);
    if (!list) return show([]);
    typing = setTimeout(async () => {
      try {
        const found = await understand(list);
        if (reading === readings) show(found);
      } catch (error) {
        if (reading !== readings) return;
        show([]);
        setText(problem, explain(error));
      }
    }, wait);
  }

  text.addEventListener("input", () => {
    file.value = "";
    read(text.value.trim() ? new Blob([text.value]) : undefined, TYPING_MS);
  });
  // Choosing the same file again, once it has been put right, must count as a change.
  file.addEventListener("click", () => (file.value = ""));
  file.addEventListener("change", () => read(file.files?.[0]));
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    file.files = event.dataTransfer.files;
    read(file.files[0]);
  });
  show([]);
}

/** @param {NewEntrant[]} entrants */
function understood(entrants) {
  const columns = /** @type {const} */ (["seed", "rating"]).filter((column) =>
    entrants.some((entrant) => typeof entrant[column] === "number"),
  );
  const titles = { seed: "Seed", rating: "Rating" };
  const head = [
    h("th", { class: "who" }, `${plural(entrants.length, "name")} understood`),
    ...columns.map((column) => h("th", {}, titles[column])),
  ];
  const rows = entrants.map((entrant) =>
    h(
      "tr",
      {},
      h("td", { class: "who" }, h("bdi", {}, entrant.name)),
      columns.map((column) => h("td", {}, entrant[column])),
    ),
  );
  const table = h(
    "table",
    { class: "ladder figures" },
    h("thead", {}, h("tr", {}, head)),
    h("tbody", {}, rows),
  );
  return h("div", { tabindex: 0, role: "group", "aria-label": "What was understood" }, table);
}
