/** `/t/ID/desk#KEY`: the organiser's desk. */

import { api } from "../../common/api.js";
import { h } from "../../common/dom.js";
import { DeadEnd, persist } from "../arrival.js";
import { Follower } from "../follower.js";
import { Frame, drawInvitation } from "../frame.js";
import { keepPainted } from "../gauges.js";
import { keep, kept } from "../keyring.js";
import { coalesced, linkOut } from "../parts.js";
import { Sheets } from "../sheets/sheets.js";
import { Conduct } from "./conduct.js";
import { openEntrant } from "./entrant.js";
import { Manage } from "./manage.js";
import { openMatch } from "./match.js";
import { Organiser } from "./organiser.js";

/** @import {Tournament} from "../tournament.js" */

/** @param {Tournament} tournament */
export async function open(tournament) {
  const { id } = tournament;
  const key = location.hash.slice(1) || kept(id)?.key;
  const locked = (/** @type {string} */ why) =>
    new DeadEnd("This desk is locked", why, ["The public page", `/t/${id}`]);
  if (!key)
    throw locked("Open the whole desk link, with the key after its #, or ask the organiser for one.");
  const unlock = () => api("GET", `/api/tournaments/${id}/desk`, { token: key });
  const desk = await persist(unlock, () => {
    if (kept(id)?.key === key) keep(id, { key: undefined });
    return locked(
      "That key is not an organiser’s, or it has been revoked. Check that the link is whole.",
    );
  });
  // A co-organiser's link, tried out by the first organiser, must not replace their own key.
  if (desk.number === 0 || !kept(id)?.key) keep(id, { name: tournament.settings.name, key });
  history.replaceState(null, "", `/t/${id}/desk#${key}`);
  sit(new Organiser(tournament, key, desk.number));
}

/** @param {Organiser} organiser */
function sit(organiser) {
  const root = document.body.appendChild(h("div", { class: "desk" }));
  const { tournament } = organiser;
  const conduct = new Conduct(organiser);
  const invitation = h("section", { class: "panel stack" });
  const sheets = new Sheets({ Manage: new Manage(organiser) });
  const frame = new Frame(root, {
    nav: [
      linkOut(`/t/${tournament.id}/projector`, { class: "button quiet small roomy" }, "Projector"),
      linkOut(`/t/${tournament.id}`, { class: "button quiet small" }, "Public page"),
    ],
    side: [conduct.element],
    main: [sheets.element],
  });
  const follower = new Follower(tournament, coalesced(draw));
  const paint = keepPainted(follower);
  draw();

  function draw() {
    frame.draw(follower);
    conduct.draw();
    drawInvitation(invitation, tournament);
    frame.put(invitation, tournament.phase === "registration" ? "side" : "foot");
    sheets.draw({
      tournament,
      me: null,
      onMatch: (match) => openMatch(organiser, match.id),
      onEntrant: (id) => openEntrant(organiser, id),
      onCheckIn: tournament.over
        ? undefined
        : (entrant) => organiser.attempt({ act: "check_in", entrant }),
    });
    paint();
    const { awaiting } = tournament.state;
    const waiting = awaiting ? `The ${awaiting} is waiting · ` : "";
    document.title = `${waiting}Desk · ${tournament.settings.name}`;
  }
}
