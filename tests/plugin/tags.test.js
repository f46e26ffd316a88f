import assert from "node:assert/strict";
import { test } from "node:test";

import { Arrivals, NEW_MS, SETTLE_MS } from "../../plugin/content/tags/arrivals.js";
import * as entries from "../../plugin/content/tags/entries.js";
import { news, readNote, writeNote } from "../../plugin/content/tags/note.js";
import { TagServer } from "../../plugin/content/tags/server.js";

const { entryOf, idOf, isAsWeLeftIt, lacksTag, tagChanges } = entries;
const paper = { library: "group:7", key: "ABCD2345" };
const manual = (tag) => ({ tag });
const automatic = (tag) => ({ tag, type: 1 });

test("a tag and a collection of one name are different entries", () => {
  const both = [
    { ...paper, tag: 'a/"b"' },
    { ...paper, collection: ['a/"b"'] },
  ];
  assert.notEqual(idOf(both[0]), idOf(both[1]));
  assert.deepEqual(both.map(idOf).map(entryOf), both);
});

test("a paper that has a tag in any case or of any type does not lack it", () => {
  assert.equal(lacksTag([manual("Sleep")], "sleep"), false);
  assert.equal(lacksTag([automatic("sleep")], "sleep"), false);
  assert.equal(lacksTag([manual("sleep apnea")], "sleep"), true);
});

test("a tag of ours that turned manual is no longer ours", () => {
  const ours = { ...paper, tag: "sleep", automatic: true };
  assert.equal(isAsWeLeftIt([automatic("sleep")], ours), true);
  assert.equal(isAsWeLeftIt([manual("sleep")], ours), false);
  assert.equal(isAsWeLeftIt([automatic("Sleep")], ours), false);
});

test("a change of case or of type is no removal", () => {
  const before = [automatic("a"), manual("b"), automatic("c"), manual("d")];
  assert.deepEqual(tagChanges(before, [manual("a"), manual("B"), manual("d"), automatic("e")]), {
    removed: [automatic("c")],
    claimed: ["a", "B"],
  });
});

function arrivalsAt(stored = {}) {
  const clock = { now: 0 };
  return [new Arrivals(stored, () => clock.now), clock];
}

test("a paper is due once it has been left alone", () => {
  const [arrivals, clock] = arrivalsAt();
  arrivals.add("user/A");
  clock.now = SETTLE_MS - 1;
  arrivals.changed("user/A", false);
  arrivals.changed("user/OLD", true);
  assert.deepEqual([arrivals.due(), arrivals.wait()], [[], SETTLE_MS]);
  clock.now += SETTLE_MS;
  const [[id, arrival], ...others] = arrivals.due();
  assert.deepEqual([id, others], ["user/A", []]);
  arrivals.lookedAt(id, arrival, true);
  assert.deepEqual([arrivals.papers, arrivals.wait()], [{}, null]);
});

test("only a paper that came soon after others continues their batch", () => {
  for (const [gap, follows] of [
    [0, true],
    [SETTLE_MS - 1, true],
    [SETTLE_MS, false],
  ]) {
    const [arrivals, clock] = arrivalsAt();
    arrivals.add("user/TYPED");
    clock.now = 1;
    arrivals.add("user/A");
    const earlier = [["user/A", arrivals.papers["user/A"]]];
    assert.equal(arrivals.follows(earlier), false);
    clock.now += gap;
    arrivals.add("user/B");
    assert.equal(arrivals.follows(earlier), follows);
  }
});

test("a paper without an abstract is due again when its text changes, while it is new", () => {
  const [arrivals, clock] = arrivalsAt();
  const look = () => arrivals.lookedAt("user/A", arrivals.papers["user/A"], false);
  arrivals.add("user/A");
  look();
  arrivals.changed("user/A", false);
  assert.equal(arrivals.wait(), null);
  arrivals.changed("user/A", true);
  assert.equal(arrivals.wait(), SETTLE_MS);
  look();
  clock.now = NEW_MS + 1;
  arrivals.changed("user/A", true);
  assert.deepEqual(arrivals.papers, {});
});

test("a paper that changes while the server thinks stays due", () => {
  const [arrivals] = arrivalsAt();
  arrivals.add("user/A");
  const asked = arrivals.papers["user/A"];
  arrivals.changed("user/A", true);
  arrivals.lookedAt("user/A", asked, true);
  assert.equal(arrivals.wait(), SETTLE_MS);
});

test("a note holds any name as text, and reads back the same", () => {
  const tags = ["</pre><img src=x>", "R&D", "a\u00a0b", '睡眠 "x"'];
  const rejected = Object.fromEntries(tags.map((tag, i) => [idOf({ ...paper, tag }), i > 0]));
  rejected[idOf({ ...paper, collection: ["A", "<b>"] })] = true;
  const html = writeNote({ computer: "one", rejected }, "Title", "Why");
  assert.deepEqual(html.match(/<\w+|&/g), ["<h1", "<p", "<pre"]);
  assert.deepEqual(readNote(`<div class="zotero-note">${html}</div>`), {
    computer: "one",
    rejected,
  });
});

test("a note stays small enough to sync, and keeps the newest", () => {
  const ids = Array.from({ length: 20_000 }, (_, i) => idOf({ ...paper, tag: `tag ${i}` }));
  const rejected = Object.fromEntries(ids.map((id) => [id, true]));
  const html = writeNote({ computer: "one", rejected }, "", "");
  const kept = Object.keys(readNote(html).rejected);
  assert.ok(html.length < 250_000 && kept.length > 4000);
  assert.deepEqual(kept, ids.slice(-kept.length));
});

test("other notes, damaged ones and those of a later format say nothing", () => {
  const html = writeNote({ computer: "one", rejected: { '["user","A",7]': true } }, "", "");
  assert.deepEqual(readNote(html).rejected, {});
  const notes = ["<p>refscout-rejections</p>", "<pre>null</pre>", html.replace("]}", "")];
  for (const note of [...notes, html.replace('":1,', '":2,')]) assert.equal(readNote(note), null);
});

test("only what changed in a note is news, and what fell off its end is not taken back", () => {
  const [a, b, c, d, e] = [..."abcde"].map((tag) => idOf({ ...paper, tag }));
  const heard = { [a]: true, [b]: true, [d]: true };
  assert.deepEqual(news(heard, { [b]: false, [c]: true, [d]: true, [e]: false }), {
    rejected: [entryOf(c)],
    takenBack: [entryOf(b)],
  });
});

test("nothing in a provisional answer is sure", async () => {
  for (const provisional of [true, false]) {
    const tags = [{ name: "sleep", score: 0.99, auto: true, new: false, because: [] }];
    const server = new TagServer({ request: async () => ({ provisional, results: [{ tags }] }) });
    const { results } = await server.suggest("tags", [paper]);
    assert.equal(results[0][0].auto, !provisional);
  }
});

test("a paper that the server lacks is unread, and a server that is away is an error", async () => {
  const failing = (status) => new TagServer({ request: () => Promise.reject({ status }) });
  assert.equal(await new TagServer({ request: async () => paper }).hasRead(paper.key), true);
  assert.equal(await failing(404).hasRead(paper.key), false);
  await assert.rejects(failing(0).hasRead(paper.key));
});

test("a verdict that the server refuses does not hold up the others", async () => {
  const heard = [];
  let status = 400;
  const request = async (_method, _path, body) => {
    if (body.entries.some(({ tag }) => tag === "bad")) throw { status };
    heard.push(...body.entries.map(({ tag }) => tag));
  };
  const three = ["a", "bad", "c"].map((tag) => ({ ...paper, tag }));
  await new TagServer({ request }).decide("reject", three);
  assert.deepEqual(heard, ["a", "c"]);
  status = 503;
  await assert.rejects(new TagServer({ request }).decide("reject", three));
});
