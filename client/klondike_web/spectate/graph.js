/** The lead graph: each runner's cards up against time. */

import { fill, h, svg } from "../common/dom.js";
import { clock } from "../common/words.js";
import { tinted } from "./parts.js";
import { DECK_SIZE } from "./runners.js";

/** @import {Runner} from "./runners.js" */
/** @typedef {[time: number, cards: number][]} Points */

const WIDTH = 1000;
const IN_COLOUR = 4;
const IN_GREY = 60;
const TICK_SECONDS = [5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];

export class LeadGraph {
  #lines = svg("svg", {
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "Lead graph: cards up over time",
  });
  #labels = h("div", { class: "graph-labels figures", "aria-hidden": "true" });
  #shown = "";
  /** The area that time and cards span, for laying things over. */
  plot = h("div", { class: "plot" }, this.#lines, this.#labels);
  element = h("div", { class: "graph" }, this.plot);

  /**
   * @param {Runner[]} runners Best placed first.
   * @param {Record<string, Points>} points
   * @param {{now: number, span: number, chosen?: string | null}} frame Lines end at `now`, and the graph at `span`.
   */
  show(runners, points, { now, span, chosen }) {
    // A live race asks many times a second, mostly for a line that has grown by less than a pixel.
    const lengths = runners.slice(0, IN_GREY).map(({ id }) => [id, points[id]?.length]);
    const summary = JSON.stringify([
      Math.round(now / 500),
      Math.round(span / 500),
      chosen,
      lengths,
    ]);
    if (summary === this.#shown) return;
    this.#shown = summary;
    const most = Object.values(points)
      .flat()
      .reduce((most, [, cards]) => Math.max(most, cards), 0);
    // The opening is slow, and would be a flat line on the full scale.
    const top = [12, 26].find((height) => most < height) ?? DECK_SIZE;
    const x = (/** @type {number} */ time) => ((Math.min(time, span) / span) * WIDTH).toFixed(1);
    const steps = (/** @type {Runner} */ { id }) => {
      const line = points[id] ?? [];
      const end = line.at(-1)?.[1] === DECK_SIZE ? "" : `H${x(now)}`;
      return `M0 0${line.map(([time, cards]) => `H${x(time)}V${-cards}`).join("")}${end}`;
    };
    const coloured = runners.filter(({ id }, index) => index < IN_COLOUR || id === chosen);
    const grey = runners.slice(0, IN_GREY).filter((runner) => !coloured.includes(runner));
    const levels = [top / 2, top];
    const tick =
      1000 *
      (TICK_SECONDS.find((seconds) => span / seconds <= 6000) ??
        Math.ceil(span / 6 / 3.6e6) * 3600);
    const times = Array.from(
      { length: Math.floor((span * 0.95) / tick) },
      (_, index) => (index + 1) * tick,
    );

    this.#lines.setAttribute("viewBox", `0 ${-top} ${WIDTH} ${top}`);
    fill(
      this.#lines,
      svg("path", {
        class: "grid",
        d: [0, ...levels].map((cards) => `M0 ${-cards}H${WIDTH}`).join(""),
      }),
      runners.length === 2 && gaps(runners, points, now, x),
      svg("path", { class: "pack", d: grey.map(steps).join("") }),
      coloured.reverse().map((runner) => {
        const faded = chosen && runner.id !== chosen;
        return tinted(
          svg("path", { class: faded ? "line faded" : "line", d: steps(runner) }),
          runner,
        );
      }),
    );
    fill(
      this.#labels,
      levels.map((cards) =>
        label("level", cards === top ? `${cards} cards up` : cards, "bottom", cards / top),
      ),
      times.map((time) => label("time", clock(time), "left", time / span)),
    );
  }
}

/**
 * The space between two runners' lines, in the colour of whoever is ahead.
 * @param {Runner[]} pair
 * @param {Record<string, Points>} points
 * @param {number} now
 * @param {(time: number) => string} x
 */
function gaps(pair, points, now, x) {
  const changes = pair.flatMap(({ id }, side) =>
    (points[id] ?? []).map(([time, cards]) => ({ time, cards, side })),
  );
  changes.sort((a, b) => a.time - b.time);
  const [counts, areas] = [
    [0, 0],
    ["", ""],
  ];
  changes.forEach(({ time, cards, side }, index) => {
    counts[side] = cards;
    const until = changes[index + 1]?.time ?? now;
    areas[counts[0] > counts[1] ? 0 : 1] +=
      `M${x(time)} ${-counts[0]}H${x(until)}V${-counts[1]}H${x(time)}Z`;
  });
  return pair.map((runner, side) => tinted(svg("path", { class: "gap", d: areas[side] }), runner));
}

/**
 * @param {string} kind
 * @param {string | number} words
 * @param {"left" | "bottom"} edge
 * @param {number} share
 */
function label(kind, words, edge, share) {
  const element = h("span", { class: kind }, words);
  element.style[edge] = `${share * 100}%`;
  return element;
}
