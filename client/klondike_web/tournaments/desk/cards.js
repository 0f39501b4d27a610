/** Personal links as a sheet of cards to print and cut up. */

import { h, setText } from "../../common/dom.js";
import { qrCode } from "../../common/qr.js";
import { plural } from "../../common/words.js";
import { closeDialogs, warning } from "../../play/dialogs.js";
import { button } from "../parts.js";

/** @import {PersonalLink} from "../protocol.js" */
/** @import {Tournament} from "../tournament.js" */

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
