/** Which page an address under /t means. */

import { h } from "../common/dom.js";
import "../common/preferences.js";

const FORMS = ["play/dialogs", "play/notices", "tournaments/page"];
const SHEETS = ["gauges", "sheets/sheets", "sheets/bracket", "sheets/podium"].map(
  (name) => `tournaments/${name}`,
);
const CARDS = ["cards/deck", "board/board"];
const TABLE = ["lobby", "table", "rivals", "controls", "result", "review"].map(
  (name) => `play/${name}`,
);
const STANDS = ["track", "table", "arena", "replay/replay", "watch/watch"].map(
  (name) => `spectate/${name}`,
);

/** The table and the spectators' screen use the same class names, so no page links both. */
const PAGES = {
  create: {
    styles: [...FORMS, "tournaments/create/create"],
    load: () => import("./create/page.js"),
  },
  player: {
    styles: [...FORMS, ...SHEETS, ...CARDS, ...TABLE, "tournaments/player/player"],
    load: () => import("./player/page.js"),
  },
  desk: {
    styles: [...FORMS, ...SHEETS, "tournaments/desk/desk"],
    load: () => import("./desk/page.js"),
  },
  cast: {
    styles: [...CARDS, ...STANDS, "tournaments/cast/cast"],
    load: () => import("./cast/page.js"),
  },
  projector: {
    styles: [
      ...CARDS,
      "tournaments/gauges",
      "tournaments/sheets/podium",
      "tournaments/projector/projector",
    ],
    load: () => import("./projector/page.js"),
  },
};

/** @param {string} name */
function linkStyle(name) {
  return new Promise((settled) => {
    const href = `/static/${name}.css`;
    document.head.append(h("link", { rel: "stylesheet", href, onload: settled, onerror: settled }));
  });
}

const [, , code = "", part] = location.pathname.split("/");
const named = part === "desk" || part === "cast" || part === "projector" ? part : "player";
const page = PAGES[code ? named : "create"];
const [{ open }] = await Promise.all([page.load(), ...page.styles.map(linkStyle)]);
// Keys and tokens come in the fragment, and another link to this page changes only that.
addEventListener("hashchange", () => location.reload());
open(code);
