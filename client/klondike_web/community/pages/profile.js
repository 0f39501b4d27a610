/** `/p/ID`: a player's ratings, records and history. */

import { h, playerName } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { lookUp, whoAmI } from "../../common/identity.js";
import { recall } from "../../common/storage.js";
import { clock, ordinal, plural, presetTitle } from "../../common/words.js";
import { RATED_PRESETS, profileLink } from "../parts.js";
import { columns, note, pagedRows, row, rows, sheet, showPage, tally } from "./frame.js";
import { historyRow } from "./history.js";
import { ratingGraph } from "./rating-graph.js";

/** @import {PlayerPage, PresetRecord} from "../protocol.js" */

/** @param {string} id */
export async function open(id) {
  const path = `/api/players/${id}`;
  const [page, me, history] = await Promise.all([
    lookUp(path),
    whoAmI().catch(() => null),
    pagedRows((query) => lookUp(`${path}/history${query}`), historyRow, "No games yet."),
  ]);
  drawProfile(page, me?.id === id, history);
}

/**
 * @param {PlayerPage} page
 * @param {boolean} own
 * @param {HTMLElement[]} history
 */
function drawProfile(page, own, history) {
  const { player, presets } = page;
  const link = (/** @type {string} */ href, /** @type {string} */ words) =>
    h("a", { class: "button small", href }, words);
  const links = [
    own && link("/me", "Name, key and devices"),
    recall("adminKey") !== null && link(`/admin?player=${player.id}`, "Moderate"),
  ].filter((found) => found !== false);
  showPage(
    {
      title: player.name,
      heading: playerName(player),
      intro: [
        player.bot &&
          h("p", {}, "A program plays this account. Quick match pairs it only with other bots."),
        links.length > 0 && h("div", { class: "buttons" }, links),
      ],
      aside: tally([
        ["Races", page.races],
        ["Wins", page.wins],
        ["Daily streak", page.daily_streak],
      ]),
    },
    h(
      "div",
      { class: "pair" },
      RATED_PRESETS.map((preset) =>
        rating(
          preset,
          presets.find((record) => record.preset === preset),
          own,
        ),
      ),
    ),
    columns(
      [sheet("History", "restart", history)],
      [bestTimes(presets), headToHead(page), solo(presets), tournaments(page)],
    ),
  );
}

/**
 * @param {string} preset
 * @param {PresetRecord | undefined} record
 * @param {boolean} own
 */
function rating(preset, record, own) {
  const title = `${presetTitle(preset)} rating`;
  if (!record || record.rating === null)
    return sheet(
      title,
      "graph",
      note("No rating yet. It starts with a quick match against another person."),
      own &&
        h(
          "div",
          { class: "buttons" },
          h(
            "a",
            { class: "button primary", href: `/?quick=${preset}` },
            icon("bolt"),
            "Quick match",
          ),
        ),
    );
  return sheet(
    title,
    "graph",
    h(
      "p",
      { class: "rating" },
      h("b", { class: "figures" }, record.rating),
      record.provisional && h("span", { class: "badge" }, "provisional"),
      h("small", {}, plural(record.rated_races, "rated race")),
    ),
    record.graph.length > 1 && ratingGraph(record.graph),
  );
}

/** @param {PresetRecord[]} presets */
function bestTimes(presets) {
  const items = presets.flatMap(({ preset, best_time: time }) =>
    time === null ? [] : [row({ title: presetTitle(preset), value: clock(time, 1) })],
  );
  return sheet("Best times", "bolt", rows(items, "No race on a fresh deal has been finished yet."));
}

/** @param {PlayerPage} page */
function headToHead(page) {
  const items = page.head_to_head.map(({ rival, wins, draws, losses }) =>
    row({
      title: profileLink(rival),
      detail: [`${wins} won`, draws > 0 && `${draws} drawn`, `${losses} lost`]
        .filter(Boolean)
        .join(" · "),
      value: `${wins}–${losses}`,
    }),
  );
  return sheet("Head to head", "people", rows(items, "No races of two against a person yet."));
}

/** @param {PresetRecord[]} presets */
function solo(presets) {
  const items = presets
    .filter((record) => record.solo_games > 0)
    .map(({ preset, solo_games: games, solo_wins: wins, solo_best_time: best }) =>
      row({
        title: presetTitle(preset),
        detail: `${wins} of ${games} won${best === null ? "" : ` · best ${clock(best, 1)}`}`,
        value: `${Math.round((100 * wins) / games)}%`,
      }),
    );
  return sheet("Playing alone", "card", rows(items, "No games alone yet."));
}

/** @param {PlayerPage} page */
function tournaments(page) {
  const items = page.tournaments.map(({ tournament, name, ended, place, players }) =>
    row({
      title: h("a", { class: "profile-link", href: `/t/${tournament}` }, h("bdi", {}, name)),
      detail: `${plural(players, "player")}${ended ? "" : " · not over yet"}`,
      value: place !== null && ordinal(place),
    }),
  );
  return sheet("Tournaments", "crown", rows(items, "No tournaments yet."));
}
