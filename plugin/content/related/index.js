/** The item pane's section of related papers. */

import { itemOf, paperOf, showItem } from "../host/items.js";
import { t } from "../host/strings.js";
import { builders } from "../ui/dom.js";
import { byline } from "../ui/format.js";
import { addSection } from "../ui/section.js";

/** @param {import("../host/plugin.js").Plugin} plugin */
export function start(plugin) {
  plugin.addStylesheet("related/related.css");
  addSection(plugin, {
    id: "related",
    icon: "compass",
    async load(item, doc) {
      const { h, button, note } = builders(doc);
      const reply = await plugin.link.request("POST", "/related", {
        papers: [paperOf(item)],
        n: 8,
      });
      const rows = [];
      for (const match of reply.results[0].related) {
        const other = await itemOf(match);
        if (!other || other === item) continue;
        const label = [
          h("span", { class: "refscout-title" }, match.title),
          h("span", { class: "refscout-note" }, byline(match)),
        ];
        const open = button(label, () => showItem(other), { class: "refscout-open" });
        rows.push(h("li", { class: "refscout-paper", "data-key": other.key }, open));
      }
      const nodes = [rows.length ? h("ul", {}, rows) : note(t("related-none"))];
      return { nodes, provisional: reply.provisional };
    },
  });
}
