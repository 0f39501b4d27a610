/** Going between the home page and a race without loading the page again. */

/**
 * @param {string} path
 * @param {{ready?: boolean, replace?: boolean}} [intent] `ready` skips the lobby, and `replace`
 *   keeps Back from returning here.
 */
export function go(path, { replace, ...intent } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", path);
  dispatchEvent(new PopStateEvent("popstate", { state: intent }));
}

/**
 * The code that all the races on one link share.
 * @param {string} race
 */
export function codeOf(race) {
  return race.split("-")[0];
}

/**
 * The lasting link of a race, on the address that this page was opened at.
 * @param {string} race
 */
export function pathOf(race) {
  return `/r/${codeOf(race)}`;
}

/** Follow this page's own links in place. */
export function followLinks() {
  document.addEventListener("click", (event) => {
    const path = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
    if (!path || !plain || !/^\/(r\/.*|\?quick=.*)?$/.test(path)) return;
    event.preventDefault();
    go(path);
  });
}
