/** Gives new papers their sure tags, some time after Zotero has saved them. */

import { Zotero, logError, timers } from "../host/globals.js";
import { field, hasText } from "../host/items.js";
import { t } from "../host/strings.js";
import { chunks, hasManualTag, paperAt, paperID } from "./entries.js";
import { itemAt } from "./library.js";
import { modeOf } from "./policy.js";
import { skippingRefused } from "./server.js";

const PAPERS_PER_REQUEST = 50;
const RETRY_MS = 5000;
const RETRY_AFTER_FAULT_MS = 120_000;
/** For this long a paper waits to be read by the server, which may leave a damaged one out. */
const READING_MS = 60_000;
/** For fewer papers, the item pane says enough. */
const PAPERS_WORTH_A_NOTICE = 5;
const NOTICE_MS = 8000;

/** @typedef {import("./arrivals.js").Arrival} Arrival */

export class Autotagger {
  /** @type {unknown} */
  #timer = null;
  #busy = false;
  #stopped = false;
  /** An import is one batch, even if it saves paper by paper or has to wait for the server. */
  #batch = newBatch();

  /** @param {import("./tagging.js").Tagging} tagging */
  constructor(tagging) {
    this.tagging = tagging;
  }

  stop() {
    this.#stopped = true;
    timers.clearTimeout(this.#timer);
  }

  /** After an undo, what is left of an import is not tagged. @param {unknown} [id] a batch's */
  abandon(id = this.#batch.id) {
    if (id !== this.#batch.id) return;
    for (const [paper] of this.tagging.arrivals.due()) this.tagging.arrivals.drop(paper);
    this.#batch = newBatch();
  }

  /** @param {number} atLeast milliseconds */
  schedule(atLeast = 0) {
    if (this.#busy || this.#stopped) return;
    timers.clearTimeout(this.#timer);
    const wait = this.tagging.arrivals.wait();
    if (wait === null) this.#finishBatch();
    else this.#timer = timers.setTimeout(() => this.#run(), Math.max(wait, atLeast));
  }

  async #run() {
    const { arrivals, memory, plugin } = this.tagging;
    let pause = RETRY_MS;
    this.#busy = true;
    try {
      const due = arrivals.due();
      if (plugin.link.state.name === "ready" && (await this.#tagAll(due))) {
        if (this.#batch.tags) this.tagging.changed();
        if (due.length && !arrivals.follows(due)) this.#finishBatch();
        pause = 0;
      }
    } catch (error) {
      if (!(/** @type {any} */ (error).passing || this.#stopped)) {
        logError(error);
        pause = RETRY_AFTER_FAULT_MS;
      }
    }
    this.#busy = false;
    if (!this.#stopped) memory.saveSoon();
    this.schedule(pause);
  }

  /** @param {[string, Arrival][]} due @returns {Promise<boolean>} false if some have to wait */
  async #tagAll(due) {
    if (await this.#awaitsReading(due)) return false;
    let going = true;
    for (const chunk of chunks(due, PAPERS_PER_REQUEST)) {
      await skippingRefused(
        chunk,
        async (some) => (going &&= !this.#stopped && (await this.#tag(some))),
        ([id], error) => {
          this.tagging.arrivals.drop(id);
          logError(error);
        },
      );
    }
    return going;
  }

  /**
   * A paper that has one of the owner's subject tags gets no sure ones. A tag that came with these
   * papers is known as such only once the server has read them, as it has if it knows the last.
   * @param {[string, Arrival][]} due
   */
  async #awaitsReading(due) {
    for (const [id, arrival] of due.toReversed()) {
      const item = await itemAt(paperAt(id));
      if (!item || item.deleted || !hasText(item) || !hasManualTag(item.getTags())) continue;
      const patient = Date.now() - Number(arrival.due) < READING_MS;
      return patient && !(await this.tagging.server.hasRead(item.key));
    }
    return false;
  }

  /** @param {[string, Arrival][]} due */
  async #tag(due) {
    const { arrivals, ledger } = this.tagging;
    const papers = [];
    for (const [id, arrival] of due) {
      const item = await itemAt(paperAt(id));
      if (!arrivals.unchanged(id, arrival)) continue;
      if (!item || item.deleted || modeOf(item.libraryID) !== "apply") arrivals.drop(id);
      else if (isBeingEdited(item)) arrivals.changed(id, true);
      else if (!hasText(item)) arrivals.lookedAt(id, arrival, false);
      else papers.push({ id, arrival, item });
    }
    if (!papers.length) return true;

    const items = papers.map(({ item }) => item);
    const { results, provisional } = await this.tagging.suggest("tags", items);
    if (provisional) return false;
    const sure = papers.flatMap(({ id, arrival }, index) =>
      arrivals.unchanged(id, arrival) ? results[index].filter(({ auto }) => auto) : [],
    );
    const batch = this.#batch;
    const entries = sure.map(({ entry }) => entry);
    const { id, added } = await ledger.add(entries, { unasked: true, batch: batch.id });
    batch.id = id;
    batch.tags += added.length;
    batch.papers += new Set(added.map(paperID)).size;
    for (const { id, arrival, item } of papers) {
      arrivals.lookedAt(id, arrival, Boolean(field(item, "abstractNote")));
    }
    return true;
  }

  #finishBatch() {
    const { tags, papers } = this.#batch;
    this.#batch = newBatch();
    if (papers < PAPERS_WORTH_A_NOTICE || !Zotero.getMainWindow()) return;
    const notice = new Zotero.ProgressWindow();
    notice.changeHeadline(t("tags-added-tags", { count: tags, papers }));
    notice.addDescription(t("tags-notice-undo"));
    notice.show();
    notice.startCloseTimer(NOTICE_MS);
  }
}

function newBatch() {
  return {
    id: /** @type {import("./server.js").BatchID | undefined} */ (undefined),
    tags: 0,
    papers: 0,
  };
}

/** A save redraws the item pane, under the hands of whoever types there. @param {Zotero.Item} item */
function isBeingEdited(item) {
  const typingIn = (/** @type {Window} */ { document }) => {
    const box = document.hasFocus() && document.activeElement?.closest("input, textarea");
    return box && /** @type {any} */ (box.closest("item-details"))?.item === item;
  };
  return item.hasChanged() || Zotero.getMainWindows().some(typingIn);
}
