/** Where each match of a knockout goes in a drawn bracket. */

/** @import {Match, Source} from "../protocol.js" */

/**
 * A match that is drawn. `sources` pass over the byes, which are not.
 * @typedef {{id: string, match: Match, number: number, sources: (Source | null)[]}} Fixture
 */
/** @typedef {Fixture & {column: number, row: number, feeders: Placed[]}} Placed */

/** How far below the final the match for third place goes, in rows. */
const UNDER_THE_FINAL = 1.25;

/**
 * The matches that have, or may yet have, two players, numbered in the order of play.
 * @param {Match[]} matches In the order of play.
 * @returns {Fixture[]}
 */
export function fixtures(matches) {
  /** @type {Map<string, {source: Source | null}[]>} For each bye, the side that it passes on. */
  const byes = new Map();
  /** @type {Fixture[]} */
  const drawn = [];
  for (const match of matches) {
    const sides = [0, 1].flatMap((side) => {
      const source = match.sources[side] ?? null;
      if (!source) return match.players[side] ? [{ source }] : [];
      const passed = byes.get(source[1]);
      return !passed ? [{ source }] : source[0] === "winner" ? passed : [];
    });
    if (sides.length < 2) byes.set(match.id, sides);
    else {
      const sources = sides.map(({ source }) => source);
      drawn.push({ id: match.id, match, number: drawn.length + 1, sources });
    }
  }
  return drawn;
}

/**
 * Lay one bracket out, a round to a column, with each match level with those that feed it.
 * @param {Fixture[]} drawn In the order of play.
 */
export function place(drawn) {
  const rounds = [...new Set(drawn.map(({ match }) => match.round))];
  const unplaced = new Map(drawn.map((fixture) => [fixture.id, fixture]));
  /** @type {Placed[]} */
  const placed = [];
  let rows = 0;

  /** @type {(fixture: Fixture) => Placed} */
  const put = (fixture) => {
    unplaced.delete(fixture.id);
    const feeders = fixture.sources.flatMap((source) => {
      const feeder = source?.[0] === "winner" && unplaced.get(source[1]);
      return feeder ? [put(feeder)] : [];
    });
    const row = feeders.length
      ? feeders.reduce((sum, feeder) => sum + feeder.row, 0) / feeders.length
      : rows++;
    placed.push({ ...fixture, column: rounds.indexOf(fixture.match.round), row, feeders });
    return placed[placed.length - 1];
  };

  const third = drawn.find(({ match }) => match.bracket === "third");
  const lastRoundFirst = drawn.toSorted((a, b) => b.match.round - a.match.round);
  for (const fixture of lastRoundFirst)
    if (fixture !== third && unplaced.has(fixture.id)) put(fixture);
  if (third) {
    const column = rounds.indexOf(third.match.round);
    const above = placed.filter((other) => other.column === column).map(({ row }) => row);
    const row = above.length ? Math.max(...above) + UNDER_THE_FINAL : 0;
    placed.push({ ...third, column, row, feeders: [] });
    rows = Math.max(rows, row + 1);
  }
  return { placed: placed.sort((a, b) => a.number - b.number), rows, columns: rounds.length };
}
