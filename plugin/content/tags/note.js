/** The text of the note that carries one computer's rejections to the others. */

import { entryOf } from "./entries.js";

export const MARKER = "refscout-rejections";
const FORMAT = 1;
/** Zotero does not sync a note of more than 250,000 characters. */
const MAX_LENGTH = 200_000;

/**
 * @typedef {object} Rejections
 * @property {string} computer a random name
 * @property {Record<string, boolean>} rejected by entry id, oldest first; false: taken back
 */

/**
 * The oldest rejections are left out of a note that would grow too long.
 * @param {Rejections} rejections @param {string} title @param {string} explanation
 */
export function writeNote({ computer, rejected }, title, explanation) {
  const rows = [];
  let length = 0;
  for (const [id, stands] of Object.entries(rejected).reverse()) {
    // Without these characters, Zotero's note editor has nothing to rewrite.
    const row = `[${id},${Number(stands)}]`.replace(/[<>&\u00a0]/g, (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    });
    if ((length += row.length + 2) > MAX_LENGTH) break;
    rows.push(row);
  }
  const head = `"${MARKER}":${FORMAT},"computer":${JSON.stringify(computer)}`;
  const data = `{${head},"rows":[\n${rows.reverse().join(",\n")}\n]}`;
  return `<h1>${title}</h1>\n<p>${explanation}</p>\n<pre>${data}</pre>`;
}

/** @param {string} html @returns {Rejections | null} null for any other note, or a damaged one */
export function readNote(html) {
  try {
    const data = JSON.parse(/<pre[^>]*>([^<]*)<\/pre>/.exec(html)?.[1] ?? "");
    if (data[MARKER] !== FORMAT || typeof data.computer !== "string") return null;
    /** @type {Record<string, boolean>} */
    const rejected = {};
    for (const [entry, stands] of data.rows) {
      const id = JSON.stringify(entry);
      const names = Object.values(entryOf(id)).flat();
      if (names.length > 2 && names.every((name) => name && typeof name === "string")) {
        rejected[id] = Boolean(stands);
      }
    }
    return { computer: data.computer, rejected };
  } catch {
    return null;
  }
}

/**
 * What a note says that it did not say when it was last read.
 * @param {Record<string, boolean>} heard @param {Record<string, boolean>} rejected
 */
export function news(heard, rejected) {
  const ids = Object.keys(rejected).filter((id) => rejected[id] !== (heard[id] ?? false));
  return {
    rejected: ids.filter((id) => rejected[id]).map(entryOf),
    takenBack: ids.filter((id) => !rejected[id]).map(entryOf),
  };
}
