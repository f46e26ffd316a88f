// New papers for the library, for one of its interests, or for a tag or collection.

import { get, post } from "../api.js";
import {
  button,
  byline,
  download,
  fill,
  h,
  joined,
  labelled,
  load,
  note,
  outsideLink,
  paperLink,
  pause,
  problem,
} from "../dom.js";
import { sourcesPanel } from "./sources.js";

/** @type {[NonNullable<Api<"NewPaper">["vote"]>, string][]} */
const VOTES = [
  ["save", "Save"],
  ["more", "More like this"],
  ["less", "Not for me"],
];

/** @returns {View} */
export function feedView() {
  const scope = h("select", { onchange: show });
  const interests = h("optgroup", { label: "Your interests" });
  const labels = h("optgroup", { label: "Tags" });
  const collections = h("optgroup", { label: "Collections" });
  /** @param {string} name @param {object} request */
  const option = (name, request) => h("option", { value: JSON.stringify(request) }, name);
  scope.append(option("The whole library", {}), interests, labels, collections);
  const body = h("div");
  const sources = sourcesPanel(show);

  function show() {
    const chosen = scope.value;
    load(body, async () => {
      /** @type {Api<"Feed">} */
      const feed = await post("/feed", { ...JSON.parse(chosen), n: 50 });
      if (scope.selectedIndex === 0) {
        fill(
          interests,
          feed.interests.map(({ name }, interest) => option(name, { interest })),
        );
      }
      if (feed.empty?.cause === "no_sources") sources.element.open = true;
      if (feed.refreshing) pause().then(() => whenRefreshed(chosen));
      return [
        ...feed.problems.map(problem),
        feed.refreshing && !feed.empty && note("Fetching new papers…"),
        feedEntries(feed),
        h("p", "quiet", feed.credit),
      ];
    });
  }

  /** Redraws once, at the end, so that the list does not move under the reader. */
  async function whenRefreshed(/** @type {string} */ chosen) {
    const wanted = () => body.isConnected && scope.value === chosen;
    while (wanted() && (await get("/feed/sources")).refreshing) await pause();
    if (!wanted()) return;
    show();
    sources.reload();
  }

  get("/labels").then((/** @type {Api<"Labels">} */ found) => {
    fill(
      labels,
      found.tags.map((tag) => option(tag, { tag })),
    );
    fill(
      collections,
      found.collections.map((path) => option(path.join(" / "), { collection: path })),
    );
  });

  return {
    element: h(
      "div",
      "column",
      h("h1", {}, "New papers"),
      sources.element,
      h(
        "div",
        "actions",
        labelled("For", scope),
        button("Refresh now", () => post("/feed/refresh", {}).then(show)),
        button("Download saved papers", downloadSaved),
      ),
      body,
    ),
    show,
  };
}

async function downloadSaved() {
  /** @type {{papers: Api<"NewPaper">[]}} */
  const { papers } = await get("/feed/votes");
  const keys = papers.filter(({ vote }) => vote === "save").map(({ key }) => key);
  if (!keys.length) throw new Error("Nothing is saved yet. Click Save on a paper first.");
  download("saved-papers.bib", (await post("/feed/bibtex", { keys })).bibtex);
}

/** @param {Api<"Feed">} feed */
export function feedEntries({ entries, empty }) {
  return empty ? note(empty.message) : h("ol", "rows", entries.map(entryRow));
}

/** A vote leaves its row in place, so that it can be taken back. @param {Api<"FeedEntry">} entry */
function entryRow(entry) {
  let cast = entry.vote;
  const buttons = VOTES.map(([vote, label]) =>
    button(label, async () => {
      const next = cast === vote ? null : vote;
      await post("/feed/votes", { key: entry.key, vote: next });
      cast = next;
      mark();
    }),
  );
  const reasons = [...entry.because_papers.map(paperLink), entry.liked];
  const row = h(
    "li",
    {},
    h("strong", {}, outsideLink(entry.url, entry.title)),
    byline(entry),
    entry.abstract && h("details", "abstract", h("summary", {}, entry.abstract)),
    reasons.some(Boolean) && h("div", "quiet", "Because of: ", joined(reasons)),
    h("div", "actions small", buttons),
  );

  function mark() {
    buttons.forEach((each, index) => (each.ariaPressed = `${VOTES[index][0] === cast}`));
    row.classList.toggle("dismissed", cast === "less");
  }

  mark();
  return row;
}
