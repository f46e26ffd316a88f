/** Suggest Venue: in the item menu for a paper, and in the Tools menu for a pasted draft. */

import { hasText } from "../host/items.js";
import { showVenues } from "./window.js";

/** @param {import("../host/plugin.js").Plugin} plugin */
export function start(plugin) {
  plugin.addStylesheet("venues/venues.css");
  plugin.addMenuEntry("main/library/item", {
    id: "venues-menu",
    icon: "icons/venue.svg",
    visible: ({ items }) => items?.length === 1 && hasText(items[0]),
    run: ({ items }) => showVenues(plugin, items[0]),
  });
  plugin.addMenuEntry("main/menubar/tools", {
    id: "venues-draft-menu",
    run: () => showVenues(plugin),
  });
}
