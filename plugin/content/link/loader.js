/** Loads a view's content, so that only the latest request counts and a lost one is made again. */

/** @template Reply */
export class Loader {
  /** Whether to load as soon as the server is there. */
  #due = false;
  #turn = 0;

  /**
   * @param {import("./link.js").Link} link
   * @param {object} view
   * @param {() => Promise<Reply>} view.ask
   * @param {(reply: Reply) => void} view.show
   * @param {(error: any) => void} view.fail
   */
  constructor(link, view) {
    this.link = link;
    this.view = view;
    this.unsubscribe = link.subscribe(() => this.#due && this.load());
  }

  /** @returns {Promise<void>} */
  async load() {
    const turn = ++this.#turn;
    const { state } = this.link;
    this.#due = !state.connected;
    if (this.#due) return;
    let reply;
    try {
      reply = await this.view.ask();
    } catch (/** @type {any} */ error) {
      if (turn !== this.#turn) return;
      // The server's copy of the library can lag: a new collection is a 404, and no library a 409.
      this.#due = error.passing || [404, 409].includes(error.status);
      this.view.fail(error);
      // The change that would mend it may have come while the request was under way.
      if (this.#due && this.link.state !== state) await this.load();
      return;
    }
    if (turn === this.#turn) this.view.show(reply);
  }

  /** Drop the reply that is on its way. */
  cancel() {
    this.#turn++;
    this.#due = false;
  }

  dispose() {
    this.cancel();
    this.unsubscribe();
  }
}
