/** The requests that a page cannot open without. */

import { ApiError, api } from "../common/api.js";
import { isPassing } from "../spectate/following.js";
import { Tournament } from "./tournament.js";

const RETRY_MS = 2000;

/**
 * Repeat a request until the server answers it, with a result or a refusal.
 * @template Result
 * @param {() => Promise<Result>} request
 * @param {(error: ApiError) => unknown} onDelay
 * @returns {Promise<Result | ApiError>}
 */
export async function persist(request, onDelay) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!isPassing(error)) return error;
      onDelay(error);
      await new Promise((waited) => setTimeout(waited, RETRY_MS));
    }
  }
}

/**
 * The tournament that a code names.
 * @param {string} code
 * @param {(error: ApiError) => unknown} onDelay
 */
export function lookUp(code, onDelay) {
  return persist(async () => new Tournament(await api("GET", `/api/tournaments/${code}`)), onDelay);
}
