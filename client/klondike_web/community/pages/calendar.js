/** A month of daily deals, showing how the player's attempts ended. */

import { h, redraw } from "../../common/dom.js";
import { icon } from "../../common/icons.js";
import { dayInWords, daysAfter } from "./days.js";

/** @import {Daily} from "../protocol.js" */

const WEEKDAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];

/**
 * @param {Daily} daily
 * @param {string} today
 */
export function calendar(daily, today) {
  const element = h("div", { class: "calendar" });
  /** @param {string} within Any day of the month. */
  function show(within) {
    const first = `${within.slice(0, 8)}01`;
    const days = Array.from({ length: 31 }, (_, count) => daysAfter(first, count)).filter((day) =>
      day.startsWith(first.slice(0, 8)),
    );
    const blanks = Array.from({ length: (new Date(first).getUTCDay() + 6) % 7 }, () => h("span"));
    /** @type {(label: string, sign: "back" | "forward", day: string) => HTMLElement} */
    const turn = (label, sign, day) =>
      h(
        "button",
        {
          class: "button quiet square small",
          "aria-label": label,
          "data-key": sign,
          disabled: day > today,
          onclick: () => show(day),
        },
        icon(sign),
      );
    redraw(element, first, () => [
      h(
        "header",
        {},
        turn("The month before", "back", daysAfter(first, -1)),
        h("h3", { "aria-live": "polite" }, dayInWords(first, { month: "long", year: "numeric" })),
        turn("The month after", "forward", daysAfter(first, days.length)),
      ),
      h(
        "div",
        { class: "days figures" },
        WEEKDAYS.map((name) => h("small", { "aria-hidden": "true" }, name)),
        blanks,
        days.map((day) => square(daily, day, today)),
      ),
      h(
        "p",
        { class: "legend", "aria-hidden": "true" },
        h("small", {}, h("i", { class: "won" }), "Won"),
        h("small", {}, h("i", { class: "played" }), "Played"),
      ),
    ]);
  }
  show(daily.day);
  return element;
}

/**
 * @param {Daily} daily
 * @param {string} day
 * @param {string} today
 */
function square(daily, day, today) {
  const number = Number(day.slice(8));
  if (day > today) return h("span", {}, number);
  const status = daily.calendar[day];
  const outcome = status && (status === "won" ? "won" : "played");
  const attributes = {
    class: outcome,
    href: day === today ? "/daily" : `/daily/${day}`,
    "aria-label": `${dayInWords(day)}: ${outcome ?? "not played"}`,
    "aria-current": day === daily.day && "date",
  };
  return h("a", attributes, number);
}
