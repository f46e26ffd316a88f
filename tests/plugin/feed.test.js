import assert from "node:assert/strict";
import { test } from "node:test";

import { itemJSON, webLink } from "../../plugin/content/feed/metadata.js";

const paper = (changes) => ({
  ...{ title: "Bees", abstract: "", authors: [], kind: "other", venue: "", issn: [] },
  ...{ year: null, date: "", doi: "", arxiv_id: "", url: "" },
  ...changes,
});

test("an article gets all its metadata", () => {
  const article = paper({
    ...{ kind: "journal", venue: "Apidologie", issn: ["0044-8435"], abstract: "They dance." },
    ...{ authors: ["von Frisch, Karl", "The Bee Consortium"], year: 2026, doi: "10.1/a#b" },
  });
  assert.deepEqual(itemJSON(article), {
    ...{ itemType: "journalArticle", title: "Bees", abstractNote: "They dance.", date: "2026" },
    ...{ publicationTitle: "Apidologie", ISSN: "0044-8435", DOI: "10.1/a#b" },
    url: "https://doi.org/10.1/a%23b",
    creators: [
      { creatorType: "author", lastName: "von Frisch", firstName: "Karl" },
      { creatorType: "author", name: "The Bee Consortium" },
    ],
  });
});

test("an arXiv id goes where Zotero's own translator puts it", () => {
  const preprint = itemJSON(paper({ kind: "preprint", arxiv_id: "2612.00001" }));
  assert.deepEqual([preprint.repository, preprint.archiveID], ["arXiv", "arXiv:2612.00001"]);
  const published = itemJSON(paper({ kind: "conference", venue: "ICML", arxiv_id: "2612.00001" }));
  assert.deepEqual([published.proceedingsTitle, published.extra], ["ICML", "arXiv:2612.00001"]);
});

test("an address that is not on the web is neither opened nor saved", () => {
  assert.equal(webLink(paper({ url: "file:///a" })), "");
  assert.deepEqual(itemJSON(paper({ url: "javascript:1" })), {
    itemType: "journalArticle",
    title: "Bees",
    creators: [],
  });
});
