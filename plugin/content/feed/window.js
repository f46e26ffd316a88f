/** The feed's window: new papers for a library or a collection, the user's votes, and the sources. */

import { timers } from "../host/globals.js";
import { collectionPath, libraryName } from "../host/items.js";
import { t } from "../host/strings.js";
import { Loader } from "../link/loader.js";
import { builders, describeError } from "../ui/dom.js";
import { dotted } from "../ui/format.js";
import { openWindow } from "../ui/window.js";
import { feedRow } from "./row.js";
import { sourceRow } from "./sources.js";

const PAGE = 25;
const POLL_MS = 1500;
const TABS = /** @type {const} */ (["papers", "votes", "sources"]);

/** @typedef {(typeof TABS)[number]} Tab */
/** @typedef {import("./metadata.js").NewPaper} NewPaper */

/**
 * With neither a collection nor a group, the feed is the whole library's.
 * @typedef {{collection?: Zotero.Collection, group?: Zotero.Library, tab?: Tab}} Scope
 */

/** @param {import("../host/plugin.js").Plugin} plugin @param {Scope} [scope] */
export async function showFeed(plugin, scope = {}) {
  const options = { name: "feed", title: t("feed-title"), width: 800, height: 760 };
  const { doc, root, onClose } = await openWindow(plugin, options);
  const view = new FeedView(plugin.link, builders(doc), root, scope);
  onClose(() => view.dispose());
}

class FeedView {
  /** @type {Tab} */
  #tab = "papers";
  #length = PAGE;
  /** The place of the chosen interest, or empty for all. */
  #interest = "";
  /** What the list holds, by paper or source. @type {Map<string, any>} */
  #rows = new Map();
  /** @type {unknown} */
  #timer;

  /**
   * @param {import("../link/link.js").Link} link
   * @param {import("../ui/dom.js").Builders} ui
   * @param {HTMLElement} root
   * @param {Scope} scope
   */
  constructor(link, ui, root, scope) {
    const { h, button } = ui;
    this.link = link;
    this.ui = ui;
    this.scope = scope;
    this.loader = new Loader(link, {
      ask: () => this.#ask(),
      show: (reply) => this.#show(reply),
      fail: (error) => this.end.replaceChildren(ui.notLoaded(error)),
    });
    this.tabs = TABS.map((tab) =>
      button(t(`feed-tab-${tab}`), () => this.#open(tab), { class: "refscout-tab" }),
    );
    this.interests = h("div", {});
    this.list = h("ul", {});
    this.end = h("div", { class: "refscout-more" });
    this.body = h("div", { class: "refscout-body", tabindex: -1 }, this.list, this.end);
    this.message = h("p", { class: "refscout-note refscout-spacer", role: "status" });
    // The order never changes by itself, since the user may be about to click.
    this.reorder = button(t("feed-reorder"), () => (this.body.focus(), this.#open("papers")));

    const name = (scope.collection ?? scope.group)?.name;
    const spacer = h("span", { class: "refscout-spacer" });
    const tabs = h("div", { class: "refscout-tabs", role: "group" }, this.tabs);
    const refresh = button(t("feed-refresh"), () => this.#refresh());
    root.prepend(
      h(
        "header",
        {},
        h("h1", {}, name ? t("feed-heading-for", { name }) : t("feed-heading")),
        h("div", { class: "refscout-actions" }, tabs, spacer, this.interests),
      ),
    );
    root.append(
      this.body,
      h("footer", { class: "refscout-actions" }, this.message, this.reorder, refresh),
    );
    this.#open(scope.tab ?? "papers");
  }

  dispose() {
    timers.clearTimeout(this.#timer);
    this.loader.dispose();
  }

  /** @param {Tab} tab */
  #open(tab) {
    this.#tab = tab;
    this.#length = PAGE;
    this.#rows.clear();
    for (const [index, each] of this.tabs.entries()) each.ariaPressed = String(TABS[index] === tab);
    this.interests.hidden = tab !== "papers";
    this.reorder.hidden = true;
    this.message.textContent = "";
    this.list.replaceChildren();
    this.end.replaceChildren(this.ui.note(t("loading")));
    return this.loader.load();
  }

  #ask() {
    timers.clearTimeout(this.#timer);
    if (this.#tab !== "papers") return this.link.request("GET", `/feed/${this.#tab}`);
    const { collection, group } = this.scope;
    const libraryID = (collection ?? group)?.libraryID;
    return this.link.request("POST", "/feed", {
      collection: collection && collectionPath(collection),
      library: libraryID && libraryName(libraryID),
      interest: this.#interest ? Number(this.#interest) : undefined,
      n: this.#length,
    });
  }

  /** @param {any} reply */
  #show(reply) {
    const { note } = this.ui;
    if (this.#tab === "papers") {
      this.#showFeed(reply);
    } else if (this.#tab === "votes") {
      this.#append(reply.papers);
      this.end.replaceChildren(reply.papers.length ? "" : note(t("feed-no-votes")));
    } else {
      this.#showSources(reply.sources);
    }
    const busy = reply.refreshing && t("feed-refreshing");
    this.message.textContent = busy || dotted(...(reply.problems ?? []), reply.credit);
    // A source that is turned on starts a refresh, so that tab keeps looking.
    if (reply.refreshing || reply.provisional || this.#tab === "sources") {
      this.#timer = timers.setTimeout(() => this.loader.load(), POLL_MS);
    }
  }

  /** @param {{entries: NewPaper[], interests: {name: string}[], empty?: {cause: string}}} feed */
  #showFeed({ entries, interests, empty }) {
    const { button, note } = this.ui;
    // There is nothing to narrow down in an empty feed.
    if (!this.#interest && !this.#rows.size) this.#showInterests(entries.length ? interests : []);
    const unseen = entries.filter(({ key }) => !this.#rows.has(key));
    const room = this.#length - this.#rows.size;
    const overtaken = entries.slice(0, this.#rows.size).some((entry) => unseen.includes(entry));
    if (overtaken) this.reorder.hidden = false;
    this.#append(unseen.slice(0, room));

    if (!this.#rows.size && empty) {
      const choose = button(t("feed-choose-sources"), () => this.#open("sources"));
      this.end.replaceChildren(note(emptyReason(empty.cause)), choose);
    } else if (entries.length < this.#length) {
      this.end.replaceChildren();
    } else if (!this.end.querySelector("[data-more]")) {
      const more = () => ((this.#length += PAGE), this.loader.load());
      this.end.replaceChildren(button(t("more"), more, { "data-more": true }));
    }
  }

  /** @param {{name: string}[]} interests */
  #showInterests(interests) {
    const names = [t("feed-all-interests"), ...interests.map(({ name }) => name)];
    if (this.interests.dataset.names === names.join()) return;
    this.interests.dataset.names = names.join();
    const menu = this.ui.menu(
      t("feed-interest"),
      names.map((name, index) => [index ? String(index - 1) : "", name]),
      () => {
        this.#interest = menu.value;
        return this.#open("papers");
      },
    );
    this.interests.replaceChildren(interests.length > 1 ? menu : "");
  }

  /** @param {NewPaper[]} papers */
  #append(papers) {
    const onVote = () => (this.reorder.hidden = this.#tab !== "papers");
    for (const paper of papers.filter(({ key }) => !this.#rows.has(key))) {
      const row = feedRow(this.link, this.ui, paper, { collection: this.scope.collection, onVote });
      this.#rows.set(paper.key, row);
      this.list.append(row);
    }
  }

  /** @param {import("./sources.js").Source[]} sources */
  #showSources(sources) {
    for (const source of sources) {
      const row = this.#rows.get(source.name) ?? sourceRow(this.link, this.ui, source);
      if (!this.#rows.has(source.name)) this.list.append(row.element);
      this.#rows.set(source.name, row);
      row.update(source);
    }
    this.end.replaceChildren(this.ui.note(t("feed-privacy")));
  }

  async #refresh() {
    try {
      await this.link.request("POST", "/feed/refresh", {});
      await this.loader.load();
    } catch (error) {
      this.message.textContent = describeError(error);
    }
  }
}

/** The server's own words are about its command line. @param {string} cause */
export function emptyReason(cause) {
  return t(`feed-empty-${cause.replaceAll("_", "-")}`);
}
