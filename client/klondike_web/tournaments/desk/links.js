/** Handing out personal links: as text to send, or as a sheet of cards to print and cut up. */

import { closeDialogs, warning } from "../../common/dialogs.js";
import { h, setText } from "../../common/dom.js";
import { qrCode } from "../../common/qr.js";
import { copy } from "../../common/sharing.js";
import { plural } from "../../common/words.js";
import { button } from "../parts.js";
import { tell } from "./organiser.js";

/** @import {PersonalLink} from "../protocol.js" */
/** @import {Tournament} from "../tournament.js" */

const MOST_LINES = 12;

/**
 * @param {Tournament} tournament
 * @param {PersonalLink[]} links
 */
export function offerLinks(tournament, links) {
  const lines = links.map(({ name, url }) => `${name}: ${url}`).join("\n");
  const rows = Math.min(links.length, MOST_LINES) + 1;
  const text = h(
    "textarea",
    { rows, readonly: true, wrap: "off", "aria-label": "Personal links" },
    lines,
  );
  text.addEventListener("focus", () => text.select());
  const copyAll = button("Copy", async () => {
    if (await copy(text)) setText(copyAll, "Copied");
  });
  const dialog = tell(
    plural(links.length, "personal link"),
    h(
      "p",
      {},
      "Each player needs their own link to play. Hand them out as QR cards, or send them. You can get them again under Manage.",
    ),
    text,
    h(
      "div",
      { class: "desk-buttons" },
      button("Done", () => dialog.close()),
      copyAll,
      button("Print QR cards", () => printCards(tournament, links), { look: "primary" }),
    ),
  );
}

/**
 * Put a sheet of cards in place of the desk, until it is dismissed.
 * @param {Tournament} tournament
 * @param {PersonalLink[]} links
 */
export function printCards({ settings, state }, links) {
  /** @type {Promise<unknown> | undefined} */
  let turn;
  const cards = links.map(({ name, url }) => {
    const { image, drawn } = qrCode(url, `The personal link of ${name} as a QR code`, turn);
    turn = drawn;
    return h(
      "li",
      {},
      h("a", { href: url, target: "_blank" }, image),
      h(
        "div",
        {},
        h("small", {}, h("bdi", {}, settings.name)),
        h("b", {}, h("bdi", {}, name)),
        h(
          "small",
          {},
          "Scan this and keep the page open: it calls you to each game. This card is yours alone.",
        ),
      ),
    );
  });
  const printing = button("Drawing the codes…", () => print(), { look: "primary", disabled: true });
  const heading = h("h1", { tabindex: -1 }, plural(links.length, "personal card"));
  /** @type {HTMLElement} */
  const sheet = h(
    "main",
    { class: "card-sheet" },
    h(
      "header",
      {},
      heading,
      h(
        "div",
        { class: "buttons" },
        button("Back to the desk", () => sheet.remove()),
        printing,
      ),
      state.local_only &&
        warning(
          "These links work only on this computer. Start the server with --lan before you print.",
        ),
    ),
    h("ul", {}, cards),
  );
  closeDialogs();
  document.body.append(sheet);
  heading.focus();
  turn?.then(() => {
    printing.disabled = false;
    setText(printing, "Print");
  });
}
