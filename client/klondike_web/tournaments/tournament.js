/** A tournament as its updates describe it, and the questions that pages ask of it. */

/** @import {Entrant, LogRow, Match, TournamentUpdate} from "./protocol.js" */

const BRACKETS = ["main", "losers", "third", "final"];
const ALPHABET = new Intl.Collator(undefined, { numeric: true });

export class Tournament {
  /** @type {Map<string, Entrant>} */
  #entrants = new Map();
  /** @type {Map<string, Match>} */
  #matches = new Map();
  /** @type {Map<number, LogRow>} */
  #log = new Map();
  /** @type {Entrant[]} Best placed first. */
  entrants = [];
  /** @type {Match[]} In the order of play. */
  matches = [];
  /** @type {LogRow[]} Newest first. */
  log = [];

  /** @param {TournamentUpdate} update A full one. */
  constructor(update) {
    this.id = update.tournament;
    this.state = update;
    this.apply(update);
  }

  /** @param {TournamentUpdate} update */
  apply(update) {
    this.state = update;
    if (update.full) for (const rows of [this.#entrants, this.#matches, this.#log]) rows.clear();
    for (const id of update.dropped) this.#entrants.delete(id) || this.#matches.delete(id);
    for (const entrant of update.entrants) this.#entrants.set(entrant.id, entrant);
    for (const match of update.matches) this.#matches.set(match.id, match);
    for (const row of update.log) this.#log.set(row.number, row);
    const last = Number.MAX_SAFE_INTEGER;
    const byRating = update.phase === "registration" && update.settings.seeding === "rating";
    const merit = (/** @type {Entrant} */ { seed, rating }) =>
      byRating ? -(rating ?? -last) : (seed ?? last);
    this.entrants = [...this.#entrants.values()].sort(
      (a, b) =>
        (a.place ?? last) - (b.place ?? last) ||
        (b.points ?? 0) - (a.points ?? 0) ||
        merit(a) - merit(b),
    );
    this.matches = [...this.#matches.values()].sort(
      (a, b) =>
        a.round - b.round ||
        BRACKETS.indexOf(a.bracket) - BRACKETS.indexOf(b.bracket) ||
        a.position - b.position,
    );
    this.log = [...this.#log.values()].sort((a, b) => b.number - a.number);
  }

  get settings() {
    return this.state.settings;
  }

  get phase() {
    return this.state.phase;
  }

  get over() {
    return this.phase === "ended" || this.phase === "cancelled";
  }

  get knockout() {
    return this.settings.format === "single" || this.settings.format === "double";
  }

  /** Those who count as taking part: before the start, everyone who has not left. */
  get field() {
    return this.entrants.filter((entrant) =>
      this.phase === "registration" ? !hasLeft(entrant) : entrant.place !== null,
    );
  }

  /** Whether nothing parts the field yet, so that everyone's place is first. */
  get allLevel() {
    return !this.over && this.field.every(({ place }) => place === 1);
  }

  /** Whether a points format has gone on to its knockout. */
  get cutMade() {
    return this.matches.some(({ stage }) => stage === "cut");
  }

  /** The matches that belong in a drawn bracket. */
  get tree() {
    return this.matches.filter((match) => this.knockout || match.stage === "cut");
  }

  /** The matches whose players have been called, or are playing. */
  get live() {
    return this.matches.filter(({ state }) => state === "called" || state === "playing");
  }

  /** Whether it is worth a latecomer's asking. The server has the last word. */
  get takesLatecomers() {
    const { settings, state, matches } = this;
    if (this.over || state.finishing || this.cutMade) return false;
    if (settings.format === "round-robin") return false;
    if (settings.format === "arena") return true;
    // A round that waits for an organiser is paired again, even the last.
    if (!this.knockout)
      return state.round < (settings.rounds ?? Infinity) || state.awaiting === "round";
    const afterBye = (/** @type {Match} */ { sources }) =>
      sources.some(
        (source) => source?.[0] === "winner" && this.match(source[1])?.outcome === "bye",
      );
    const unbegun = (/** @type {Match} */ match) =>
      match.state !== "playing" && !match.outcome && !match.races.length;
    return matches.some((match) => match.round === 2 && afterBye(match) && unbegun(match));
  }

  /** The latest announcement, if there is one. */
  get announcement() {
    return this.log.find(({ act }) => act === "announce") ?? null;
  }

  /** @param {string | null | undefined} id */
  entrant(id) {
    return (id && this.#entrants.get(id)) || null;
  }

  /** @param {string | null | undefined} id */
  match(id) {
    return (id && this.#matches.get(id)) || null;
  }

  /**
   * Those of a match's players who are known.
   * @param {Match} match
   */
  playersOf({ players }) {
    return players.flatMap((id) => this.entrant(id) ?? []);
  }

  /**
   * Whether the whole field races in this match.
   * @param {Match} match
   */
  isDeal({ stage }) {
    return this.settings.format === "duplicate" && stage === "main";
  }

  /** Who has been called and is not at the table, with the match that waits for each. */
  missing() {
    const missing = this.live.flatMap((match) =>
      match.missing.flatMap((id) => {
        const entrant = this.entrant(id);
        return entrant ? [{ entrant, match }] : [];
      }),
    );
    return missing.sort((a, b) => ALPHABET.compare(a.entrant.name, b.entrant.name));
  }
}

/** @param {Entrant} entrant */
export function hasLeft({ status }) {
  return status === "withdrawn" || status === "disqualified" || status === "absent";
}

/**
 * The earliest of some times, of which any may be unset.
 * @param {(number | null)[]} times
 */
export function soonest(times) {
  const set = times.filter((time) => time !== null);
  return set.length ? Math.min(...set) : null;
}
