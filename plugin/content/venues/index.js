/** "Suggest Venue" in the item menu. */

import { hasText, paperOf } from "../host/items.js";
import { t } from "../host/strings.js";
import { builders } from "../ui/dom.js";
import { openWindow } from "../ui/window.js";

/** @typedef {import("../host/plugin.js").Plugin} Plugin */

/** @param {Plugin} plugin */
export function start(plugin) {
  plugin.addMenuEntry("main/library/item", {
    id: "venues-menu",
    icon: "icons/venue.svg",
    visible: ({ items }) => items?.length === 1 && hasText(items[0]),
    run: ({ items }) => showVenues(plugin, items[0]),
  });
}

/** @param {Plugin} plugin @param {Zotero.Item} item */
async function showVenues(plugin, item) {
  const options = { name: "venues", title: t("venues-title"), width: 720, height: 640 };
  const { doc, root } = await openWindow(plugin, options);
  const { h, problem } = builders(doc);
  const body = h("div", { class: "refscout-body" });
  root.append(h("header", {}, h("h1", {}, item.getDisplayTitle())), body);
  await plugin.link.whenUsable();
  try {
    const reply = await plugin.link.request("POST", "/venues", { papers: [paperOf(item)] });
    /** @type {{name: string}[]} */
    const venues = reply.results[0].venues;
    const rows = venues.map(({ name }) => h("li", { class: "refscout-venue" }, h("h2", {}, name)));
    body.append(h("ol", {}, rows));
  } catch (error) {
    body.append(problem(error));
  }
}
