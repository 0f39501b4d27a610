/** The replay page: /replay/ID for a race that this server ran, and /replay to open a file. */

import { ApiError, api } from "../../common/api.js";
import { fill, h } from "../../common/dom.js";
import { siteHeader } from "../../common/header.js";
import { isPassing } from "../following.js";
import { control, idInPath, placard } from "../parts.js";
import { BadReplay, jsonIn, parseReplay } from "./file.js";
import { ReplayViewer } from "./viewer.js";

const main = h("main");
const complaint = h("p", { class: "warning banner", role: "alert" });
/** @type {HTMLInputElement} */
const chooser = h("input", {
  type: "file",
  hidden: true,
  onchange: () => openFile(chooser.files?.[0]),
});
const choose = () => chooser.click();
/** @type {ReplayViewer | null} */
let viewer = null;

/** @param {ReplayViewer} next */
function show(next) {
  viewer?.close();
  viewer = next;
  document.title = `${next.title} · Replay · Klondike Race`;
  fill(main, fill(complaint), next.element);
}

/** @param {string} id */
async function openRace(id) {
  try {
    show(new ReplayViewer(await api("GET", `/api/races/${id}/replay`), { hosted: true }));
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof BadReplay)) throw error;
    const code = error instanceof ApiError && error.code;
    const way =
      code === "sealed"
        ? control("eye", "Watch it live", `/watch/${id}`, "gold")
        : code && isPassing({ code })
          ? control("restart", "Try again", () => openRace(id), "gold")
          : control("eye", "See other races", "/watch", "gold");
    fill(
      main,
      complaint,
      placard(
        code === "sealed" ? "This replay is still sealed" : "No replay here",
        error.message,
        way,
      ),
    );
  }
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  try {
    const json = await jsonIn(file);
    const hosted = await isHosted(json);
    show(new ReplayViewer(json, { hosted }));
    history.replaceState(null, "", hosted ? `/replay/${parseReplay(json).race}` : "/replay");
  } catch (error) {
    if (!(error instanceof BadReplay)) throw error;
    fill(complaint, h("span", {}, h("bdi", {}, file.name), ` cannot be opened. ${error.message}`));
  } finally {
    // Otherwise choosing the same file again, once mended, would not count as a change.
    chooser.value = "";
  }
}

/**
 * Whether this server ran the very race that a file holds.
 * @param {unknown} json
 */
async function isHosted(json) {
  const replay = parseReplay(json);
  if (!/^[\w-]+$/.test(replay.race)) return false;
  const ours = await api("GET", `/api/races/${replay.race}/replay`)
    .then(parseReplay)
    .catch(() => null);
  const essence = (/** @type {typeof replay} */ { commitment, deal, players }) =>
    JSON.stringify([commitment, deal, players.map(({ id, moves }) => [id, moves])]);
  return ours !== null && essence(ours) === essence(replay);
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});

document.body.append(
  siteHeader(
    control(null, "Watch", "/watch", "quiet"),
    control(null, "Open a file", choose, "quiet"),
  ),
  main,
  chooser,
);
if (idInPath()) openRace(idInPath());
else {
  const words =
    "Choose a replay that you downloaded, or drop it on this page. The file stays on your device.";
  fill(
    main,
    complaint,
    placard("Open a replay", words, control("search", "Choose a file", choose, "gold")),
  );
}
