// Searching the library, and everything about one paper.

import { get, post } from "../api.js";
import {
  button,
  byline,
  count,
  fill,
  h,
  joined,
  load,
  note,
  outsideLink,
  paperLink,
  section,
} from "../dom.js";
import { feedEntries } from "./feed.js";
import { suggestionChips } from "./suggestions.js";
import { venueList } from "./venues.js";

const PAGE = 100;

/** @returns {View} */
export function libraryView() {
  const search = h("input", {
    type: "search",
    placeholder: "Search titles, authors, venues and tags",
    ariaLabel: "Search the library",
    oninput: () => list(),
  });
  const results = h("div", "results");
  const detail = h("article", "detail", note("Choose a paper to see its suggestions."));
  let selected = "";

  /** @param {Api<"PaperRecord">} paper */
  function row(paper) {
    const link = paperLink(paper);
    link.dataset.key = paper.key;
    link.ariaCurrent = paper.key === selected ? "true" : null;
    link.append(byline(paper));
    return h("li", {}, link);
  }

  /** @param {number} offset @returns {Promise<Api<"PaperPage">>} */
  const page = (offset) => get("/papers", { q: search.value, offset: `${offset}`, n: `${PAGE}` });

  function list() {
    load(results, async () => {
      const { total, results: first } = await page(0);
      const rows = h("ul", {}, first.map(row));
      const more = button("Show more", async () => {
        rows.append(...(await page(rows.children.length)).results.map(row));
        more.hidden = rows.children.length >= total;
      });
      more.hidden = total <= PAGE;
      const heading = total ? count(total, "paper") : "No paper has all of those words.";
      return [h("p", "quiet", heading), rows, h("div", "actions", more)];
    });
  }

  list();
  return {
    element: h("div", "split", h("div", "list", search, results), detail),
    libraryChanged: list,
    show(parameters) {
      selected = parameters.get("key") ?? selected;
      if (!selected) return;
      for (const link of results.querySelectorAll("a")) {
        link.ariaCurrent = link.dataset.key === selected ? "true" : null;
      }
      results.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
      fill(detail);
      load(detail, async () => paperDetail(await get("/paper", { key: selected })));
    },
  };
}

/** @param {Api<"PaperRecord">} paper */
function paperDetail(paper) {
  const query = { key: paper.key };
  /** @param {string} route @param {number} n */
  const ask = async (route, n) => (await post(route, { papers: [query], n })).results[0];
  const address = paper.doi ? `https://doi.org/${paper.doi}` : paper.url;
  return [
    h("h1", {}, paper.title || paper.key),
    byline(paper),
    h("div", "quiet", joined([paper.key, address && outsideLink(address, paper.doi || address)])),
    paper.abstract && h("p", {}, paper.abstract),
    section("Tags", async () => {
      /** @type {[Api<"Tags">, Api<"TagEntries">]} */
      const [tags, record] = await Promise.all([ask("/tags", 5), get("/tags/entries", query)]);
      return suggestionChips(paper, tags.tags, record.results);
    }),
    section("Related papers", async () => relatedList(await ask("/related", 8))),
    section("Venues", async () => venueList(await ask("/venues", 5))),
    section("New papers like it", async () =>
      feedEntries(await post("/feed", { paper: query, n: 5 })),
    ),
  ];
}

/** @param {Api<"Related">} found */
function relatedList({ related, copies }) {
  const rows = related.map((match) =>
    h("li", {}, paperLink(match), byline(match), h("div", "quiet", match.reason)),
  );
  return [
    copies.length > 0 && h("p", "note", "Also here as: ", joined(copies.map(paperLink))),
    rows.length ? h("ol", "rows", rows) : note("There are no other papers yet."),
  ];
}
