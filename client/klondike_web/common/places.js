/** @import {Row} from "./protocol.js" */

/**
 * The rows in the order they stand, best first. Equal rows share a place.
 * @param {Iterable<Row>} rows
 * @returns {(Row & {place: number})[]}
 */
export function places(rows) {
  let place = 0;
  return [...rows].sort(compare).map((row, index, sorted) => {
    if (index === 0 || compare(sorted[index - 1], row)) place = index + 1;
    return { ...row, place };
  });
}

/**
 * @param {Row} a
 * @param {Row} b
 */
function compare(a, b) {
  const index = a.order.findIndex((value, at) => value !== b.order[at]);
  return index < 0 ? 0 : a.order[index] - b.order[index];
}
