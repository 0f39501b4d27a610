/** A rating, race by race. */

import { h, svg } from "../../common/dom.js";
import { dateInWords } from "./days.js";

/** @import {RatingPoint} from "../protocol.js" */

/** The scale's ends are multiples of this, so that a small change is not drawn as a cliff. */
const STEP = 50;

/** @param {RatingPoint[]} points Oldest first; at least two. */
export function ratingGraph(points) {
  const ratings = points.map((point) => point.rating);
  const [first, last] = [points[0], points[points.length - 1]];
  const [lowest, highest] = [Math.min(...ratings), Math.max(...ratings)];
  const bottom = Math.ceil(lowest / STEP - 1) * STEP;
  const top = Math.floor(highest / STEP + 1) * STEP;
  const line = ratings
    .map(
      (rating, at, all) =>
        `${(100 * at) / (all.length - 1)},${(100 * (top - rating)) / (top - bottom)}`,
    )
    .join(" ");
  const summary = `From ${first.rating} to ${last.rating}; lowest ${lowest}, highest ${highest}`;
  const labels = (/** @type {string} */ look, /** @type {(string | number)[]} */ ...values) =>
    h(
      "div",
      { class: look },
      values.map((value) => h("small", {}, value)),
    );
  return h(
    "figure",
    { class: "rating-graph figures", role: "img", "aria-label": summary },
    labels("scale", top, (top + bottom) / 2, bottom),
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("polygon", { points: `0,100 ${line} 100,100` }),
      svg("path", { d: "M0 0H100M0 50H100M0 100H100" }),
      svg("polyline", { points: line }),
    ),
    labels("dates", dateInWords(first.date), dateInWords(last.date)),
  );
}
