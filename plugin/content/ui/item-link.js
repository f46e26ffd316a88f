/** A library paper's title, as a link to its item. */

import { itemOf, showItem } from "../host/items.js";

/**
 * @param {import("./dom.js").Builders} ui
 * @param {{key: string, library: string, title: string}} paper
 */
export function itemLink({ button }, paper) {
  const go = async () => {
    const item = await itemOf(paper);
    if (item) await showItem(item);
  };
  return button(paper.title, go, { class: "refscout-link", role: "link", title: paper.title });
}
