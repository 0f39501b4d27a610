import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * The mark and name, which lead home.
 * @param {"/" | null} [href] Null where leaving the page would be a mistake.
 */
export function brand(href = "/") {
  return h(
    "a",
    { class: "brand", href, "aria-label": href && "Klondike Race, home" },
    h("img", { src: "/static/icon.svg", alt: "", width: 30, height: 30 }),
    h("span", {}, "Klondike ", h("b", {}, "Race")),
  );
}

/**
 * The bar at the top of a page.
 * @param {Child[]} controls What goes at its far end.
 */
export function siteHeader(...controls) {
  return h(
    "header",
    { class: "site-header" },
    brand(),
    h("nav", { "aria-label": "Site" }, controls),
  );
}
