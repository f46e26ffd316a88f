import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { FluentBundle, FluentResource } from "@fluent/bundle";

export const PLUGIN = new URL("../../plugin/", import.meta.url);
const SOURCE = readFileSync(new URL("locale/en-US/refscout.ftl", PLUGIN), "utf8");
const bundle = new FluentBundle("en-US", { useIsolating: false });
assert.deepEqual(bundle.addResource(new FluentResource(SOURCE)), []);

/** The plugin's `t`, on its real strings. A missing string or argument throws. */
export function t(id, args) {
  return bundle.formatPattern(bundle.getMessage(`refscout-${id}`).value, args);
}
