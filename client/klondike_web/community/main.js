/** Which of the community's pages an address means. */

import "../common/preferences.js";
import { showFault } from "./pages/frame.js";

/** @type {Record<string, () => Promise<{open: (id: string) => Promise<void>}>>} */
const PAGES = {
  me: () => import("./pages/account.js"),
  signin: () => import("./pages/sign-in.js"),
  p: () => import("./pages/profile.js"),
  leaders: () => import("./pages/leaders.js"),
  daily: () => import("./pages/daily.js"),
  g: () => import("./pages/ghost.js"),
  admin: () => import("./pages/admin.js"),
};

const [, page, id = ""] = location.pathname.split("/");
// Keys come in the fragment, and another link to this page changes only that.
addEventListener("hashchange", () => location.reload());
// Coming back from a game must not show the standings from before it.
addEventListener("pageshow", (event) => event.persisted && location.reload());
await (await PAGES[page]()).open(id).catch(showFault);
