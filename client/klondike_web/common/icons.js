import { svg } from "./dom.js";

/** Strokes on a 24-unit square. */
const STROKES = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  undo: "M8.5 4.5L4 9l4.5 4.5M4 9h10.5a5.25 5.25 0 010 10.5H10",
  restart: "M19.5 13a7.5 7.5 0 11-2.2-6.3L20 9.3M20 4v5.3h-5.3",
  flag: "M5.5 21V4M5.5 4.5h13l-3 4.5 3 4.5h-13",
  bulb: "M9.5 21h5M9 17.5c0-3.5-3.2-4-3.2-8.2a6.2 6.2 0 0112.4 0c0 4.2-3.2 4.7-3.2 8.2z",
  sliders:
    "M4 7h8M18 7h2M4 17h2M12 17h8M15 4.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM9 14.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  smile: "M12 3a9 9 0 100 18 9 9 0 000-18zM8.2 14.2a4.5 4.5 0 007.6 0M9 9.5v.5M15 9.5v.5",
  people:
    "M9 4.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7zM2.5 20a6.5 5.5 0 0113 0M16 5a3.4 3.4 0 010 6.2M18 15a5.5 5.5 0 013.5 5",
  bot: "M7.5 8h9a3 3 0 013 3v6a3 3 0 01-3 3h-9a3 3 0 01-3-3v-6a3 3 0 013-3zM12 8V4h2M9 13v2M15 13v2M1.8 13v2M22.2 13v2",
  card: "M7.5 3h9a2 2 0 012 2v14a2 2 0 01-2 2h-9a2 2 0 01-2-2V5a2 2 0 012-2zM12 8.5l2.6 3.5-2.6 3.5L9.4 12z",
  eye: "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12zM12 9.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6z",
  lock: "M6.5 11h11a1 1 0 011 1v7a1 1 0 01-1 1h-11a1 1 0 01-1-1v-7a1 1 0 011-1zM8 11V8a4 4 0 018 0v3",
  copy: "M11 9h7a2 2 0 012 2v7a2 2 0 01-2 2h-7a2 2 0 01-2-2v-7a2 2 0 012-2zM5.5 15A1.5 1.5 0 014 13.5V6a2 2 0 012-2h7.5A1.5 1.5 0 0115 5.5",
  warning: "M12 3.5l9.5 16.5h-19zM12 10v4M12 17v.1",
  crown: "M4.5 18.5L3 7.5l5.2 4L12 5l3.8 6.5 5.2-4-1.5 11z",
  bolt: "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20.5 20.5",
  pencil: "M4.5 19.5l1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
  home: "M4 11l8-7 8 7M6 9.5V20h12V9.5",
  user: "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20.5a7.5 5.5 0 0115 0",
  key: "M8 11a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM11.3 12.2L20 3.5M16.5 7l3 3",
  phone: "M9 3h6a2 2 0 012 2v14a2 2 0 01-2 2H9a2 2 0 01-2-2V5a2 2 0 012-2zM11 17.5h2",
  graph: "M4 4v16h16M8 15l3.5-4.5 3 2.5L20 6.5",
  calendar:
    "M6 5.5h12a2 2 0 012 2V18a2 2 0 01-2 2H6a2 2 0 01-2-2V7.5a2 2 0 012-2zM4 10.5h16M8.5 3.5v4M15.5 3.5v4",
  ghost: "M5 20.5v-10a7 7 0 0114 0v10L15.5 18 12 20.5 8.5 18zM9.5 10v1.5M14.5 10v1.5",
  megaphone: "M4 9.5h4L17 5v14l-9-4.5H4zM8 14.5l1.5 5M20.5 10v4",
  send: "M12 15V4M7.5 8.5L12 4l4.5 4.5M5 13v7h14v-7",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14",
};

/** @typedef {keyof typeof STROKES} IconName */

/**
 * A decorative icon in the colour and size of the text around it.
 * @param {IconName} name
 */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: STROKES[name] }));
}
