/** A tournament's leaders, which its overlay shows between races. */

import { h, playerName, redraw } from "../../common/dom.js";
import { progressInWords, tallyOf } from "../../tournaments/words.js";

/** @import {Tournament} from "../../tournaments/tournament.js" */

/**
 * @param {HTMLElement} panel
 * @param {Tournament} tournament
 * @param {number} count
 */
export function drawStandings(panel, tournament, count) {
  const { settings, field, allLevel, cutMade } = tournament;
  const [leaders, progress] = [field.slice(0, count), progressInWords(tournament)];
  redraw(panel, [settings.name, progress, leaders, allLevel, cutMade], () => [
    h(
      "div",
      { class: "scoreboard-top" },
      h("div", {}, h("h1", {}, h("bdi", {}, settings.name)), progress),
    ),
    h(
      "ol",
      { class: "figures" },
      leaders.map((entrant) =>
        h(
          "li",
          {},
          h("span", {}, !allLevel && entrant.place),
          playerName(entrant),
          // After a top cut the points no longer explain the order.
          h("b", {}, entrant.place !== null && !cutMade && tallyOf(entrant)),
        ),
      ),
    ),
  ]);
}
