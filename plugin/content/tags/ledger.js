/**
 * Keeps the server's record and Zotero's library in step, whatever fails in between. An entry is
 * recorded before it is written, and removed before its record is closed. So the record can hold
 * too much, which does no harm, and never too little.
 */

import { entryOf, idOf } from "./entries.js";

/** @typedef {import("./entries.js").Entry} Entry */
/** @typedef {import("./entries.js").Added} Added */
/** @typedef {import("./server.js").BatchID} BatchID */
/** @typedef {"accept" | "reject" | "forget"} Verdict */

/**
 * @typedef {object} Removal
 * @property {number} removed
 * @property {number} stuck still there: in a library that has turned read-only, say
 */

/** @type {Verdict[]} */
const VERDICTS = ["accept", "reject", "forget"];

export class Ledger {
  /** Called when the owner has rejected something on this computer, or taken that back. */
  onRejections = () => {};
  /** @type {Promise<unknown>} */
  #writing = Promise.resolve();
  /** @type {Promise<unknown>} */
  #sending = Promise.resolve();

  /**
   * @param {import("./server.js").TagServer} server
   * @param {import("./library.js").Library} library
   * @param {import("./memory.js").Memory} memory
   */
  constructor(server, library, memory) {
    this.server = server;
    this.library = library;
    this.memory = memory;
  }

  /** The owner's word, which is kept until the server has it. @param {Verdict} verdict @param {Entry[]} entries */
  decide(verdict, entries) {
    const { rejected } = this.memory.data;
    const stands = verdict === "reject";
    const changed = entries.map(idOf).filter((id) => (rejected[id] ?? false) !== stands);
    for (const id of changed) {
      delete rejected[id]; // the newest go last
      rejected[id] = stands;
    }
    this.relay(verdict, entries);
    if (changed.length) this.onRejections();
  }

  /** As `decide`, for what was not decided here. @param {Verdict} verdict @param {Entry[]} entries */
  relay(verdict, entries) {
    if (!entries.length) return;
    for (const entry of entries) this.memory.data.outbox[idOf(entry)] = verdict;
    this.memory.saveSoon();
    this.flush().catch(() => {}); // whoever next asks for suggestions tries again, and hears why
  }

  /** Resolves once the server has heard every verdict so far. */
  flush() {
    const send = async () => {
      const { outbox } = this.memory.data;
      for (const verdict of VERDICTS) {
        const ids = Object.keys(outbox).filter((id) => outbox[id] === verdict);
        if (!ids.length) continue;
        await this.server.decide(verdict, ids.map(entryOf));
        for (const id of ids) if (outbox[id] === verdict) delete outbox[id];
        this.memory.saveSoon();
      }
    };
    return (this.#sending = this.#sending.then(send, send));
  }

  /** Put the record right after a crash, and bring the server up to date. */
  catchUp() {
    return this.#inTurn(async () => {});
  }

  /**
   * Add entries as one batch, or as more of one.
   * @param {Entry[]} entries @param {{unasked: boolean, batch?: BatchID}} options
   * @returns {Promise<{id: BatchID | undefined, added: Entry[]}>}
   */
  add(entries, { unasked, batch }) {
    return this.#inTurn(async () => {
      const { data } = this.memory;
      const lacking = await this.library.lacking(entries);
      const wanted = lacking.filter((entry) => !(unasked && this.#isRejected(idOf(entry))));
      if (!wanted.length) return { id: batch, added: [] };
      data.unsettled = wanted.map(idOf);
      await this.memory.save();
      const id = await this.server.record(wanted, { unasked, batch });
      const added = await this.library.add(wanted, unasked);
      // The owner may have added some in the meantime, and those are not ours to undo.
      const written = new Set(added.map(idOf));
      await this.#settle(wanted.filter((entry) => !written.has(idOf(entry))));
      return { id, added };
    });
  }

  /** Take one suggestion, or make an automatic tag of ours the owner's. @param {Entry} entry */
  accept(entry) {
    return this.#inTurn(async () => {
      const [lacking] = await this.library.lacking([entry]);
      const done = await (lacking
        ? this.library.add([entry], false)
        : this.library.confirm([entry]));
      this.decide("accept", done);
    });
  }

  /** Take an automatic tag of ours off its paper for good. @param {Added} entry */
  async withdraw(entry) {
    this.decide("reject", [entry]);
    await this.library.remove([entry]);
  }

  /** @param {BatchID} batch @returns {Promise<Removal>} */
  undo(batch) {
    return this.#inTurn(async () => {
      const removal = await this.#remove(await this.server.added({ batch }));
      if (!removal.stuck) await this.server.undo(batch);
      return removal;
    });
  }

  /** @param {boolean} acceptedToo @returns {Promise<Removal>} */
  removeAllTags(acceptedToo) {
    return this.#inTurn(async () => {
      const all = await this.server.added({});
      const tags = all.filter(({ tag, automatic }) => tag && (automatic || acceptedToo));
      const removal = await this.#remove(tags);
      const left = new Set((await this.library.held(all)).map(({ batch }) => batch));
      for (const batch of new Set(tags.map((entry) => entry.batch))) {
        if (batch !== undefined && !left.has(batch)) await this.server.undo(batch);
      }
      return removal;
    });
  }

  /** What we added that is still as we left it. @param {import("./server.js").Scope} scope */
  async standing(scope) {
    await this.flush();
    return this.library.held(await this.server.added(scope));
  }

  /** @param {Added[]} entries */
  async #remove(entries) {
    const removed = await this.library.remove(entries);
    return { removed: removed.length, stuck: (await this.library.held(entries)).length };
  }

  /** @param {string} id */
  #isRejected(id) {
    const { rejected, heard } = this.memory.data;
    return [rejected, ...Object.values(heard)].some((computer) => computer[id]);
  }

  /** @param {Entry[]} unwritten */
  async #settle(unwritten) {
    this.memory.data.unsettled = [];
    this.relay(
      "forget",
      unwritten.filter((entry) => !this.#isRejected(idOf(entry))),
    );
    await this.memory.save();
  }

  /** One write at a time, each on a true record. @template T @param {() => Promise<T>} work */
  #inTurn(work) {
    const run = async () => {
      const unsettled = this.memory.data.unsettled.map(entryOf);
      if (unsettled.length) await this.#settle(await this.library.lacking(unsettled));
      await this.flush();
      return work();
    };
    const result = this.#writing.then(run, run);
    this.#writing = result;
    return result;
  }
}
