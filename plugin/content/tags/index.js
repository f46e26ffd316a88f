/** Tags for new papers: the sure ones by themselves, the others as suggestions in the item pane. */

import { Zotero } from "../host/globals.js";
import { hasText, paperOf } from "../host/items.js";
import { getPref, setPref } from "../host/prefs.js";
import { t } from "../host/strings.js";
import { builders } from "../ui/dom.js";
import { addSection } from "../ui/section.js";

const AUTOMATIC = 1;
const BATCH = 200;

/** @typedef {import("../host/plugin.js").Plugin} Plugin */
/** @typedef {{name: string, score: number, auto: boolean}} Tag */

/** @param {Plugin} plugin */
export function start(plugin) {
  plugin.addStylesheet("tags/tags.css");
  addSection(plugin, {
    id: "tags",
    icon: "tags",
    shows: (item) => !item.isFeedItem && item.isEditable(),
    dependsOn: (item) => item.getTags(),
    load: (item, doc) => suggestions(plugin, item, doc),
  });

  /** New items, until they have a title. @type {Set<number>} */
  const arrivals = new Set();
  plugin.observe(["item"], async (event, _type, ids) => {
    if (!getPref("tags.apply") || !["add", "modify"].includes(event)) return;
    if (event === "add") {
      for (const item of Zotero.Items.get(ids).filter(isOwnNewPaper)) arrivals.add(item.id);
    }
    const ready = Zotero.Items.get(ids.filter((id) => arrivals.has(id))).filter(hasText);
    for (const item of ready) arrivals.delete(item.id);
    while (ready.length) await applySureTags(plugin, ready.splice(0, BATCH));
  });
}

/** @param {Zotero.Item} item */
function isOwnNewPaper(item) {
  return item.isRegularItem() && item.libraryID === Zotero.Libraries.userLibraryID && !item.synced;
}

/** @param {Plugin} plugin @param {Zotero.Item[]} items */
async function applySureTags(plugin, items) {
  await plugin.link.whenUsable();
  const { results } = await plugin.link.request("POST", "/tags", { papers: items.map(paperOf) });
  for (const [index, item] of items.entries()) {
    /** @type {Tag[]} */
    const tags = results[index].tags;
    // Adding a tag that is already there would turn the owner's manual tag into an automatic one.
    const sure = tags.filter(({ name, auto }) => auto && !item.hasTag(name));
    for (const { name } of sure) item.addTag(name, AUTOMATIC);
    if (sure.length) await item.saveTx({ skipDateModifiedUpdate: true });
  }
}

/** @param {Plugin} plugin @param {Zotero.Item} item @param {Document} doc */
async function suggestions(plugin, item, doc) {
  const { h, button, icon, note } = builders(doc);
  const reply = await plugin.link.request("POST", "/tags", { papers: [paperOf(item)] });
  const chips = reply.results[0].tags.map((/** @type {Tag} */ { name }) => {
    const accept = () => {
      item.addTag(name);
      return item.saveTx({ skipDateModifiedUpdate: true });
    };
    const attributes = { class: "refscout-chip", "aria-label": t("tags-add", { name }) };
    return button([icon("zotero:plus"), name], accept, attributes);
  });
  const nodes = [
    chips.length ? h("div", { class: "refscout-chips" }, chips) : note(t("tags-none")),
  ];
  const onchange = () => setPref("tags.apply", box.checked);
  const box = h("input", { type: "checkbox", checked: getPref("tags.apply"), onchange });
  nodes.push(h("p", {}, h("label", { class: "refscout-check" }, box, t("tags-apply"))));
  return { nodes, provisional: reply.provisional };
}
