/** The operator's notice. It takes room of its own, so that it never covers a card. */

import { h, redraw } from "./dom.js";
import { icon } from "./icons.js";
import { recall, remember } from "./storage.js";

/** Whichever screen is showing puts this at its top. It is empty while there is no notice. */
export const noticeBar = h("div", { class: "operator-notice", role: "status" });

/** @param {string | null} text */
export function showNotice(text) {
  if (!text) remember("dismissedNotice", null);
  const shown = text !== recall("dismissedNotice") && text;
  const dismiss = {
    class: "button quiet square small",
    "aria-label": "Dismiss the notice",
    onclick: () => {
      remember("dismissedNotice", text);
      showNotice(text);
    },
  };
  redraw(noticeBar, shown, () =>
    shown
      ? [icon("megaphone"), h("p", { dir: "auto" }, shown), h("button", dismiss, icon("close"))]
      : null,
  );
}
