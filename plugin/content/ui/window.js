/** The plugin's own windows. */

import { Zotero, contentURL } from "../host/globals.js";
import { statusView } from "./status.js";

/**
 * Open an empty window with Zotero's look and the link's status line. Escape closes it.
 * @param {import("../host/plugin.js").Plugin} plugin
 * @param {{name: string, title: string, width: number, height: number}} options
 *   a window of that name that is already open is emptied and used again
 * @returns {Promise<{window: Window, doc: Document, root: HTMLElement,
 *   onClose: (cleanup: () => void) => void}>}
 */
export async function openWindow(plugin, { name, title, width, height }) {
  const open = plugin.windows.get(name);
  const window = open && !open.closed ? open : create(plugin, name, width, height);
  const doc = await loaded(window);
  window.dispatchEvent(new /** @type {any} */ (window).Event("refscout-close"));
  plugin.decorate(window);
  doc.title = title;
  doc.documentElement?.setAttribute("windowtype", `refscout:${name}`);

  const root = /** @type {HTMLElement} */ (doc.getElementById("refscout-root"));
  Zotero.UIProperties.registerRoot(root); // follows the user's font size and density
  const status = statusView(plugin, doc);
  root.replaceChildren(status.element);
  /** @param {() => void} cleanup */
  const onClose = (cleanup) => window.addEventListener("refscout-close", cleanup, { once: true });
  onClose(status.dispose);
  window.focus();
  return { window, doc, root, onClose };
}

/**
 * @param {import("../host/plugin.js").Plugin} plugin
 * @param {string} name
 * @param {number} width
 * @param {number} height
 */
function create(plugin, name, width, height) {
  const parent = /** @type {any} */ (Zotero.getMainWindow());
  const fitting = Math.min(height, (parent?.screen.availHeight ?? Infinity) - 60);
  const features = `chrome,dialog=no,resizable,centerscreen,width=${width},height=${fitting}`;
  const url = contentURL("ui/window.xhtml");
  const window = /** @type {any} */ (
    Services.ww.openWindow(parent, url, "_blank", features, /** @type {any} */ (null))
  );
  plugin.windows.set(name, window);
  loaded(window).then(() => {
    window.addEventListener("unload", () => {
      window.dispatchEvent(new window.Event("refscout-close"));
      if (plugin.windows.get(name) === window) plugin.windows.delete(name);
    });
    window.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      const accelerator = Zotero.isMac ? event.metaKey : event.ctrlKey;
      // Escape in a text box is too easy a way to lose what was typed.
      const typing = /** @type {Element} */ (event.target).matches(
        "textarea, select, menulist[open], input:read-write",
      );
      if ((event.key === "Escape" && !typing) || (accelerator && event.key === "w")) window.close();
    });
  });
  return /** @type {Window} */ (window);
}

/** @param {Window} window @returns {Promise<Document>} */
function loaded(window) {
  return new Promise((resolve) => {
    const doc = /** @type {Document} */ (window.document);
    if (doc.getElementById("refscout-root") && doc.readyState === "complete") resolve(doc);
    else window.addEventListener("load", () => resolve(/** @type {any} */ (window.document)));
  });
}
