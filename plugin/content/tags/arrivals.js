/** New papers, from their arrival until they have been looked at. */

/** A paper is left alone for this long after a change: its fields often come one by one. */
export const SETTLE_MS = 3000;
/** For this long a paper that lacks an abstract, or waits for review, counts as new. */
export const NEW_MS = 30 * 24 * 3600 * 1000;

/**
 * @typedef {object} Arrival
 * @property {number} since when it came
 * @property {number | null} due when to look at it; null: once its title or abstract changes
 */

export class Arrivals {
  /** @param {Record<string, Arrival>} papers by paper id; changed in place @param {() => number} now */
  constructor(papers, now = Date.now) {
    this.papers = papers;
    this.now = now;
    for (const [id, { since }] of Object.entries(papers)) {
      if (now() - since > NEW_MS) delete papers[id];
    }
  }

  /** @param {string} id */
  add(id) {
    this.papers[id] = { since: this.now(), due: this.now() + SETTLE_MS };
  }

  /** @param {string} id @param {boolean} text whether the title or the abstract changed */
  changed(id, text) {
    const arrival = this.papers[id];
    if (!arrival || (arrival.due === null && !text)) return;
    if (this.now() - arrival.since > NEW_MS) this.drop(id);
    else this.papers[id] = { ...arrival, due: this.now() + SETTLE_MS };
  }

  /** @param {string} id */
  drop(id) {
    delete this.papers[id];
  }

  /** The papers whose time has come, each with its state for `lookedAt`. */
  due() {
    return Object.entries(this.papers).filter(([, { due }]) => due !== null && due <= this.now());
  }

  /** Whether a paper is as it was when `due` gave it. @param {string} id @param {Arrival} arrival */
  unchanged(id, arrival) {
    return this.papers[id] === arrival;
  }

  /**
   * A paper without an abstract gets another look when its text changes.
   * @param {string} id @param {Arrival} arrival @param {boolean} complete
   */
  lookedAt(id, arrival, complete) {
    if (!this.unchanged(id, arrival)) return;
    if (complete) this.drop(id);
    else this.papers[id] = { ...arrival, due: null };
  }

  /**
   * Whether a paper waits that came soon after these did, as when they are saved one by one.
   * @param {[string, Arrival][]} earlier
   */
  follows(earlier) {
    const last = earlier.reduce((latest, [, { since }]) => Math.max(latest, since), -Infinity);
    const seen = new Set(earlier.map(([id]) => id));
    return Object.entries(this.papers).some(
      ([id, { since, due }]) =>
        due !== null && !seen.has(id) && since >= last && since - last < SETTLE_MS,
    );
  }

  /** Milliseconds until the next paper is due, or null if none will be. */
  wait() {
    let first = Infinity;
    for (const { due } of Object.values(this.papers)) first = Math.min(first, due ?? Infinity);
    return first === Infinity ? null : Math.max(0, first - this.now());
  }
}
