/** Follows what happens in Zotero: papers that arrive, and tags that the owner adds or removes. */

import { Zotero } from "../host/globals.js";
import { collectionPath } from "../host/items.js";
import { NEW_MS } from "./arrivals.js";
import { hasManualTag, lacksTag, paperID, tagChanges } from "./entries.js";
import { whereIs } from "./library.js";
import { modeOf, settingOf } from "./policy.js";

/** @typedef {import("./tagging.js").Tagging} Tagging */
/** @typedef {import("./entries.js").ItemTag} ItemTag */

const TEXT_FIELDS = ["title", "abstractNote", "caseName", "nameOfAct", "subject"];

/** @param {Tagging} tagging */
export function watch(tagging) {
  tagging.plugin.observe(["item"], async (event, _type, ids, extraData) => {
    if (event !== "add" && event !== "modify") return;
    await tagging.loaded;
    const bySync = Boolean(extraData?.skipAutoSync);
    const items = (await Zotero.Items.getAsync(ids)).filter(
      (item) => item.isRegularItem() && settingOf(item.libraryID) !== "off",
    );
    const saves = [];
    for (const item of items) {
      const { changed = {}, refscout: ours } = extraData?.[item.id] ?? {};
      if (event === "add") arrived(tagging, item, bySync || item.version > 0);
      else if (!ours) saves.push(edited(tagging, item, changed, bySync));
    }
    if (!items.length) return;
    tagging.memory.saveSoon();
    tagging.autotagger.schedule();
    await Promise.all(saves);
  });
}

/** @param {Tagging} tagging @param {Zotero.Item} item @param {boolean} bySync */
function arrived(tagging, item, bySync) {
  const id = paperID(whereIs(item));
  if (bySync) {
    // A first sync brings a whole library, and little of that is new.
    const added = Number(Zotero.Date.sqlToDate(item.dateAdded, true));
    if (Date.now() - added < NEW_MS) tagging.memory.data.waiting[id] = added;
  } else if (modeOf(item.libraryID) === "apply") {
    tagging.arrivals.add(id);
  }
}

/**
 * Only the save of one item comes here. "Delete Automatic Tags" and "Delete Tag" save none, and so
 * reject nothing. Nor does a removal that comes by sync, which may have been one of those.
 * @param {Tagging} tagging
 * @param {Zotero.Item} item
 * @param {{tags?: ItemTag[], collections?: number[]}} before the old value of what changed
 * @param {boolean} bySync
 */
async function edited(tagging, item, before, bySync) {
  const { arrivals, ledger } = tagging;
  const paper = whereIs(item);
  const text = TEXT_FIELDS.some((name) => name in before);
  // Text that was filled in on another computer is that computer's to tag.
  if (bySync && text) arrivals.drop(paperID(paper));
  else arrivals.changed(paperID(paper), text);

  const left = (before.collections ?? []).filter((id) => !item.inCollection(id));
  const collections = left.flatMap((id) => Zotero.Collections.get(id) || []).map(collectionPath);
  const { removed, claimed } = tagChanges(before.tags ?? item.getTags(), item.getTags());
  // These are the owner's doing now, so no undo of ours may touch them.
  ledger.decide("forget", [
    ...claimed.map((tag) => ({ ...paper, tag })),
    ...collections.map((collection) => ({ ...paper, collection })),
  ]);
  if (bySync || !removed.length) return;

  // Other computers see for themselves when the owner's own tag goes, and "to read" goes often.
  // So only what we had a hand in is put into the note for them.
  const anyManual = hasManualTag(removed);
  const recorded = anyManual ? await tagging.server.added({ paper }).catch(() => null) : [];
  for (const { tag, type } of removed) {
    const ours = recorded?.some((entry) => entry.tag === tag) ?? true;
    if (type && !ours && !(await isOwnersTag(item.libraryID, tag))) continue;
    if (!lacksTag(item.getTags(), tag)) continue; // it is back already
    ledger[type || ours ? "decide" : "relay"]("reject", [{ ...paper, tag }]);
  }
  tagging.changed();
}

/** Publishers' keywords are never suggested. @param {number} libraryID @param {string} name */
function isOwnersTag(libraryID, name) {
  return Zotero.DB.valueQueryAsync(
    "SELECT 1 FROM tags JOIN itemTags USING (tagID) JOIN items USING (itemID) " +
      "WHERE name = ? AND type = 0 AND libraryID = ? LIMIT 1",
    [name, libraryID],
  );
}
