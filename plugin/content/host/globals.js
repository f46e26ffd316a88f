/** What a window has as globals, and a module has to import. */

/** @type {typeof globalThis.Zotero} */
export const Zotero = ChromeUtils.importESModule("chrome://zotero/content/zotero.mjs").Zotero;

/** @type {import("../link/link.js").Timers} */
export const timers = ChromeUtils.importESModule("resource://gre/modules/Timer.sys.mjs");

/** @param {number} ms @returns {Promise<void>} */
export function pause(ms) {
  return new Promise((resolve) => timers.setTimeout(resolve, ms));
}

/** @param {string} path a file under content/ */
export function contentURL(path) {
  return new URL(`../${path}`, import.meta.url).href;
}

/** Record a fault of ours in Zotero's error console. @param {unknown} error */
export function logError(error) {
  Zotero.logError(/** @type {Error} */ (error));
}
