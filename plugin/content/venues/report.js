/** A ranking of venues in words: for the list, the clipboard and a note. */

import { dotted, isWebLink } from "../ui/format.js";

/** @typedef {(id: string, args?: Record<string, string | number>) => string} Translate */

/**
 * @typedef {object} Facts each is null where unknown
 * @property {boolean | null} open_access
 * @property {number | null} fee_usd
 * @property {boolean | null} in_doaj
 * @property {number | null} citedness
 * @property {boolean | null} publishing
 * @property {string | null} fetched
 */

/**
 * @typedef {object} Venue
 * @property {string} name
 * @property {string[]} issn
 * @property {number} score
 * @property {"journal" | "conference" | null} type
 * @property {"papers" | "library" | "scope"} basis
 * @property {{key: string, library: string, title: string, year: number | null}[]} similar
 * @property {string[]} terms
 * @property {Facts} facts
 * @property {{label: string, url: string}[]} links
 */

/**
 * @typedef {object} Ranking
 * @property {string} title
 * @property {Venue[]} venues
 * @property {boolean} familiar
 * @property {number} considered
 * @property {Record<string, number>} unknown by filter, the venues that lack its fact
 */

/** @param {number} score @param {Translate} t */
export function fit(score, t) {
  const percent = Math.round(100 * score);
  return percent < 1 ? t("venues-fit-low") : t("venues-fit", { percent });
}

/**
 * What is known of a venue. Access and fee are always mentioned, so that silence is not read as no.
 * @param {Venue} venue
 * @param {Translate} t
 * @returns {{text: string, tone?: "good" | "bad" | "unknown"}[]}
 */
export function facts({ type, facts: known }, t) {
  const { open_access: open, fee_usd: fee, citedness } = known;
  /** @type {ReturnType<typeof facts>} */
  const list = type ? [{ text: t(`venues-${type}`) }] : [];
  if (known.publishing === false) list.push({ text: t("venues-ceased"), tone: "bad" });
  if (open === null && fee === null) {
    list.push({ text: t("venues-facts-unknown"), tone: "unknown" });
  } else {
    if (open === null) list.push({ text: t("venues-access-unknown"), tone: "unknown" });
    else list.push(open ? { text: t("venues-open"), tone: "good" } : { text: t("venues-closed") });
    if (fee === null) list.push({ text: t("venues-fee-unknown"), tone: "unknown" });
    else list.push({ text: t("venues-fee", { fee }) });
  }
  if (known.in_doaj) list.push({ text: t("venues-doaj"), tone: "good" });
  if (citedness !== null) list.push({ text: t("venues-citedness", { citedness }) });
  return list;
}

/** @param {Venue} venue @param {Translate} t */
export function reason({ terms, basis }, t) {
  const matches = terms.length && t("venues-terms", { terms: terms.join(", ") });
  return dotted(matches, t(`venues-basis-${basis}`));
}

/** @param {Venue} venue @param {Translate} t */
function details(venue, t) {
  return [
    dotted(...facts(venue, t).map(({ text }) => text)),
    reason(venue, t),
    ...venue.similar.map(({ title }) => `${t("venues-similar")} ${title}`),
  ];
}

/** @param {Ranking} ranking @param {Translate} t */
function heading({ title }, t) {
  return title ? t("venues-heading", { title }) : t("venues-heading-draft");
}

/** @param {Venue} venue */
function firstLink(venue) {
  return venue.links.map(({ url }) => url).find(isWebLink);
}

/** @param {Ranking} ranking @param {Translate} t */
export function asText(ranking, t) {
  const entries = ranking.venues.map((venue, index) =>
    [`${index + 1}. ${venue.name} (${fit(venue.score, t)})`, ...details(venue, t), firstLink(venue)]
      .filter(Boolean)
      .join("\n   "),
  );
  const warning = ranking.familiar ? [] : [t("venues-unfamiliar")];
  return [heading(ranking, t), ...warning, ...entries].join("\n\n") + "\n";
}

/** The HTML of a Zotero note. @param {Ranking} ranking @param {Translate} t */
export function asNote(ranking, t) {
  const entries = ranking.venues.map((venue) => {
    const [name, url] = [escape(venue.name), firstLink(venue)];
    const linked = url ? `<a href="${escape(url)}">${name}</a>` : name;
    const first = `<strong>${linked}</strong> (${escape(fit(venue.score, t))})`;
    return `<li><p>${[first, ...details(venue, t).map(escape)].join("<br>")}</p></li>`;
  });
  const warning = ranking.familiar ? "" : `<p>${escape(t("venues-unfamiliar"))}</p>`;
  return `<h1>${escape(heading(ranking, t))}</h1>${warning}<ol>${entries.join("")}</ol>`;
}

/** @param {string} text */
function escape(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
