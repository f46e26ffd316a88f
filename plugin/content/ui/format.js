/** Text for views that needs neither Zotero nor a document. */

/** @param {unknown} url @returns {url is string} */
export function isWebLink(url) {
  return typeof url === "string" && /^https?:\/\/\S+$/i.test(url) && URL.canParse(url);
}

/**
 * "Curie, 1903", "Curie & Joliot, 1934" or "Curie et al.".
 * @param {{authors?: string[], year?: number | null}} paper authors as "Family, Given"
 */
export function byline({ authors = [], year }) {
  const names = authors.map((author) => author.split(",")[0].trim());
  const who = names.length > 2 || names[1] === "others" ? `${names[0]} et al.` : names.join(" & ");
  return [who, year].filter(Boolean).join(", ");
}

/** The parts that are there, with a dot between. @param {unknown[]} parts */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}
