// Going through suggested tags, and saving a copy of the file that has the chosen ones.

import { get, post } from "../api.js";
import {
  button,
  byline,
  count,
  download,
  h,
  labelled,
  load,
  note,
  paperLink,
  select,
} from "../dom.js";
import { inZotero, suggestionChips } from "./suggestions.js";

const PAGE = 20;

/** @param {Api<"Status">} status @returns {View} */
export function reviewView(status) {
  const which = select(
    [
      ["true", "Papers without tags"],
      ["false", "All papers"],
    ],
    () => show(0),
  );
  const body = h("div");
  const files = Object.entries(status.libraries).filter(([library]) => !inZotero(library));

  /** @param {number} offset */
  function show(offset) {
    load(body, async () => {
      /** @type {Api<"PaperPage">} */
      const page = await get("/papers", {
        untagged: which.value,
        offset: `${offset}`,
        n: `${PAGE}`,
      });
      if (!page.results.length) return note("Every paper has tags. Choose “All papers” for more.");
      const papers = page.results.map(({ key }) => ({ key }));
      /** @type {[Api<"Results_Tags">, Api<"TagEntries">]} */
      const [{ results }, record] = await Promise.all([
        post("/tags", { papers, n: 4 }),
        get("/tags/entries", { state: "accepted" }),
      ]);
      const rows = page.results.map((paper, index) => {
        const chips = suggestionChips(paper, results[index].tags, record.results);
        return h("li", {}, paperLink(paper), byline(paper), chips);
      });
      const end = offset + rows.length;
      /** @param {string} label @param {number} to @param {boolean} disabled */
      const turn = (label, to, disabled) =>
        button(label, () => (show(to), scrollTo(0, 0)), { disabled });
      return [
        note(results[0].note ?? ""),
        h("ul", "rows", rows),
        h(
          "div",
          "actions",
          turn("Previous", offset - PAGE, offset === 0),
          turn("Next", end, end >= page.total),
          h("span", "quiet", `${offset + 1} to ${end} of ${count(page.total, "paper")}`),
        ),
      ];
    });
  }

  const introduction = files.length
    ? "Your file is never changed. Accepted tags go into a copy that you download, and a " +
      "rejected tag never returns to that paper."
    : "Tags for a Zotero library are added inside Zotero, by the plugin. You can reject them here.";
  return {
    element: h(
      "div",
      "column",
      h("h1", {}, "Tag review"),
      h("p", "quiet", introduction),
      files.map(([library, name]) => copyControls(library, name)),
      h("div", "actions", labelled("Show", which)),
      body,
    ),
    show: () => show(0),
  };
}

/** @param {string} library @param {string} name */
function copyControls(library, name) {
  const sure = h("input", { type: "checkbox" });
  const outcome = h("span", { className: "quiet", role: "status" });
  const save = async () => {
    /** @type {Api<"TagCopy">} */
    const copy = await post("/tags/copy", { library, sure: sure.checked });
    download(
      copy.name,
      Uint8Array.from(atob(copy.data), (byte) => byte.charCodeAt(0)),
    );
    outcome.textContent = `Saved with ${count(copy.accepted + copy.sure, "tag")} added.`;
  };
  return h(
    "div",
    "actions card",
    button(`Download a tagged copy of ${name}`, save, { className: "primary" }),
    h("label", {}, sure, "Add the sure tags too"),
    outcome,
  );
}
