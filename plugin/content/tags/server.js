/** The server's routes for tags, in the plugin's terms. */

import { chunks } from "./entries.js";

const ENTRIES_PER_REQUEST = 1000;
const REFUSALS = [400, 404, 413, 422];
const KEY_LENGTH = 8;
const KINDS = { tags: "tag", collections: "collection" };
const LENGTHS = { tags: 5, collections: 3 };
const EXAMPLES = 7;

/** @typedef {"tags" | "collections"} Kind */
/** @typedef {string} BatchID */
/** @typedef {import("./entries.js").Entry} Entry */
/** @typedef {import("./entries.js").Added & {batch?: BatchID}} Recorded */
/** @typedef {{batch?: BatchID, paper?: {library: string, key: string}}} Scope empty: everything */
/** @typedef {{id: BatchID, time: Date, undone: boolean}} Batch */

/**
 * @typedef {object} Suggestion
 * @property {Entry} entry
 * @property {number} score
 * @property {boolean} auto sure enough to apply unasked
 * @property {boolean} isNew not in the owner's vocabulary
 * @property {string[]} because titles
 */

/**
 * How suggestions did on the owner's papers, each with its labels hidden.
 * @typedef {object} Trial
 * @property {number} labelled
 * @property {number | null} first_right
 * @property {number | null} precision
 * @property {number} covered
 * @property {Example[]} examples
 */

/**
 * @typedef {object} Example
 * @property {string} title
 * @property {string[]} has
 * @property {{name: string, score: number, auto: boolean}[]} tags
 * @property {boolean[]} right
 */

export class TagServer {
  /** @param {Pick<import("../link/link.js").Link, "request">} link */
  constructor(link) {
    this.link = link;
  }

  /**
   * @param {Kind} kind @param {import("../host/items.js").Paper[]} papers
   * @returns {Promise<{results: Suggestion[][], provisional: boolean}>}
   */
  async suggest(kind, papers) {
    const request = { papers, kind: KINDS[kind], n: LENGTHS[kind] };
    const { results, provisional } = await this.link.request("POST", "/tags", request);
    const suggestions = papers.map(({ library, key }, index) =>
      results[index].tags.map((/** @type {any} */ tag) => ({
        entry: {
          library,
          key,
          ...(kind === "tags" ? { tag: tag.name } : { collection: tag.path }),
        },
        score: tag.score,
        auto: tag.auto && !provisional,
        isNew: tag.new,
        because: tag.because.map((/** @type {{title: string}} */ { title }) => title),
      })),
    );
    return { results: suggestions, provisional };
  }

  /** Whether the server's copy of the library has a paper yet. @param {string} key */
  async hasRead(key) {
    try {
      await this.link.request("GET", `/paper?${new URLSearchParams({ key })}`);
      return true;
    } catch (/** @type {any} */ error) {
      if (error.status === 404) return false;
      throw error;
    }
  }

  /** @param {Entry[]} entries @param {{unasked: boolean, batch?: BatchID}} options */
  async record(entries, { unasked, batch = crypto.randomUUID() }) {
    await this.#send(unasked ? "apply" : "accept", entries, { batch });
    return batch;
  }

  /** @param {import("./ledger.js").Verdict} verdict @param {Entry[]} entries */
  decide(verdict, entries) {
    // What the server cannot hold, such as a tag of 5,000 letters, it cannot suggest either.
    return skippingRefused(
      entries,
      (some) => this.#send(verdict, some),
      () => {},
    );
  }

  /** What is recorded as added, and not as undone. @param {Scope} scope @returns {Promise<Recorded[]>} */
  async added({ batch, paper }) {
    const query = new URLSearchParams({ ...paper, ...(batch && { batch }) });
    const { results } = await this.link.request("GET", `/tags/entries?${query}`);
    return /** @type {any[]} */ (results)
      .filter(({ state }) => state === "applied" || state === "accepted")
      .map(({ library, key, tag, collection, state, batch }) => ({
        library,
        key: key.slice(0, KEY_LENGTH), // the server adds a suffix to a key that two libraries share
        ...(collection ? { collection } : { tag }),
        automatic: state === "applied",
        batch: batch ?? undefined,
      }));
  }

  /** Newest first. @returns {Promise<Batch[]>} */
  async batches() {
    const { results } = await this.link.request("GET", "/tags/batches");
    return /** @type {any[]} */ (results).map(({ id, time, undone }) => {
      return { id, time: new Date(time), undone: undone > 0 };
    });
  }

  /** @param {BatchID} batch */
  async undo(batch) {
    await this.link.request("POST", "/tags/undo", { batch });
  }

  /** @param {string} library @returns {Promise<{lead: Kind, tags: Trial, collections: Trial}>} */
  async trials(library) {
    const query = new URLSearchParams({ library, n: String(EXAMPLES) });
    const reply = await this.link.request("GET", `/tags/preview?${query}`);
    return { ...reply, lead: reply.leads_with === "collection" ? "collections" : "tags" };
  }

  /** @param {string} route @param {Entry[]} entries @param {object} [fields] */
  async #send(route, entries, fields) {
    for (const some of chunks(entries, ENTRIES_PER_REQUEST)) {
      await this.link.request("POST", `/tags/${route}`, { entries: some, ...fields });
    }
  }
}

/**
 * Run `work` on a list. If the server refuses it, go one by one, so that one bad member does not
 * hold up the others for ever.
 * @template T
 * @param {T[]} list @param {(some: T[]) => Promise<unknown>} work
 * @param {(member: T, error: unknown) => void} onRefusal
 */
export async function skippingRefused(list, work, onRefusal) {
  try {
    await work(list);
  } catch (error) {
    if (!REFUSALS.includes(/** @type {any} */ (error).status)) throw error;
    if (list.length === 1) return onRefusal(list[0], error);
    for (const member of list) await skippingRefused([member], work, onRefusal);
  }
}
