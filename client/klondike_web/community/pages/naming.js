/** The form that changes the player's name. */

import { myName, rename } from "../../common/identity.js";
import { say } from "../../common/toast.js";
import { lineForm, note, sheet } from "./frame.js";

/**
 * @param {string} why Who will see the name.
 * @param {() => Promise<void>} [redraw] For a page that shows the name elsewhere too.
 */
export function nameSheet(why, redraw) {
  const save = async (/** @type {string} */ wanted) => {
    await rename(wanted);
    await redraw?.();
    say("Your name is changed.");
  };
  const form = lineForm("Your name", { value: myName(), autocomplete: "nickname" }, "Save", save);
  return sheet("Name", "pencil", note(why), form);
}
