import assert from "node:assert/strict";
import { test } from "node:test";

import { byline, isWebLink } from "../../plugin/content/ui/format.js";

test("only http and https links open", () => {
  assert.ok(isWebLink("https://doi.org/10.1000/a<b>"));
  assert.ok(isWebLink("HTTP://example.org"));
  const others = ["javascript:alert(1)", "file:///a", "zotero://select", "example.org", "https://"];
  for (const url of [...others, " https://example.org", "", null]) assert.ok(!isWebLink(url), url);
});

test("a byline is short, and leaves out what is unknown", () => {
  assert.equal(byline({ authors: ["Curie, Marie"], year: 1903 }), "Curie, 1903");
  assert.equal(byline({ authors: ["Curie, I.", "Joliot, F."] }), "Curie & Joliot");
  assert.equal(byline({ authors: ["Curie, M.", "others"] }), "Curie et al.");
  assert.equal(byline({ authors: ["A", "B", "C"], year: null }), "A et al.");
  assert.equal(byline({ year: 1903 }), "1903");
});
