/** Teaching the gestures: each is written on the felt until the player has made it once. */

import { h, redraw } from "../common/dom.js";
import { preferences } from "../common/preferences.js";
import { recall, remember } from "../common/storage.js";

/** @import {Move} from "../common/protocol.js" */
/** @typedef {"play" | "draw"} Lesson */

/** @type {Lesson[]} */
const LESSONS = ["play", "draw"];

/** `Tap` or `Click`, to suit the device. */
export function pressInWords() {
  return matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
}

/** How a card is moved, on this device and with these settings. */
export function movingInWords() {
  const how = preferences.tap === "choose" ? " and then its place" : " to play it";
  return `${pressInWords()} a card${how}, or drag it.`;
}

export class Coach {
  element = h("div", { class: "coach" });
  #left = LESSONS.filter((lesson) => !recall(`learnt.${lesson}`));

  /** @param {Move} move One that the player made by hand. */
  notice(move) {
    const lesson = move === "D" ? "draw" : move.includes(">") && "play";
    if (!lesson || !this.#left.includes(lesson)) return;
    this.#left = this.#left.filter((other) => other !== lesson);
    remember(`learnt.${lesson}`, true);
  }

  /** @param {boolean} wanted Whether there are moves to be made, now or after the countdown. */
  draw(wanted) {
    const shown = wanted ? this.#left : [];
    redraw(this.element, [shown, preferences.tap], () => {
      const words = { play: movingInWords(), draw: `${pressInWords()} the glowing pile to draw.` };
      return shown.map((lesson) => h("p", { "data-lesson": lesson }, words[lesson]));
    });
  }
}
