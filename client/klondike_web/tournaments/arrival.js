/** The notice that tournament.html shows until its page opens, and the requests that it waits for. */

import { ApiError } from "../common/api.js";
import { fill, h, redraw } from "../common/dom.js";
import { isPassing } from "../spectate/following.js";

const RETRY_MS = 2000;

const arrival = /** @type {HTMLElement} */ (document.querySelector(".arrival"));
const notice = /** @type {HTMLElement} */ (arrival.querySelector("main"));

/** Thrown by a page that cannot open. */
export class DeadEnd extends Error {
  /**
   * @param {string} title
   * @param {string} words
   * @param {[words: string, href: string]} [way] Where the visitor can go instead.
   */
  constructor(title, words, way = ["Home", "/"]) {
    super(words);
    this.title = title;
    this.way = way;
  }
}

/**
 * Take the notice away once a page has opened, or have it say why the page cannot.
 * @param {() => Promise<unknown>} open
 */
export async function arrive(open) {
  try {
    await open();
    arrival.remove();
  } catch (error) {
    if (!(error instanceof DeadEnd)) throw error;
    const [words, href] = error.way;
    const way = h("a", { class: "button gold", href }, words);
    fill(notice, h("h1", {}, error.title), h("p", {}, error.message), way);
  }
}

/**
 * Repeat a request until the server answers it.
 * @template Result
 * @param {() => Promise<Result>} request
 * @param {(refusal: ApiError) => DeadEnd} refused
 * @returns {Promise<Result>}
 */
export async function persist(request, refused) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!isPassing(error)) throw refused(error);
      const why = error.code === "too_many" ? error.message : "The server cannot be reached.";
      redraw(notice, why, () => [
        h("h1", {}, "Connecting…"),
        h("p", {}, `${why} This page keeps trying.`),
      ]);
      await new Promise((waited) => setTimeout(waited, RETRY_MS));
    }
  }
}
