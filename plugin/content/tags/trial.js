/** How suggestions did on the owner's own papers: one sentence of figures, and some examples. */

import { t } from "../host/strings.js";

/** @typedef {import("./server.js").Trial} Trial */
/** @typedef {import("../ui/dom.js").Builders} Builders */

/** Beyond the first, an unsure suggestion is shown from this chance. */
const LIKELY = 0.3;

/** @param {Builders} ui @param {import("./server.js").Kind} kind @param {Trial} trial */
export function trialView(ui, kind, trial) {
  const { h } = ui;
  const head = ["paper", "yours", "ours"].map((name) => h("th", {}, t(`tags-trial-${name}`)));
  const rows = trial.examples.map((example) => exampleRow(ui, example, kind === "tags"));
  return h(
    "section",
    { class: "refscout-trial" },
    h("h2", {}, t(`tags-trial-${kind}`)),
    h("p", {}, verdict(kind, trial)),
    rows.length > 0 && h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows)),
  );
}

/** @param {import("./server.js").Kind} kind @param {Trial} trial */
function verdict(kind, { labelled, first_right, precision, covered }) {
  if (first_right === null) return t(`tags-untried-${kind}`);
  /** @param {number | null} share rounded down, so that it never promises too much */
  const percent = (share) => t("tags-percent", { percent: Math.floor(100 * (share ?? 0) + 1e-6) });
  return t(kind === "tags" && precision === null ? "tags-unsure-tags" : `tags-measured-${kind}`, {
    papers: labelled,
    best: percent(first_right),
    precision: percent(precision),
    covered: percent(covered),
  });
}

/** @param {Builders} ui @param {import("./server.js").Example} example @param {boolean} marksSure */
function exampleRow({ h }, { title, has, tags, right }, marksSure) {
  const suggested = tags.map(({ name, score, auto }, index) => {
    if (index && !auto && score < LIKELY) return false;
    const outcome = t(right[index] ? "tags-trial-match" : "tags-trial-miss");
    return h(
      "span",
      { class: `refscout-badge ${right[index] ? "good" : ""}`, title: outcome },
      h("span", { role: "img", "aria-label": outcome }, right[index] ? "✓ " : "✗ "),
      name,
      auto && marksSure && h("b", {}, ` · ${t("tags-trial-sure")}`),
    );
  });
  const own = has.map((name) => h("span", { class: "refscout-badge" }, name));
  return h("tr", {}, h("td", { title }, title), h("td", {}, own), h("td", {}, suggested));
}
