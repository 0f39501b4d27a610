/** Turning a game that is over into a ghost for a friend to race. */

import { openDialog } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { signedIn } from "../../common/identity.js";
import { qrCode } from "../../common/qr.js";
import { localOnlyWarning, sendBox } from "../../common/sharing.js";
import { requestButton } from "../parts.js";

/** @import {RaceUpdate} from "../../common/protocol.js" */

/** @param {RaceUpdate} race */
export function challengeButton({ race, local_only: localOnly }) {
  async function share() {
    const { id, url } = await signedIn("POST", `/api/races/${race}/ghost`);
    openDialog(
      "Challenge a friend",
      h(
        "div",
        { class: "dialog-body challenge" },
        h(
          "p",
          {},
          "Send this link. They get the same deal, and race your ghost whenever they like. It is casual: no ratings change.",
        ),
        sendBox("challenge link", url),
        localOnly
          ? localOnlyWarning("To share it")
          : qrCode(url, "The challenge link as a QR code").image,
      ),
      h("footer", {}, h("a", { class: "button", href: `/g/${id}` }, "See who has raced it")),
    );
  }
  return requestButton("Challenge a friend", share, "", "ghost");
}
