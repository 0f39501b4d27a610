/** `/leaders`: the best ratings and the best times, for each rated game. */

import { api } from "../../common/api.js";
import { radios } from "../../common/dialogs.js";
import { fill, h } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { whoAmI } from "../../common/identity.js";
import { clock, presetTitle } from "../../common/words.js";
import { RATED_PRESETS, profileLink, report } from "../parts.js";
import { pagedRows, placeMark, row, sheet, showPage } from "./frame.js";

/** @import {Person} from "../protocol.js" */

export async function open() {
  const asked = new URLSearchParams(location.search).get("game");
  let preset = RATED_PRESETS.find((name) => name === asked) ?? RATED_PRESETS[0];
  const me = await whoAmI().catch(() => null);
  const boards = h("div", { class: "pair" }, await leaderboards(preset, me?.id));
  const play = h(
    "a",
    { class: "button gold", href: `/?quick=${preset}` },
    icon("bolt"),
    "Quick match",
  );

  const choice = radios(
    "segments",
    "Game",
    "game",
    preset,
    RATED_PRESETS.map((name) => [name, presetTitle(name)]),
  );
  choice.addEventListener("change", ({ target }) => {
    const chosen = (preset = /** @type {HTMLInputElement} */ (target).value);
    history.replaceState(null, "", `?game=${chosen}`);
    play.href = `/?quick=${chosen}`;
    leaderboards(chosen, me?.id).then((drawn) => chosen === preset && fill(boards, drawn), report);
  });
  showPage(
    { title: "Leaderboards", intro: [h("div", { class: "buttons" }, choice, play)] },
    boards,
  );
}

/**
 * @param {string} preset
 * @param {string | undefined} me
 */
async function leaderboards(preset, me) {
  /** @type {(name: string, inWords: (value: number) => string, whenEmpty: string) => Promise<HTMLElement[]>} */
  const board = (name, inWords, whenEmpty) =>
    pagedRows(
      (query) => api("GET", `/api/leaderboards/${name}/${preset}${query}`),
      (/** @type {{player: Person, value: number}} */ { player, value }, index) =>
        row({
          lead: placeMark(index + 1),
          title: profileLink(player),
          value: inWords(value),
          own: player.id === me,
        }),
      whenEmpty,
    );
  const [ratings, times] = await Promise.all([
    board("ratings", String, "Nobody is here yet. The top place is there for the taking."),
    board(
      "times",
      (ms) => clock(ms, 1),
      "Nobody is here yet. Finish a race to set the first time.",
    ),
  ]);
  return [
    sheet(
      "Ratings",
      "crown",
      h("small", {}, "From quick matches, after five rated races."),
      ratings,
    ),
    sheet(
      "Best times",
      "bolt",
      h("small", {}, "Wins in races on a fresh, sealed deal. Daily deals and ghosts do not count."),
      times,
    ),
  ];
}
