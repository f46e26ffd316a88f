/** The window that ranks venues for an item or a pasted draft. */

import { Zotero } from "../host/globals.js";
import { currentTarget, paperOf } from "../host/items.js";
import { t } from "../host/strings.js";
import { Loader } from "../link/loader.js";
import { builders, describeError, replaceKeepingFocus } from "../ui/dom.js";
import { openWindow } from "../ui/window.js";
import { fetchFacts, venueForm } from "./catalog.js";
import { Filters } from "./filters.js";
import { asNote, asText } from "./report.js";
import { venueRow } from "./row.js";

const PAGE = 10;
const LONGEST = 100;

/** @typedef {import("../host/plugin.js").Plugin} Plugin */
/** @typedef {import("./report.js").Ranking} Ranking */

/** @param {Plugin} plugin @param {Zotero.Item} [item] without one, the window takes a draft */
export async function showVenues(plugin, item) {
  const name = item ? "venues" : "draft";
  // Opening the window afresh would throw away what was pasted there.
  const open = plugin.windows.get(name);
  if (!item && open && !open.closed) return open.focus();
  const options = { name, title: t("venues-title"), width: 760, height: 720 };
  const { doc, root, onClose } = await openWindow(plugin, options);
  const view = new VenuesView(plugin.link, builders(doc), root, item);
  onClose(() => view.dispose());
}

class VenuesView {
  /** @type {Ranking | null} */
  #ranking = null;
  #length = PAGE;
  #provisional = false;
  /** The draft as it was when the user asked. */
  #text = "";

  /**
   * @param {import("../link/link.js").Link} link
   * @param {import("../ui/dom.js").Builders} ui
   * @param {HTMLElement} root
   * @param {Zotero.Item} [item]
   */
  constructor(link, ui, root, item) {
    const { h, button, note } = ui;
    this.link = link;
    this.ui = ui;
    this.item = item;
    this.loader = new Loader(link, {
      ask: () => this.#ask(),
      show: (reply) => this.#show(reply.results[0], reply.provisional),
      fail: (error) => this.#showOnly(ui.notLoaded(error)),
    });
    this.unsubscribe = link.subscribe(({ name }) => {
      if (name === "ready" && this.#provisional) this.#load();
    });
    this.filters = new Filters(ui, () => this.#load());
    this.title = h("h1", {}, item?.getDisplayTitle());
    this.list = h("div", { class: "refscout-body", tabindex: -1 });
    this.form = h("div", { class: "refscout-body", hidden: true });
    this.message = h("p", { class: "refscout-note", role: "status" }, t("venues-privacy"));
    this.needRanking = [
      button(t("venues-fetch"), () => this.#attempt(() => this.#fetchFacts())),
      button(t("venues-copy"), () => this.#attempt(() => this.#copy())),
      button(t("venues-note"), () => this.#attempt(() => this.#saveNote())),
    ];
    const [fetch, ...keep] = this.needRanking;
    const add = button(t("venues-add"), () => this.#showForm());
    const spacer = h("span", { class: "refscout-spacer" });
    const actions = h("div", { class: "refscout-actions" }, fetch, add, spacer, keep);
    root.prepend(h("header", {}, item ? this.title : this.#draftBox(), this.filters.elements));
    root.append(
      this.list,
      this.form,
      h("footer", { class: "refscout-stack" }, this.message, actions),
    );
    this.#showOnly(note(t(item ? "loading" : "venues-draft-help")));
    root.querySelector("textarea")?.focus();
    this.#load();
  }

  dispose() {
    this.loader.dispose();
    this.unsubscribe();
  }

  /** Its button goes at the end of the line of filters. */
  #draftBox() {
    const { h, button, note } = this.ui;
    const ask = () => {
      this.#text = box.value.trim();
      this.#length = PAGE;
      this.list.scrollTop = 0;
      this.loader.cancel();
      this.#showOnly(note(t(this.#text ? "loading" : "venues-draft-help")));
      return this.#load();
    };
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && ask();
    const label = t("venues-draft");
    const box = h("textarea", { rows: 5, "aria-label": label, placeholder: label, onkeydown });
    const go = button(t("venues-suggest"), ask, { class: "refscout-button primary" });
    this.filters.elements[0].append(h("span", { class: "refscout-spacer" }), go);
    return box;
  }

  async #load() {
    this.#provisional = false;
    if (this.item || this.#text) await this.loader.load();
  }

  /** @returns {Promise<{results: Ranking[], provisional: boolean}>} */
  #ask() {
    const subject = this.item ? { papers: [paperOf(this.item)] } : { text: this.#text };
    const body = { ...subject, n: this.#length, filters: this.filters.value };
    return this.link.request("POST", "/venues", body);
  }

  /** @param {Ranking} ranking @param {boolean} provisional */
  #show(ranking, provisional) {
    const { h, button, note } = this.ui;
    const { venues } = ranking;
    // The short re-reading that follows every save is not worth a new list.
    this.#provisional = provisional && this.link.state.name !== "ready";
    this.filters.describe(ranking);
    if (!venues.length) return this.#showOnly(note(t("venues-none")));

    this.#ranking = ranking;
    if (this.item && ranking.title) this.title.textContent = ranking.title; // without its markup
    for (const each of this.needRanking) each.disabled = false;
    const rows = venues.map((venue) =>
      venueRow(this.ui, venue, venues[0].score, () => this.filters.leaveOut(venue.name)),
    );
    const more = () => {
      this.#length += PAGE;
      return this.#load();
    };
    const hasMore = venues.length === this.#length && this.#length < LONGEST;
    replaceKeepingFocus(this.list, [
      !ranking.familiar && h("p", { class: "refscout-notice" }, t("venues-unfamiliar")),
      h("ol", { class: "refscout-venues" }, rows),
      hasMore && h("p", { class: "refscout-more" }, button(t("more"), more)),
    ]);
  }

  /** @param {Node} line */
  #showOnly(line) {
    this.#ranking = null;
    for (const each of this.needRanking) each.disabled = true;
    this.list.replaceChildren(line);
  }

  /** Run a button's action, and say how it went. @param {() => Promise<string> | string} action */
  async #attempt(action) {
    this.message.className = "refscout-note";
    try {
      this.message.textContent = await action();
    } catch (error) {
      this.message.className = "refscout-problem";
      this.message.textContent = describeError(error);
    }
  }

  async #fetchFacts() {
    const end = await fetchFacts(this.link, this.#ranking?.venues ?? [], ({ done, total }) => {
      this.message.textContent = t("venues-fetching", { done, total });
    });
    await this.#load(); // what came before a failure is worth showing too
    if (end.message) throw new Error(end.message);
    return t("venues-fetched", { unknown: end.unknown });
  }

  #copy() {
    const text = asText(/** @type {Ranking} */ (this.#ranking), t);
    Zotero.Utilities.Internal.copyTextToClipboard(text);
    return t("venues-copied");
  }

  /** Under the item. A draft's note, or a read-only item's, goes where the user is working. */
  async #saveNote() {
    const { item } = this;
    const parent = item && !item.isFeedItem && !item.deleted && item.isEditable() ? item : null;
    const target = currentTarget();
    const note = new Zotero.Item("note");
    note.libraryID = parent?.libraryID ?? target.libraryID;
    if (parent) note.parentID = parent.id;
    else note.setCollections(target.collections);
    note.setNote(asNote(/** @type {Ranking} */ (this.#ranking), t));
    await note.saveTx({ skipSelect: true });
    return parent ? t("venues-noted") : t("venues-noted-in", { name: target.name });
  }

  #showForm() {
    if (!this.form.hidden) return;
    const form = venueForm(this.link, this.ui, (message) => {
      this.form.hidden = true;
      this.list.hidden = false;
      this.list.focus();
      if (message) this.#attempt(() => message);
      return this.#load();
    });
    this.form.replaceChildren(form);
    this.form.hidden = false;
    this.list.hidden = true;
    form.querySelector("input")?.focus();
  }
}
