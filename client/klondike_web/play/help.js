/** "How to play": the rules, the gestures and the keys. */

import { openDialog } from "../common/dialogs.js";
import { h, sentenceList } from "../common/dom.js";
import { rulesInWords } from "../common/words.js";
import { KEYS_IN_WORDS } from "../input/keyboard.js";
import { movingInWords, pressInWords } from "./coach.js";

/** @import {Rules} from "../common/protocol.js" */

/** @param {Rules} [rules] Of the game being played. */
export function openHelp(rules) {
  const mouse = matchMedia("(any-pointer: fine)").matches;
  const keys = KEYS_IN_WORDS.flatMap(([key, does]) => [h("dt", {}, key), h("dd", {}, does)]);
  openDialog(
    "How to play",
    h(
      "div",
      { class: "dialog-body", tabindex: 0 },
      sentenceList([
        "Build the four foundations up from ace to king, one for each suit.",
        "Build the columns down in alternating colours. A run moves as one.",
        ...(rules ? rulesInWords(rules) : ["Only a king may fill an empty column."]),
      ]),
      h("h3", {}, "Moving cards"),
      sentenceList([
        movingInWords(),
        `${pressInWords()} the stock, the face-down pile with a number, to draw.`,
        mouse && "A right click sends a card to its foundation.",
      ]),
      h("details", { open: mouse }, h("summary", {}, "Keys"), h("dl", { class: "keys" }, keys)),
    ),
  );
}
