/* exported PAPERS, tagsOf, ours, setMode, newPaper, tagged, caughtUp, bySync, addGroup,
   addCollection, pane, reviewOf, undoLatest, stamps, offered */
/* global addItem, click, loadedSection, menuEntry, named, pluginWindow, texts, until, ZoteroPane */

// In scope in the scripts of the tests of tags.

/** Invented, and each plainly about one subject of the sample library. */
const PAPERS = {
  vision: {
    title: "Deep convolutional neural networks for image classification",
    abstractNote:
      "We train a very deep convolutional neural network with residual layers for image " +
      "recognition on ImageNet, and lower the error of earlier networks.",
  },
  language: {
    title: "A transformer language model for machine translation",
    abstractNote: "A deep neural network with attention is pre-trained on text, and translates.",
  },
  genome: {
    title: "Aligning short sequencing reads to the human genome",
    abstractNote: "A fast aligner for DNA sequence reads finds variants in the genome.",
  },
};

const tagsOf = (item) => item.getTags().map(({ tag, type }) => (type ? `(${tag})` : tag));
const ours = (item) => item.getTags().filter(({ type }) => type);
const setMode = (mode) => Zotero.Prefs.set("extensions.refscout.tags.mode", mode, true);

/** With a DOI of its own, or it would be taken for a copy of an earlier one. */
function newPaper(fields = {}, libraryID = undefined) {
  const DOI = `10.5555/${Zotero.Utilities.randomString()}`;
  const paper = { ...PAPERS.vision, DOI, dateModified: "2020-01-02T03:04:05Z", ...fields };
  return addItem(paper, libraryID);
}

const tagged = (item) => until(() => item.hasTag("deep learning") && tagsOf(item));

/** Papers are looked at in order: once one more has its tags, all before it had their turn. */
async function caughtUp() {
  const last = await newPaper();
  await tagged(last);
  await last.eraseTx();
}

/** There is no sync server here, so Zotero's own code is handed what one would send. */
async function bySync(data, libraryID = Zotero.Libraries.userLibraryID) {
  const key = data.key ?? Zotero.DataObjectUtilities.generateKey();
  const old = Zotero.Items.getByLibraryAndKey(libraryID, key);
  if (old) await old.updateSynced(true);
  const version = (old ? old.version : 0) + 1;
  const now = new Date().toISOString().replace(/\.\d+/, "");
  const item = { itemType: "journalArticle", dateAdded: now, dateModified: now, ...data };
  const json = { key, version, data: { ...item, key, version } };
  await Zotero.Sync.Data.Local.processObjectsFromJSON("item", libraryID, [json], {
    stopOnError: true,
  });
  return Zotero.Items.getByLibraryAndKeyAsync(libraryID, key);
}

async function addGroup(id, editable) {
  const group = new Zotero.Group();
  Object.assign(group, { id, name: `Lab <b>${id}</b>`, description: "", version: 1 });
  Object.assign(group, { editable, filesEditable: false });
  await group.saveTx();
  return group;
}

/** A collection that holds the papers with a tag. */
async function addCollection(name, tag, parentID = undefined) {
  const collection = new Zotero.Collection({ name, parentID });
  await collection.saveTx();
  const all = await Zotero.Items.getAll(Zotero.Libraries.userLibraryID, true);
  const ids = all.filter((item) => item.hasTag(tag)).map(({ id }) => id);
  await Zotero.DB.executeTransaction(() => collection.addItems(ids));
  return collection;
}

/** The section for an item, once it has a control with this name. */
async function pane(item, name) {
  const content = await loadedSection("tags", item);
  if (name) await until(() => named(content, name));
  return content;
}

/** The review list for some items, once it is complete. */
async function reviewOf(items, kind = "tags") {
  Zotero.Refscout.windows.get("tags-review")?.close();
  await until(() => !Zotero.Refscout.windows.get("tags-review"));
  await ZoteroPane.selectItems(items.map(({ id }) => id));
  await menuEntry("item", `tags-item-menu-${kind}`);
  return pluginWindow("tags-review", "[data-loaded]");
}

async function undoLatest() {
  await menuEntry("tools", "tags-history-menu");
  const root = await pluginWindow("tags-history", ".refscout-batches");
  await click(root, "Undo");
  return texts(root, "footer [role=status]")[0];
}

/** Date Modified of every item, from the database. */
async function stamps() {
  const rows = await Zotero.DB.queryAsync("SELECT key, dateModified FROM items ORDER BY itemID");
  return Object.fromEntries(rows.map((row) => [row.key, row.dateModified]));
}

/** For each item, whether a review list offers it "deep learning". */
async function offered(items) {
  const answers = [];
  for (const item of items) {
    answers.push(texts(await reviewOf([item]), ".refscout-tag-name").includes("deep learning"));
  }
  return answers;
}
