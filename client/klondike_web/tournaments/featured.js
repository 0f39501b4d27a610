/** Which of a tournament's races is the one to show. */

/** @import {Match} from "./protocol.js" */
/** @import {Tournament} from "./tournament.js" */

/**
 * The match to show: the current one while its game lasts, and then the one that matters most.
 * @param {Tournament} tournament
 * @param {string | null} current The race on screen.
 */
export function featuredMatch(tournament, current) {
  const playing = tournament.live.filter(({ state, race }) => state === "playing" && race);
  const placeOf = (/** @type {Match} */ match) =>
    tournament.playersOf(match).reduce((sum, { place, seed }) => sum + (place ?? seed ?? 0), 0);
  const billing = (/** @type {Match} */ match) => [
    match.race === current ? 0 : 1,
    match.races.includes(current ?? "") ? 0 : 1,
    ["final", "main", "losers", "third"].indexOf(match.bracket),
    -match.round,
    placeOf(match),
  ];
  const before = (/** @type {number[]} */ a, /** @type {number[]} */ b) =>
    a.map((value, index) => value - b[index]).find(Boolean) ?? 0;
  return playing.sort((a, b) => before(billing(a), billing(b)))[0] ?? null;
}
