/** A paper in the item pane: its title, and a line or two below. */

/**
 * @param {import("../ui/dom.js").Builders} ui
 * @param {string} title
 * @param {string[]} lines each is cut to the pane's width, so the tooltip has them whole
 * @param {() => unknown} open
 */
export function paperRow({ h, button }, title, lines, open) {
  const kept = lines.filter(Boolean);
  const label = [
    h("span", { class: "refscout-title" }, title),
    ...kept.map((line) => h("span", { class: "refscout-note" }, line)),
  ];
  const attributes = { class: "refscout-open", title: [title, ...kept].join("\n") };
  return h("li", { class: "refscout-paper" }, button(label, open, attributes));
}
