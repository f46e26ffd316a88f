import assert from "node:assert/strict";
import { test } from "node:test";

import { diagnostics } from "../../plugin/content/preferences/diagnostics.js";

const facts = {
  ...{ version: "1.2.0", zotero: "10.0 on Linux, de", userFolder: "/home/marie" },
  record: { command: ["/home/marie/bin/python", "-m", "refscout"], home: "/home/marie/.refscout" },
};

test("names neither the user nor a paper", () => {
  const status = { version: "1.2.0", papers: 9, waiting: 0, provider: null };
  Object.assign(status, { paths: ["/home/marie/zotero.sqlite"], problems: ["Radium: no year"] });
  const link = { state: { name: "ready" }, status, child: null, output: "" };
  const text = diagnostics({ ...facts, link });
  assert.match(text, /Libraries: ~\/zotero.sqlite/);
  assert.match(text, /Entries with problems: 1/);
  assert.doesNotMatch(text, /marie|Radium/);
});

test("has the last words of a server that did not start", () => {
  const output = `${"noise\n".repeat(500)}Error: The pack is damaged.\n`;
  const text = diagnostics({
    ...facts,
    link: { state: { name: "stopped" }, status: null, output },
  });
  assert.match(text, /State: stopped\nOutput:\n(noise\n){39}Error: The pack is damaged.\n$/);
});
