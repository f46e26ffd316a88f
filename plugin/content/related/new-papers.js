/** Papers from the feed that are like the selected one. */

import { paperActions } from "../feed/actions.js";
import { webLink } from "../feed/metadata.js";
import { emptyReason, showFeed } from "../feed/window.js";
import { Zotero, logError, pause } from "../host/globals.js";
import { t } from "../host/strings.js";
import { replaceKeepingFocus } from "../ui/dom.js";
import { byline, dotted } from "../ui/format.js";
import { paperRow } from "./row.js";

const LENGTH = 4;
const RETRY_MS = 3000;

/**
 * A block that fills itself, so that a slow feed holds up nothing. Once another item is selected
 * it is no longer in the pane, and a late reply shows nowhere.
 * @param {import("../host/plugin.js").Plugin} plugin
 * @param {import("../ui/dom.js").Builders} ui
 * @param {import("../host/items.js").Paper} paper
 */
export function newPapers(plugin, ui, paper) {
  const { h, button, note, notLoaded } = ui;
  const block = h("div", { class: "refscout-new" });

  /** @param {import("../feed/metadata.js").NewPaper} entry */
  function entryRow(entry) {
    const url = webLink(entry);
    const open = () => url && Zotero.launchURL(url);
    const row = paperRow(ui, entry.title, [dotted(byline(entry), entry.venue)], open);
    const { buttons, outcome } = paperActions(plugin.link, ui, row, entry);
    row.append(buttons, outcome);
    return row;
  }

  /** @returns {Promise<{nodes: Node[], settled: boolean}>} */
  async function load() {
    try {
      const { entries, empty } = await plugin.link.request("POST", "/feed", { paper, n: LENGTH });
      const tab = empty?.cause === "no_sources" ? "sources" : "papers";
      const label = t(tab === "sources" ? "feed-choose-sources-window" : "related-open-feed");
      const nodes = [
        empty ? note(emptyReason(empty.cause)) : h("ul", {}, entries.map(entryRow)),
        button(label, () => showFeed(plugin, { tab }), { class: "refscout-link refscout-aside" }),
      ];
      return { nodes, settled: empty?.cause !== "refreshing" };
    } catch (/** @type {any} */ error) {
      return { nodes: [notLoaded(error)], settled: !error.passing };
    }
  }

  async function fill() {
    do {
      const { nodes, settled } = await load();
      replaceKeepingFocus(block, [h("h3", {}, t("related-new")), ...nodes]);
      if (settled) return;
      await pause(RETRY_MS);
    } while (block.isConnected);
  }

  fill().catch(logError);
  return block;
}
