/** One venue in the ranked list. */

import { t } from "../host/strings.js";
import { itemLink } from "../ui/item-link.js";
import { facts, fit, reason } from "./report.js";

const SIMILAR_SHOWN = 2;

/**
 * @param {import("../ui/dom.js").Builders} ui
 * @param {import("./report.js").Venue} venue
 * @param {number} best the highest score, which gets a full bar
 * @param {() => unknown} leaveOut
 */
export function venueRow(ui, venue, best, leaveOut) {
  const { h, iconButton, link, note } = ui;
  const bar = h("span", {});
  bar.style.width = `${best ? (100 * venue.score) / best : 0}%`;
  const badges = facts(venue, t).map(({ text, tone = "" }) =>
    h("span", { class: `refscout-badge ${tone}` }, text),
  );
  const similar = venue.similar
    .slice(0, SIMILAR_SHOWN)
    .map((paper) =>
      h(
        "p",
        { class: "refscout-because" },
        h("span", {}, t("venues-similar")),
        itemLink(ui, paper),
      ),
    );

  return h(
    "li",
    { class: "refscout-venue" },
    h(
      "div",
      { class: "refscout-about" },
      h("h2", {}, venue.name),
      h(
        "div",
        { class: "refscout-facts" },
        badges,
        venue.links.map(({ label, url }) => link(label, url)),
      ),
      note(reason(venue, t)),
      similar,
    ),
    h(
      "div",
      { class: "refscout-fit", title: t("venues-fit-meaning") },
      fit(venue.score, t),
      h("span", { class: "refscout-bar", "aria-hidden": "true" }, bar),
    ),
    iconButton("zotero:minus-circle", t("venues-leave-out", { name: venue.name }), leaveOut),
  );
}
