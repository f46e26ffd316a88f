// The venue finder, for a pasted draft.

import { get, post } from "../api.js";
import {
  button,
  count,
  h,
  joined,
  labelled,
  load,
  note,
  outsideLink,
  paperLink,
  pause,
  percent,
  select,
} from "../dom.js";

const BASIS = {
  papers: "Judged by papers that it published",
  library: "Judged by its papers in your library",
  scope: "Judged only by its stated scope",
};
/** @type {Record<string, string>} */
const FILTERED = { type: "The kind", open_access: "Open access", max_fee: "The fee" };

/** @returns {View} */
export function venuesView() {
  const draft = h("textarea", {
    rows: 8,
    ariaLabel: "Your draft",
    placeholder: "Paste a title and an abstract, or the text of a .tex file",
  });
  const refilter = () => results.hasChildNodes() && find();
  const type = select(
    [
      ["", "Journals and conferences"],
      ["journal", "Journals"],
      ["conference", "Conferences"],
    ],
    refilter,
  );
  const openAccess = h("input", { type: "checkbox", onchange: refilter });
  const fee = h("input", { type: "number", min: "0", step: "100", onchange: refilter });
  const results = h("div");
  /** @type {string[]} */
  let exclude = [];

  /** @param {string[]} names */
  function leaveOut(names) {
    exclude = names;
    find();
  }

  function find() {
    load(results, async () => {
      if (!draft.value.trim()) return note("Paste a title or an abstract first.");
      const filters = {
        type: type.value || null,
        open_access: openAccess.checked,
        max_fee: fee.value ? Math.round(fee.valueAsNumber) : null,
        exclude,
      };
      /** @type {Api<"Venues">} */
      const found = (await post("/venues", { text: draft.value, n: 15, filters })).results[0];
      const restore = button("Bring back", () => leaveOut([]), { className: "plain" });
      return [
        exclude.length > 0 && h("p", "quiet", `Left out: ${exclude.join("; ")}. `, restore),
        ...venueList(found, (name) => leaveOut([...exclude, name])),
        found.venues.length > 0 && factsControls(found.venues, find),
      ];
    });
  }

  return {
    element: h(
      "div",
      "column",
      h("h1", {}, "Where to submit"),
      h("p", "quiet", "Your draft stays on this computer."),
      draft,
      h(
        "div",
        "actions",
        button("Find venues", find, { className: "primary" }),
        labelled("Show", type),
        h("label", {}, openAccess, "Open access only"),
        labelled("Highest fee, US$", fee),
      ),
      results,
    ),
  };
}

/** @param {Api<"Venues">} found @param {(name: string) => void} [leaveOut] */
export function venueList({ venues, familiar, unknown, considered }, leaveOut) {
  const caveats = Object.entries(unknown).map(
    ([filter, number]) =>
      `${FILTERED[filter]} is unknown for ${number.toLocaleString("en")} of ` +
      `${count(considered, "venue")}, and those stay in the list.`,
  );
  if (!familiar) caveats.unshift("This text is unlike what refscout knows, so these are guesses.");
  const rows = venues.map((venue) => venueRow(venue, leaveOut));
  return [note(caveats.join(" ")), rows.length ? h("ol", "rows", rows) : note("No venue is left.")];
}

/** @param {Api<"Venue">} venue @param {(name: string) => void} [leaveOut] */
function venueRow({ name, score, type, facts, links, basis, terms, similar }, leaveOut) {
  const options = { className: "plain", ariaLabel: `Leave out ${name}` };
  const outward = links.map(({ url, label }) => outsideLink(url, label));
  return h(
    "li",
    "venue",
    h(
      "span",
      { className: "score", title: "The chance that such a paper appears there" },
      percent(score),
    ),
    h(
      "div",
      {},
      h("strong", {}, name),
      h(
        "div",
        "quiet",
        joined([
          type === "journal" ? "Journal" : type && "Conference",
          ...factLines(facts),
          ...outward,
        ]),
      ),
      h("div", "quiet", joined([BASIS[basis], terms.length > 0 && `Matches: ${terms.join(", ")}`])),
      similar.length > 0 && h("div", "quiet", "In your library: ", joined(similar.map(paperLink))),
    ),
    leaveOut && button("Leave out", () => leaveOut(name), options),
  );
}

/** @param {Api<"VenueFacts">} facts */
function factLines({ open_access: open, fee_usd: fee, citedness, in_doaj, publishing }) {
  return [
    open == null ? "Open access unknown" : open ? "Open access" : "Not fully open access",
    fee == null ? "Fee unknown" : fee ? `Fee $${fee.toLocaleString("en")}` : "No fee",
    citedness != null && `${citedness.toFixed(1)} citations a paper`,
    in_doaj && "In DOAJ",
    publishing === false && "No longer publishing",
  ];
}

/** @param {Api<"Venue">[]} venues @param {() => void} reload */
function factsControls(venues, reload) {
  const sends = "Sends these venues’ names to OpenAlex and DOAJ, and nothing of your draft.";
  const state = h("span", { className: "quiet", role: "status" }, sends);
  const fetchFacts = async () => {
    /** @type {Api<"FetchProgress">} */
    let job = await post("/catalog/fetch", { venues: venues.map(({ name }) => name), papers: 0 });
    while (job.state === "running") {
      state.textContent = `Fetched ${job.done} of ${job.total}…`;
      await pause();
      job = await get("/catalog/fetch");
    }
    state.textContent = sends;
    if (job.state !== "done") throw new Error(job.message);
    reload();
  };
  return h("div", "actions", button("Fetch fees and open access", fetchFacts), state);
}
