/** What every community page is made of: the felt with its title, and panels below. */

import { ApiError, explain } from "../../common/api.js";
import { fill, h, setText } from "../../common/dom.js";
import { siteHeader } from "../../common/header.js";
import { icon } from "../../common/icons.js";
import { clock } from "../../common/words.js";
import { explainLockout, lockout } from "../lockout.js";
import { requestButton } from "../parts.js";

/** @import {Child} from "../../common/dom.js" */
/** @import {IconName} from "../../common/icons.js" */
/** @import {Attempt, Page} from "../protocol.js" */

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** @type {[path: string, words: string][]} */
const LINKS = [
  ["/daily", "Daily"],
  ["/leaders", "Leaders"],
  ["/me", "You"],
];

/**
 * @param {object} page
 * @param {string} page.title For the tab, and the heading unless there is another.
 * @param {Child | Child[]} [page.heading]
 * @param {Child[]} [page.intro] Under the heading.
 * @param {Child} [page.aside] Beside the heading.
 * @param {boolean} [page.narrow]
 * @param {(Child | Child[])[]} content
 */
export function showPage({ title, heading = title, intro = [], aside, narrow }, ...content) {
  document.title = `${title} · Klondike Race`;
  const links = LINKS.map(([href, words]) => {
    const current = location.pathname.startsWith(href) && "page";
    return h("a", { class: "button quiet small", href, "aria-current": current }, words);
  });
  const h1 = h("h1", { tabindex: -1 }, heading);
  const again = root.querySelector("h1") !== null;
  root.classList.toggle("narrow", Boolean(narrow));
  fill(
    root,
    h(
      "div",
      { class: "masthead felt" },
      siteHeader(...links),
      h("section", { "aria-label": "About this page" }, h("div", {}, h1, intro), aside),
    ),
    h("main", { class: "sheets" }, ...content),
  );
  if (again) h1.focus();
}

/**
 * A narrow page of one panel.
 * @param {Parameters<typeof showPage>[0]} page
 * @param {Child[]} content
 */
export function showMessage(page, ...content) {
  showPage({ ...page, narrow: true }, h("div", { class: "panel sheet" }, content));
}

/** @type {Record<string, string>} */
const MISSING = {
  unknown_player: "There is no such player",
  unknown_ghost: "There is no such ghost",
  bad_request: "There is nothing here",
  not_found: "There is nothing here",
};

/**
 * In place of a page that could not be loaded.
 * @param {unknown} error
 */
export function showFault(error) {
  const missing = error instanceof ApiError && MISSING[error.code];
  const retry = h(
    "button",
    { class: "button primary", onclick: () => location.reload() },
    "Try again",
  );
  const { title, detail, ways } = lockout(error) ?? {
    title: missing || "That did not work",
    detail: explain(error),
    ways: missing ? [] : [retry],
  };
  const home = h("a", { class: "button", href: "/" }, "Home");
  showMessage({ title }, h("p", {}, detail), h("div", { class: "buttons" }, ways, home));
}

/**
 * A panel with a heading.
 * @param {string} title
 * @param {IconName} sign
 * @param {(Child | Child[])[]} content
 */
export function sheet(title, sign, ...content) {
  const heading = h("h2", {}, icon(sign), title);
  return h("section", { class: "panel sheet", "aria-label": title }, heading, ...content);
}

/**
 * Two columns where there is room, the first the wider.
 * @param {Child[]} wide
 * @param {Child[]} slim
 */
export function columns(wide, slim) {
  return h("div", { class: "columns" }, h("div", {}, wide), h("div", {}, slim));
}

/** @param {Child[]} words */
export function note(...words) {
  return h("p", { class: "note" }, words);
}

/**
 * Large figures, each over its name.
 * @param {[name: string, value: Child][]} entries
 */
export function tally(entries) {
  const parts = entries.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { class: "tally figures" }, parts);
}

/**
 * One line of a list.
 * @param {object} parts
 * @param {Child} [parts.lead] A place, or a sign.
 * @param {Child | Child[]} parts.title
 * @param {Child | Child[]} [parts.detail]
 * @param {Child} [parts.value]
 * @param {Child | Child[]} [parts.tail] Buttons.
 * @param {boolean} [parts.own]
 */
export function row({ lead, title, detail, value, tail, own }) {
  return h(
    "li",
    { class: own ? "own" : null },
    lead,
    h("div", { class: "row-words" }, h("div", {}, title), detail && h("small", {}, detail)),
    value && h("span", { class: "row-value figures" }, value),
    tail,
  );
}

/**
 * @param {HTMLElement[]} items
 * @param {string} whenEmpty
 */
export function rows(items, whenEmpty) {
  return items.length ? h("ol", { class: "rows" }, items) : note(whenEmpty);
}

/** @param {number} place */
export function placeMark(place) {
  return h("span", { class: "mark figures", "data-place": place }, place);
}

/**
 * @param {string} race
 * @param {string} of What it shows, for those who hear the links alone.
 */
export function replayLink(race, of) {
  const names = { "aria-label": `Replay of ${of}`, title: "Replay" };
  return h("a", { class: "button square small", href: `/replay/${race}`, ...names }, icon("play"));
}

/**
 * A winning time, or how far the game got.
 * @param {Pick<Attempt, "status" | "time" | "foundation">} attempt
 */
export function achievement({ status, time, foundation }) {
  return status === "won" ? clock(time ?? 0, 1) : `${foundation} of 52`;
}

/**
 * A list that grows a page at a time.
 * @template Item
 * @param {(query: string) => Promise<Page<Item>>} fetchPage
 * @param {(item: Item, index: number) => HTMLElement} draw
 * @param {string} whenEmpty
 */
export async function pagedRows(fetchPage, draw, whenEmpty) {
  const list = h("ol", { class: "rows", tabindex: -1 });
  const query = new URLSearchParams({ limit: "20" });
  const more = requestButton("Show more", extend, "small");
  async function extend() {
    const { items, next } = await fetchPage(`?${query}`);
    list.append(...items.map((item, index) => draw(item, list.childElementCount + index)));
    if (next) return query.set("after", next);
    if (document.activeElement === more) list.focus({ preventScroll: true });
    more.hidden = true;
  }
  await extend();
  return list.hasChildNodes() || !more.hidden ? [list, more] : [note(whenEmpty)];
}

/**
 * One box and a button, with any refusal beneath them.
 * @param {string} label
 * @param {Record<string, string | boolean>} attributes Of the box.
 * @param {string} words On the button.
 * @param {(text: string) => Promise<unknown>} submit
 */
export function lineForm(label, attributes, words, submit) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = h("input", { "aria-label": label, required: true, ...plain, ...attributes });
  const problem = h("p", { class: "problem", role: "alert" });
  let busy = false;
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    setText(problem, "");
    await submit(input.value.trim()).catch(
      (error) => explainLockout(error) || setText(problem, explain(error)),
    );
    busy = false;
  };
  const box = h("div", { class: "copy-box" }, input, h("button", { class: "button" }, words));
  return h("form", { class: "line-form", onsubmit }, box, problem);
}

/** The key that the address came with, which is then kept out of the browser's history. */
export function takeFragment() {
  const key = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  return key;
}
