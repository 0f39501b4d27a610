/** `/admin#KEY`: what the server's operator can do. */

import { ApiError, api } from "../../common/api.js";
import { askFirst, warning } from "../../common/dialogs.js";
import { fill, h, playerName } from "../../common/dom.js";
import { recall, remember } from "../../common/storage.js";
import { say } from "../../common/toast.js";
import { plural, presetTitle } from "../../common/words.js";
import { profileLink, report, requestButton } from "../parts.js";
import { dateInWords } from "./days.js";
import {
  lineForm,
  note,
  pagedRows,
  row,
  sheet,
  showMessage,
  showPage,
  takeFragment,
} from "./frame.js";

/** @import {RaceUpdate} from "../../common/protocol.js" */
/** @import {Person} from "../protocol.js" */

const MOST_NAMED = 4;

const chosenPlayer = h("div", { class: "chosen", tabindex: -1 });

export async function open() {
  const key = takeFragment() || recall("adminKey");
  if (!key) return askForKey();
  await unlock(key).catch((error) => {
    if (!(error instanceof ApiError && error.code === "not_operator")) throw error;
    if (key === recall("adminKey")) remember("adminKey", null);
    askForKey(error.message);
  });
}

/** @param {string} [refusal] */
function askForKey(refusal) {
  showMessage(
    { title: "Operator" },
    refusal && warning(refusal),
    lineForm("Admin key", { type: "password", placeholder: "Admin key" }, "Unlock", (text) =>
      unlock(text.replace(/^.*#/, "")),
    ),
    note(
      "The server shows the key when it first starts. If it is lost, ",
      h("code", {}, "klondike-server --reset-admin-key"),
      " makes a new one.",
    ),
  );
}

/** @param {string} key */
async function unlock(key) {
  // A header holds only Latin-1, and no key has more than ASCII.
  await api("GET", "/api/admin", { token: encodeURIComponent(key) });
  remember("adminKey", key);
  const [{ notice }, running, ended] = await Promise.all([
    api("GET", "/api/options"),
    runningRaces(),
    endedRaces(),
  ]);
  const lock = () => {
    remember("adminKey", null);
    askForKey();
  };
  showPage(
    {
      title: "Operator",
      intro: [h("p", {}, "This device remembers the admin key until you lock it.")],
      aside: requestButton("Lock", lock, "", "lock"),
    },
    noticeSheet(notice),
    h("div", { class: "pair" }, playerSheet(), raceSheet()),
    h(
      "div",
      { class: "pair" },
      sheet("Running now", "play", running),
      sheet("Latest results", "flag", ended),
    ),
  );
  const asked = new URLSearchParams(location.search).get("player");
  if (asked) await choosePlayer(asked).catch(report);
}

/** @param {{act: string} & Record<string, unknown>} body */
function act(body) {
  return api("POST", "/api/admin/acts", { body, token: recall("adminKey") });
}

/**
 * A button for an act that is asked about first.
 * @param {string} words
 * @param {string} title
 * @param {string} detail
 * @param {() => Promise<unknown>} deed
 */
function graveButton(words, title, detail, deed) {
  const ask = () =>
    askFirst({ title, detail, yes: words, no: "Cancel" }, () => deed().catch(report));
  return requestButton(words, ask, "small grave");
}

/** @param {string | null} notice */
function noticeSheet(notice) {
  const posted = h("div", { class: "chosen" });
  const show = (/** @type {string | null} */ text) =>
    fill(
      posted,
      text &&
        h(
          "div",
          { class: "buttons" },
          warning(text),
          requestButton("Take it down", () => post(null), "small"),
        ),
    );
  /** @param {string | null} text */
  async function post(text) {
    await act({ act: "notice", text });
    show(text);
    say(text ? "The notice is up." : "The notice is down.");
  }
  show(notice);
  const attributes = {
    placeholder: "The server restarts at 18:00",
    autocapitalize: "on",
    spellcheck: "true",
  };
  return sheet(
    "Notice",
    "megaphone",
    note("Everyone sees it on the home page and at the table."),
    lineForm("Text of the notice", attributes, "Post", post),
    posted,
  );
}

function playerSheet() {
  const find = (/** @type {string} */ text) => choosePlayer(idIn(text));
  return sheet(
    "A player",
    "user",
    note("Paste a profile’s link, or choose a name from the races below."),
    lineForm("Profile link or player id", { placeholder: "Profile link or id" }, "Find", find),
    chosenPlayer,
  );
}

/** @param {string} id */
async function choosePlayer(id) {
  /** @type {{player: Person}} */
  const { player } = await api("GET", `/api/players/${encodeURIComponent(id)}`);
  const rename = async (/** @type {string} */ name) => {
    await act({ act: "rename", player: id, name });
    await choosePlayer(id);
    say("The player is renamed.");
  };
  const ban = async (/** @type {boolean} */ banned) => {
    await act({ act: "ban", player: id, banned });
    say(banned ? "The player is banned." : "The ban is lifted.");
  };
  fill(
    chosenPlayer,
    h("h3", {}, profileLink(player)),
    lineForm("New name", { value: player.name }, "Rename", rename),
    h(
      "div",
      { class: "buttons" },
      graveButton(
        "Ban",
        "Ban this player?",
        `\u2068${player.name}\u2069 cannot play until you lift the ban.`,
        () => ban(true),
      ),
      requestButton("Lift a ban", () => ban(false), "small"),
    ),
  ).focus();
}

function raceSheet() {
  const found = h("ol", { class: "rows chosen" });
  const find = async (/** @type {string} */ text) => {
    const id = idIn(text);
    // A shared link means its newest race; any other names one race exactly.
    const exact = id.includes("-") || /\/(replay|watch)\//.test(text);
    const race = exact ? id : (await api("GET", `/api/series/${encodeURIComponent(id)}`)).id;
    fill(
      found,
      raceRow((await api("GET", `/api/races/${encodeURIComponent(race)}?live=true`)).race),
    );
  };
  return sheet(
    "A race",
    "card",
    note("End one that is running, or void the result of one that is over."),
    lineForm("Race link or code", { placeholder: "Race link or code" }, "Find", find),
    found,
  );
}

function runningRaces() {
  return pagedRows(
    (query) => api("GET", `/api/races${query}`),
    raceRow,
    "No listed race is running.",
  );
}

function endedRaces() {
  return pagedRows(
    (query) => api("GET", `/api/results${query}`),
    (/** @type {{race: RaceUpdate}} */ { race }) => raceRow(race),
    "No listed race has ended.",
  );
}

/**
 * @param {RaceUpdate} race
 * @returns {HTMLElement}
 */
function raceRow(race) {
  const names = race.players
    .slice(0, MOST_NAMED)
    .map((player) =>
      player.level
        ? playerName(player)
        : h(
            "button",
            { class: "name-button", onclick: () => choosePlayer(player.id).catch(report) },
            playerName(player),
          ),
    );
  /** @type {(name: string, done: string, after: Partial<RaceUpdate>) => () => Promise<void>} */
  const deed = (name, done, after) => async () => {
    await act({ act: name, race: race.race });
    element.replaceWith(raceRow({ ...race, ...after }));
    say(done);
  };
  const begun = race.phase === "running";
  const end = graveButton(
    "End",
    "End this race?",
    begun ? "Everyone is placed as they stand." : "It has not begun, so it is cancelled.",
    deed("end_race", "The race is over.", { phase: begun ? "ended" : "cancelled" }),
  );
  const strike = graveButton(
    "Void",
    "Void this result?",
    "It is struck from ratings, records and leaderboards. This cannot be undone.",
    deed("void", "The result is void.", { voided: true }),
  );
  const closed = race.voided ? "voided" : race.phase === "cancelled" && "cancelled";
  const facts = [
    presetTitle(race.settings.preset),
    plural(race.players.length, "player"),
    dateInWords(race.date),
  ];
  const element = row({
    title: h("span", { class: "names" }, names),
    detail: [
      h("a", { href: `/${race.phase === "ended" ? "replay" : "watch"}/${race.race}` }, race.race),
      ` · ${facts.join(" · ")}`,
    ],
    tail: closed ? h("span", { class: "badge" }, closed) : race.phase === "ended" ? strike : end,
  });
  return element;
}

/**
 * The last part of a link, or the text itself.
 * @param {string} text
 */
function idIn(text) {
  return text.replace(/\/*([?#].*)?$/, "").replace(/^.*\//, "");
}
