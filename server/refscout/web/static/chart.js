// A small line chart of one share against another.

import { h, percent } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [360, 260, 54, 42, 16];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** @typedef {[number, number]} Point */

const x = (/** @type {number} */ share) => LEFT + share * (WIDTH - LEFT - MARGIN);
const y = (/** @type {number} */ share) => HEIGHT - BOTTOM - share * (HEIGHT - BOTTOM - MARGIN);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} kind @param {Point[]} points */
const line = (kind, ...points) =>
  svg("polyline", { class: kind, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") });

/**
 * @param {{title: string, caption: string, across: string, up: string, points: Point[],
 *   guide: Point[], dots?: boolean}} chart
 */
export function lineChart({ title, caption, across, up, points, guide, dots }) {
  const values = (/** @type {Point} */ [a, b]) => `${across} ${percent(a)}, ${up} ${percent(b)}`;
  const dot = (/** @type {Point} */ point) =>
    svg("circle", { cx: x(point[0]), cy: y(point[1]), r: 4 }, svg("title", {}, values(point)));
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    svg("desc", {}, points.map(values).join("; ")),
    ...TICKS.flatMap((tick) => [
      line("grid", [0, tick], [1, tick]),
      svg("text", { x: LEFT - 6, y: y(tick) + 4, class: "end" }, percent(tick)),
      svg("text", { x: x(tick), y: y(0) + 16 }, percent(tick)),
    ]),
    svg("text", { x: x(0.5), y: HEIGHT - 6 }, across),
    svg("text", { transform: `translate(12 ${y(0.5)}) rotate(-90)` }, up),
    line("guide", ...guide),
    line("data", ...points),
    ...(dots ? points.map(dot) : []),
  );
  return h("figure", {}, h("h3", {}, title), drawing, h("figcaption", "quiet", caption));
}
