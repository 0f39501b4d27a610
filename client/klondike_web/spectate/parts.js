/** Small pieces that the spectator pages share. */

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @import {Child} from "../common/dom.js" */
/** @import {IconName} from "../common/icons.js" */

/**
 * Give an element a runner's colour, as `--runner`.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {{colour: string}} runner
 */
export function tinted(element, { colour }) {
  element.style.setProperty("--runner", colour);
  return element;
}

/** @param {{colour: string}} runner */
export function dot(runner) {
  return tinted(h("span", { class: "dot" }), runner);
}

/**
 * A small button, or a link that looks like one.
 * @param {IconName | null} sign
 * @param {string} words
 * @param {string | ((event: Event) => unknown)} action An address, or what to do on a click.
 * @param {string} [look] More classes.
 */
export function control(sign, words, action, look = "") {
  const [attributes, inside] = [
    { class: `button small ${look}`, "data-key": words },
    [sign && icon(sign), words],
  ];
  return typeof action === "string"
    ? h("a", { ...attributes, href: action }, inside)
    : h("button", { ...attributes, type: "button", onclick: action }, inside);
}

/**
 * What a page shows in place of a race.
 * @param {string} title
 * @param {string} words
 * @param {Child[]} ways What the visitor can do instead.
 */
export function placard(title, words, ...ways) {
  return h(
    "section",
    { class: "placard felt" },
    h("h1", {}, title),
    h("p", { role: "status" }, words),
    h("div", { class: "controls" }, ways),
  );
}

/** The race id or series code in the page's path, as the server spells it; empty if there is none. */
export function idInPath() {
  return (location.pathname.split("/")[2] ?? "").toLowerCase();
}

/**
 * A function that has `draw` called before the next frame, once however often it is asked.
 * @param {() => void} draw
 */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

/** @param {string} id */
export function tournamentLink(id) {
  return control("crown", "Tournament", `/t/${id}`);
}
