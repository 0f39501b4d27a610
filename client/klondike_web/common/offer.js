/** What this server offers a host, fetched once. */

import { api } from "./api.js";
import { showNotice } from "./notice.js";

/** @import {BotLevel, Options, Settings} from "./protocol.js" */

/** @type {Promise<Options> | null} */
let fetched = null;

export function offer() {
  fetched ??= api("GET", "/api/options").then(
    (options) => {
      showNotice(options.notice);
      return options;
    },
    (error) => {
      fetched = null;
      throw error;
    },
  );
  return fetched;
}

/**
 * `about 4 min`: how long a bot usually takes to win.
 * @param {BotLevel} bot
 * @param {Settings["preset"]} preset
 */
export function typicalTime(bot, preset) {
  const halves = Math.max(Math.round(bot.typical_seconds[preset] / 30), 1);
  const minutes =
    halves > 9 ? Math.round(halves / 2) : `${Math.floor(halves / 2) || ""}${halves % 2 ? "½" : ""}`;
  return `about ${minutes} min`;
}

/**
 * A level's name without the word that its badge already says.
 * @param {BotLevel} bot
 */
export function levelName(bot) {
  return bot.title.replace(/ bot$/i, "");
}
