/** Adding a new paper to the library, and voting on it. */

import { Zotero } from "../host/globals.js";
import { currentTarget, showItem } from "../host/items.js";
import { t } from "../host/strings.js";
import { itemJSON } from "./metadata.js";

/** @typedef {import("./metadata.js").NewPaper} NewPaper */

/** The items made from feed papers. Two views can show one paper. @type {Map<string, number>} */
const added = new Map();

/**
 * The buttons of one paper. They change the row in place, so nothing moves under the pointer.
 * @param {import("../link/link.js").Link} link
 * @param {import("../ui/dom.js").Builders} ui
 * @param {HTMLElement} row
 * @param {NewPaper} paper
 * @param {{collection?: Zotero.Collection, onVote?: () => void}} [options]
 *   papers go to `collection`, or else to the one that is open in Zotero
 */
export function paperActions(link, ui, row, paper, { collection, onVote } = {}) {
  const { h, icon, iconButton, note, problem } = ui;
  const outcome = h("div", { class: "refscout-outcome", role: "status" });

  /** @param {NewPaper["vote"]} vote */
  async function send(vote) {
    await link.request("POST", "/feed/votes", { key: paper.key, vote });
    paper.vote = vote;
    showVote();
    onVote?.();
  }

  async function add() {
    const existing = Zotero.Items.get(added.get(paper.key) ?? 0);
    if (existing && !existing.deleted) return showItem(existing);
    // The vote goes first: once the paper is in the library, the feed no longer has it.
    await send("save");
    const target = currentTarget(collection);
    const item = new Zotero.Item();
    item.libraryID = target.libraryID;
    item.fromJSON(itemJSON(paper));
    item.setCollections(target.collections);
    await item.saveTx({ skipSelect: true });
    added.set(paper.key, item.id);
    row.dataset.added = "true";
    addButton.replaceChildren(icon("zotero:tick"));
    addButton.title = addButton.ariaLabel = t("feed-added-show", { name: target.name });
    outcome.append(note(t("feed-added", { name: target.name })));
  }

  /** @param {() => Promise<unknown>} action */
  const reporting = (action) => () => {
    outcome.querySelector(".refscout-problem")?.remove();
    return action().catch((error) => outcome.append(problem(error)));
  };
  /** @param {"more" | "less"} vote */
  const voteButton = (vote) =>
    iconButton(
      `vote-${vote}`,
      t(`feed-${vote}`),
      reporting(() => send(paper.vote === vote ? null : vote)),
    );
  const addButton = iconButton("zotero:plus", t("feed-add"), reporting(add));
  const [more, less] = [voteButton("more"), voteButton("less")];

  function showVote() {
    row.dataset.vote = paper.vote ?? "";
    more.ariaPressed = String(paper.vote === "more");
    less.ariaPressed = String(paper.vote === "less");
  }

  showVote();
  const group = { class: "refscout-row-actions", role: "group", "aria-label": paper.title };
  return { buttons: h("div", group, addButton, more, less), outcome };
}
