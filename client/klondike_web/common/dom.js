/** Building elements. Strings always become text nodes, so a name can never be markup. */

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {string | number | boolean | null | undefined | ((event: any) => unknown)} Attribute */

/**
 * An element. A function-valued `onclick` is a listener; false and null are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} [attributes]
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(assign(document.createElement(tag), attributes), ...children);
}

/**
 * As `h`, for SVG.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} [attributes]
 * @param {(Child | Child[])[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(assign(element, attributes), ...children);
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuild an element's children only if `state` has changed, so that an update does not swallow a
 * click in progress. Focus returns to the child with the same `data-key`.
 * @param {Element} element
 * @param {unknown} state Everything that `build` depends on.
 * @param {() => Child | (Child | Child[])[]} build
 */
export function redraw(element, state, build) {
  const summary = JSON.stringify([state]);
  if (drawnFrom.get(element) === summary) return;
  drawnFrom.set(element, summary);
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  fill(element, ...[build()].flat());
  const heir = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus();
}

/**
 * Set an element's text, leaving it alone (and screen readers quiet) if it is the same.
 * @param {Element} element
 * @param {string | number} text
 */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * A player's name, isolated from the text around it, and labelled if it is a bot's or a ghost's.
 * @param {{name: string, bot: boolean, level?: string | null}} player
 */
export function playerName({ name, bot, level }) {
  return h(
    "span",
    { class: "player-name" },
    h("bdi", {}, name),
    bot && h("span", { class: "badge" }, level === "ghost" ? "ghost" : "bot"),
  );
}

/**
 * Sentences as bullet points. Any that are empty or false are left out.
 * @param {Child[]} sentences
 */
export function sentenceList(sentences) {
  const items = sentences.filter(Boolean).map((sentence) => h("li", {}, sentence));
  return h("ul", { class: "sentences" }, items);
}

/**
 * Phrases joined by ` · `, set so that a line breaks between them and not within one.
 * @param {string} text
 */
export function phrases(text) {
  return text.split(/(?<=·) /).flatMap((words) => [h("span", { class: "phrase" }, words), " "]);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, Attribute>} attributes
 */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined)
      element.setAttribute(name, String(value));
  }
  return element;
}
