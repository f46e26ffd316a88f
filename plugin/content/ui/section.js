/** Sections of the item pane whose content comes from the server. */

import { Zotero, contentURL, logError, pause } from "../host/globals.js";
import { field, hasText } from "../host/items.js";
import { t } from "../host/strings.js";
import { builders, replaceKeepingFocus } from "./dom.js";
import { statusView } from "./status.js";

/** An arrow key that is held down in the item list should not send a request for every row. */
const SETTLE_MS = 60;

/** @typedef {import("../host/plugin.js").Plugin} Plugin */

/**
 * @typedef {object} Section
 * @property {string} id Fluent needs `refscout-ID-section` (.label) and `-sidenav` (.tooltiptext)
 * @property {string} icon `icons/NAME-16.svg` and `icons/NAME-20.svg`
 * @property {(item: Zotero.Item) => boolean} [shows] by default, for every regular item
 * @property {(item: Zotero.Item) => unknown} [dependsOn] reload when this changes, or the text
 * @property {(item: Zotero.Item, doc: Document, reload: () => void) => Promise<Content>} load
 */

/**
 * @typedef {object} Content
 * @property {Node[]} nodes
 * @property {string} [summary] shown while the section is folded
 * @property {boolean} [provisional] load again when the server knows more
 */

/**
 * @param {Plugin} plugin
 * @param {Section} section
 * @returns {{reload: () => void}} for every window and tab that shows the section
 */
export function addSection(plugin, section) {
  /** One for the library, and one for each reader tab. @type {Map<Element, SectionView>} */
  const views = new Map();
  const { id, icon, shows = () => true } = section;

  /** @param {any} props */
  function show({ body, item, setEnabled, setSectionSummary }) {
    const enabled = Boolean(item?.isRegularItem()) && shows(item);
    setEnabled(enabled);
    const view = views.get(body) ?? new SectionView(plugin, section, body);
    views.set(body, view);
    view.setSummary = setSectionSummary;
    view.select(enabled ? item : null);
  }

  const registered = Zotero.ItemPaneManager.registerSection({
    paneID: `refscout-${id}`,
    pluginID: plugin.id,
    header: { l10nID: `refscout-${id}-section`, icon: contentURL(`icons/${icon}-16.svg`) },
    sidenav: { l10nID: `refscout-${id}-sidenav`, icon: contentURL(`icons/${icon}-20.svg`) },
    onItemChange: show,
    onRender: show,
    onDestroy: ({ body }) => {
      views.get(body)?.dispose();
      views.delete(body);
    },
  });
  if (!registered) throw new Error(`Zotero refused the section ${id}`);

  plugin.observe(["item"], (event, _type, ids) => {
    if (event !== "modify") return;
    for (const view of views.values()) if (ids.includes(view.item?.id)) view.refresh();
  });
  plugin.onStop(() => {
    for (const view of views.values()) view.dispose();
    Zotero.ItemPaneManager.unregisterSection(registered);
  });
  return { reload: () => views.forEach((view) => view.reload()) };
}

class SectionView {
  /** @type {Zotero.Item | null} */
  item = null;
  /** @type {(summary: string) => void} */
  setSummary = () => {};
  #inView = false;
  /** What the content was, or is being, loaded for. Empty: it needs loading. */
  #loadedFor = "";
  #provisional = false;
  /** Counts loads, so that a late reply can tell that it is no longer wanted. */
  #turn = 0;

  /** @param {Plugin} plugin @param {Section} section @param {HTMLElement} body */
  constructor(plugin, section, body) {
    this.plugin = plugin;
    this.section = section;
    this.doc = /** @type {Document} */ (body.ownerDocument);
    this.ui = builders(this.doc);
    const window = /** @type {any} */ (this.doc.defaultView);
    plugin.decorate(window);
    this.status = statusView(plugin, this.doc);
    this.content = this.ui.h("div", { class: "refscout-content" });
    const attributes = { class: "refscout refscout-section", "data-section": section.id };
    body.replaceChildren(this.ui.h("div", attributes, this.content, this.status.element));
    // Zotero's onAsyncRender is lost if the section scrolls into view while the pane is drawn.
    this.watcher = new window.IntersectionObserver((/** @type {any[]} */ entries) => {
      this.#inView = entries.at(-1).isIntersecting;
      this.refresh();
    });
    this.watcher.observe(body);
    this.unsubscribe = plugin.link.subscribe(({ name }) => {
      const inUse = this.content.matches(":hover, :focus-within"); // rows must not move under it
      if (this.#provisional && name === "ready" && !inUse) this.#loadedFor = "";
      this.refresh();
    });
  }

  /** @param {Zotero.Item | null} item */
  select(item) {
    if (item === this.item) return;
    this.item = item;
    this.#turn++;
    this.#provisional = false;
    this.#loadedFor = "";
    // The old height is kept until the reply comes, so that the pane does not scroll.
    this.content.style.minHeight = this.plugin.link.usable ? `${this.content.offsetHeight}px` : "";
    this.content.replaceChildren();
    delete this.content.dataset.key;
    this.setSummary("");
    this.refresh();
  }

  reload = () => {
    this.#loadedFor = "";
    this.refresh();
  };

  /** Load, unless what is shown is still right. */
  refresh() {
    const { item, section } = this;
    if (!item || !this.#inView || !this.plugin.link.usable) return;
    const text = [field(item, "title"), field(item, "abstractNote")];
    const wanted = JSON.stringify([text, section.dependsOn?.(item)]);
    if (wanted === this.#loadedFor) return;
    this.#loadedFor = wanted;
    this.#load(item).catch(logError);
  }

  dispose() {
    this.#turn++;
    this.watcher.disconnect();
    this.status.dispose();
    this.unsubscribe();
  }

  /** @param {Zotero.Item} item */
  async #load(item) {
    const turn = ++this.#turn;
    await pause(SETTLE_MS);
    if (turn !== this.#turn) return;
    /** @type {Content} */
    let content = { nodes: [this.ui.note(t("needs-text"))] };
    let failed = false;
    try {
      if (hasText(item)) content = await this.section.load(item, this.doc, this.reload);
    } catch (error) {
      if (!(error instanceof Object && "status" in error)) logError(error);
      content = { nodes: [this.ui.notLoaded(error)] };
      failed = true;
    }
    if (turn !== this.#turn) return;
    if (failed) this.#loadedFor = "";
    this.#provisional = Boolean(content.provisional);
    replaceKeepingFocus(this.content, content.nodes);
    this.content.style.minHeight = "";
    this.content.dataset.key = item.key;
    this.setSummary(content.summary ?? "");
  }
}
