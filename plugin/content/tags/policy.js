/** What the owner has allowed, library by library. */

import { Zotero } from "../host/globals.js";
import { libraryName } from "../host/items.js";
import { getPref, setPref } from "../host/prefs.js";

/** @typedef {"apply" | "suggest" | "off"} Mode */

/** The owner's answer to the first-run question, if there is one. @returns {Mode | undefined} */
export function choice() {
  const mode = getPref("tags.mode");
  return mode === "apply" || mode === "suggest" ? mode : undefined;
}

/** Feeds and read-only groups are never written. @param {number} libraryID */
export function isWritable(libraryID) {
  const library = Zotero.Libraries.get(libraryID);
  return Boolean(library && library.editable && library.libraryType !== "feed");
}

/** @param {number} libraryID @returns {Mode} what is set, whether or not the first run is over */
export function settingOf(libraryID) {
  if (!isWritable(libraryID)) return "off";
  if (libraryID === Zotero.Libraries.userLibraryID) return choice() ?? "suggest";
  const mode = getPref(`tags.${libraryName(libraryID)}`);
  return mode === "apply" || mode === "suggest" ? mode : "off";
}

/** @param {number} libraryID @returns {Mode} what may be done now */
export function modeOf(libraryID) {
  return choice() ? settingOf(libraryID) : "off";
}

/** @param {number} libraryID @param {Mode} mode */
export function setMode(libraryID, mode) {
  const personal = libraryID === Zotero.Libraries.userLibraryID;
  setPref(personal ? "tags.mode" : `tags.${libraryName(libraryID)}`, mode);
}

/** Whether this Zotero has ever synced. */
export function syncs() {
  return Boolean(Zotero.Users.getCurrentUserID());
}

/** Whether rejections go into a note, for the owner's other computers. */
export function sharesRejections() {
  return Boolean(choice() && syncs() && getPref("tags.shareRejections"));
}

/** @param {import("../host/plugin.js").Plugin} plugin @param {() => void} listener */
export function onPolicyChange(plugin, listener) {
  const [branch, observer] = ["extensions.refscout.tags.", { observe: listener }];
  Services.prefs.addObserver(branch, observer);
  const stop = () => Services.prefs.removeObserver(branch, observer);
  plugin.onStop(stop);
  return stop;
}
