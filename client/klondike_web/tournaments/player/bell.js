/** Calling a player who is looking elsewhere: by sound, by vibration and in the tab's title. */

import { sound } from "../../play/sounds.js";

const FLASH_MS = 1000;
const FLASHES_A_RING = 8;

export class Bell {
  /** @type {string | null} */
  #race = null;
  #ringing = 0;

  /**
   * @param {string | null} race The game that the player is called to, if any.
   * @param {string} news What the title says otherwise.
   * @param {string} name The tournament's.
   */
  set(race, news, name) {
    if (!race) document.title = [news, name].filter(Boolean).join(" · ");
    if (race === this.#race) return;
    this.#race = race;
    clearInterval(this.#ringing);
    if (!race) return;
    let flashes = 0;
    const flash = () => {
      document.title = `${flashes % 2 ? "⚪" : "🔴"} Your game is ready · ${name}`;
      if (flashes++ % FLASHES_A_RING === 0) ring();
    };
    this.#ringing = setInterval(flash, FLASH_MS);
    flash();
  }
}

export function ring() {
  sound("call");
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
}
