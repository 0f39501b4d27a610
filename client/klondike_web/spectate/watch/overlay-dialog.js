/** Gives a streamer the address of an overlay. */

import { h, setText } from "../../common/dom.js";
import { control } from "../parts.js";
import { named } from "../runners.js";

/** @import {Feed} from "../feed.js" */

/** Among the choices of what to follow; no player's id looks like it. */
const TOURNAMENT = "the tournament";

/** @param {Feed} feed */
export function offerOverlay({ race, key }) {
  if (!race) return;
  const people = race.players.filter(({ level }) => level === null);
  const follow = h(
    "select",
    {},
    h("option", { value: "" }, "This race and its rematches"),
    race.tournament && h("option", { value: TOURNAMENT }, "This tournament"),
    people.map((player) =>
      h("option", { value: player.id }, `${named(player)}, from race to race`),
    ),
  );
  const [boards, live] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const address = h("input", { readonly: true });
  address.addEventListener("focus", () => address.select());
  const preview = h("a", { target: "_blank" }, "Preview");
  const status = h("span", { class: "muted", role: "status" });

  const update = () => {
    live.disabled = boards.checked || key !== "";
    const url = new URL(follow.value ? "/overlay" : `/overlay/${race.series.id}`, location.origin);
    if (follow.value === TOURNAMENT) url.searchParams.set("tournament", race.tournament ?? "");
    else if (follow.value) url.searchParams.set("player", follow.value);
    if (boards.checked) url.searchParams.set("boards", "1");
    if (live.checked && !live.disabled) url.searchParams.set("live", "1");
    url.hash = key;
    preview.href = address.value = url.href;
    setText(status, "");
  };
  const copy = () => {
    address.focus();
    // Unlike navigator.clipboard, this works on a plain-HTTP LAN address.
    setText(status, document.execCommand("copy") ? "Copied" : "Copy the selected address");
  };

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "overlay-dialog panel", "aria-labelledby": "overlay-title", onchange: update },
    h("h2", { id: "overlay-title" }, "Stream overlay"),
    h(
      "p",
      { class: "muted" },
      "Add this address to OBS as a Browser source, 1920 by 1080. It is transparent, and reconnects by itself.",
    ),
    h("label", { class: "stacked" }, "Follow", follow),
    h("label", {}, boards, "Show boards, when the race allows it"),
    h("label", {}, live, "Keep the counts live in a delayed race"),
    h("label", { class: "stacked" }, "Address", address),
    key &&
      h(
        "p",
        { class: "warning" },
        "The address holds your caster key, so keep it off screen. A racer could watch your stream and see the cards.",
      ),
    h(
      "div",
      { class: "controls" },
      control("copy", "Copy", copy, "primary"),
      control(null, "Close", () => dialog.close()),
      preview,
      status,
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  update();
  document.body.append(dialog);
  dialog.showModal();
}
