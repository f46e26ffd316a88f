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

  async load() {
    const turn = ++this.#turn;
    this.#due = !this.link.state.connected;
    if (this.#due) return;
    let reply;
    try {
      reply = await this.view.ask();
    } catch (/** @type {any} */ error) {
      if (turn !== this.#turn) return;
      // 409: there is no library to ask about, which a change of state will mend.
      this.#due = error.passing || error.status === 409;
      return this.view.fail(error);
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
