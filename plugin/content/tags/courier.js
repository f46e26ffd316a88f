/**
 * Carries rejections between the owner's computers. Zotero syncs no data of a plugin's own, so each
 * computer writes one note in My Library and reads the others'. No note has two writers, and so
 * none can cause a sync conflict.
 */

import { Zotero, logError, timers } from "../host/globals.js";
import { t } from "../host/strings.js";
import { MARKER, news, readNote, writeNote } from "./note.js";
import { sharesRejections } from "./policy.js";

const WRITE_DELAY_MS = 2000;

export class Courier {
  /** @type {unknown} */
  #timer = null;
  #stopped = false;
  /** Resolves once the notes that are here have been read. */
  reading = Promise.resolve();

  /** @param {import("./tagging.js").Tagging} tagging */
  constructor(tagging) {
    this.tagging = tagging;
  }

  start() {
    const { plugin, loaded } = this.tagging;
    plugin.onStop(() => {
      this.#stopped = true;
      timers.clearTimeout(this.#timer);
    });
    const read = () => (this.reading = loaded.then(() => this.#read()).catch(logError));
    plugin.observe(["item"], async (event, _type, ids, extraData) => {
      if (!["add", "modify"].includes(event) || !extraData?.skipAutoSync) return;
      if ((await Zotero.Items.getAsync(ids)).some((item) => item.isNote())) read();
    });
    read();
    // For rejections of the last moments before Zotero quit. A note in the trash stays there.
    this.writeSoon(false);
  }

  /** @param {boolean} create whether to make the note if there is none */
  writeSoon(create = true) {
    if (this.#stopped) return;
    timers.clearTimeout(this.#timer);
    this.#timer = timers.setTimeout(() => this.#write(create).catch(logError), WRITE_DELAY_MS);
  }

  async #notes() {
    const rows = await Zotero.DB.queryAsync(
      "SELECT itemID, note FROM itemNotes JOIN items USING (itemID) WHERE libraryID = ? " +
        "AND parentItemID IS NULL AND itemID NOT IN (SELECT itemID FROM deletedItems) AND note LIKE ?",
      [Zotero.Libraries.userLibraryID, `%${MARKER}%`],
    );
    return /** @type {any[]} */ (rows).flatMap(({ itemID, note }) => {
      const rejections = readNote(note);
      return rejections ? [{ id: /** @type {number} */ (itemID), ...rejections }] : [];
    });
  }

  async #read() {
    const { memory, ledger } = this.tagging;
    const { heard, computer: own } = memory.data;
    for (const { computer, rejected } of await this.#notes()) {
      if (computer === own) continue;
      const fresh = news(heard[computer] ?? {}, rejected);
      if (!fresh.rejected.length && !fresh.takenBack.length) continue;
      heard[computer] = rejected;
      ledger.relay("reject", fresh.rejected);
      ledger.relay("forget", fresh.takenBack);
      this.tagging.changed();
    }
  }

  /** @param {boolean} create */
  async #write(create) {
    await this.tagging.loaded;
    const { data } = this.tagging.memory;
    const own = (await this.#notes()).find(({ computer }) => computer === data.computer);
    if (!sharesRejections()) return;
    if (!own && !(create && Object.values(data.rejected).includes(true))) return;
    const html = writeNote(data, t("tags-note-title"), t("tags-note-explanation"));
    if (own && JSON.stringify(own.rejected) === JSON.stringify(readNote(html)?.rejected)) return;
    const note = own ? await Zotero.Items.getAsync(own.id) : new Zotero.Item("note");
    if (!note) return;
    if (own) await note.loadAllData();
    note.setNote(html);
    await note.saveTx({ skipSelect: true });
  }
}
