/** `/t/ID`: the public page, which is also the one page that a player keeps open. */

import { h } from "../../common/dom.js";
import { say } from "../../common/toast.js";
import { Follower } from "../follower.js";
import { Frame, drawInvitation } from "../frame.js";
import { keepPainted } from "../gauges.js";
import { keep, kept } from "../keyring.js";
import { coalesced, linkOut } from "../parts.js";
import { Sheets } from "../sheets/sheets.js";
import { Bell } from "./bell.js";
import { Entry } from "./entry.js";
import { OwnCard } from "./own-card.js";
import { Seat } from "./seat.js";

/** @import {Tournament} from "../tournament.js" */

/** Check-in opens by the calendar, with no word from the server. */
const TICK_MS = 1000;

/** @param {Tournament} tournament */
export function open(tournament) {
  const root = document.body.appendChild(h("div", { class: "between-games" }));
  const { id } = tournament;
  const changed = coalesced(draw);
  let token = hold(location.hash.slice(1) || history.state?.token || kept(id)?.token);

  /** @type {string | undefined} The token of an entry made here, which the field may not list yet. */
  let earned;

  const follower = new Follower(tournament, changed, token);
  const seat = new Seat(follower, root, changed);
  const entry = new Entry(tournament, (fresh) => become((earned = fresh)));
  const card = new OwnCard(follower, seat, () => {
    if (kept(id)?.token === token) keep(id, { token: undefined });
    become(kept(id)?.token);
  });
  const [bell, sheets] = [new Bell(), new Sheets()];
  const invitation = h("section", { class: "panel stack" });
  const key = kept(id)?.key;
  const frame = new Frame(root, {
    nav: [key && linkOut(`/t/${id}/desk#${key}`, { class: "button quiet small" }, "Desk")],
    side: [entry.element, card.element],
    main: [sheets.element],
  });
  frame.put(invitation, "foot");
  const paint = keepPainted(follower);
  setInterval(() => card.draw(token), TICK_MS);
  draw();

  /**
   * The token goes out of the address, which people copy to share, and stays with this tab.
   * @param {string | undefined} held
   */
  function hold(held) {
    history.replaceState({ token: held }, "", `/t/${id}`);
    return held;
  }

  /** @param {string | undefined} entrant Their token. */
  function become(entrant) {
    seat.leave();
    token = hold(entrant);
    follower.become(token);
    changed();
  }

  function draw() {
    const me = tournament.entrant(follower.me);
    const stranger = follower.me && !me && token !== earned;
    if (token && (follower.tokenRefused || stranger)) {
      say("That personal link is not one of this tournament’s. Ask the organiser for a new one.");
      follower.tokenRefused = false;
      if (kept(id)?.token === token) keep(id, { token: undefined });
      become(kept(id)?.token);
    }
    // A seat borrowed for a friend does not replace the one that this browser came with.
    if (me && token && !kept(id)?.token) keep(id, { name: tournament.settings.name, token });
    seat.update(token);
    bell.set(seat.called, seat.atTable ? "Playing" : card.headline(), tournament.settings.name);
    if (!seat.atTable) {
      frame.draw(follower);
      entry.draw(token !== undefined);
      card.draw(token);
      drawInvitation(invitation, tournament);
      sheets.draw({ tournament, me: me?.id ?? null });
    }
    paint();
  }
}
