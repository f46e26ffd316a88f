// A paper's tags, and suggested ones that can be accepted, rejected and taken back.

import { post } from "../api.js";
import { button, fill, h, percent } from "../dom.js";

const WORTH_A_LOOK = 0.05;

/** Only the plugin can add a tag to Zotero, so there is nothing to accept here. */
export const inZotero = (/** @type {string} */ library) => /^(user$|group:)/.test(library);

/** @typedef {{key: string, library: string}} PaperName */

/**
 * @param {PaperName} paper
 * @param {string} name
 * @param {Api<"Tag">} [tag] Absent for a tag that was accepted earlier.
 */
export function suggestionChip({ key, library }, name, tag) {
  const chip = h("span");
  const because = tag?.because?.map((paper) => `• ${paper.title}`).join("\n");
  if (because) chip.title = `You gave it to:\n${because}`;

  /** @param {string} symbol @param {string} verb @param {string} route @param {string} next */
  const choice = (symbol, verb, route, next) =>
    button(
      symbol,
      async () => {
        await post(route, { entries: [{ key, library, tag: name }] });
        draw(next);
        chip.querySelector("button")?.focus();
      },
      { ariaLabel: `${verb} ${name}`, title: verb },
    );

  /** @param {string} state */
  function draw(state) {
    const open = state === "suggested";
    chip.className = `chip ${state}${open && tag?.auto ? " sure" : ""}`;
    fill(
      chip,
      h("span", "name", name),
      h("small", {}, open ? chance(tag) : state),
      open && !inZotero(library) && choice("✓", "Accept", "/tags/accept", "accepted"),
      open
        ? choice("✕", "Reject", "/tags/reject", "rejected")
        : choice("↶", "Take back", "/tags/forget", "suggested"),
    );
  }

  draw(tag ? "suggested" : "accepted");
  return chip;
}

/** @param {Api<"Tag">} [tag] */
function chance(tag) {
  if (!tag) return "";
  return tag.new ? "new" : `${percent(Math.min(tag.score, 0.99))}${tag.auto ? " sure" : ""}`;
}

/**
 * @param {Api<"PaperRecord">} paper
 * @param {Api<"Tag">[]} tags
 * @param {Api<"TagEntry">[]} record
 */
export function suggestionChips(paper, tags, record) {
  const accepted = record.flatMap(({ key, state, tag }) =>
    key === paper.key && state === "accepted" && tag && !paper.tags.includes(tag) ? [tag] : [],
  );
  return h(
    "div",
    "chips",
    paper.tags.map((name) => h("span", "chip own", name)),
    accepted.map((name) => suggestionChip(paper, name)),
    tags
      .filter((tag, rank) => rank === 0 || tag.new || tag.score >= WORTH_A_LOOK)
      .map((tag) => suggestionChip(paper, tag.name, tag)),
  );
}
