// Draws the curve that the server has written as Vega-Lite, with its key and its values.

import { byId, fill, make, say } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const place = byId("chart");
let shown = null;
let view = null;
let width = 0;

function keyOf([name, colour, dashes]) {
  const line = document.createElementNS(SVG, "path");
  const stroke = { d: "M0 5H28", stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes };
  for (const [attribute, value] of Object.entries(stroke)) line.setAttribute(attribute, value);
  const sample = document.createElementNS(SVG, "svg");
  sample.append(line);
  return make("span", { className: "key" }, sample, name);
}

function valuesOf({ headings, rows }) {
  const line = (tag, texts) => make("tr", {}, ...texts.map((text) => make(tag, {}, text)));
  const body = make("tbody", {}, ...rows.map((row) => line("td", row)));
  return [make("thead", {}, line("th", headings)), body];
}

// Under the chart stands its axis's title, or else the values at the pointer.
function point(row) {
  const values = shown.rows[row]?.map((text, at) => `${shown.headings[at]}: ${text}`);
  say(byId("reading"), values ? values.join(" · ") : shown.x_title);
}

function paint() {
  width = place.clientWidth;
  view?.finalize();
  const { vega, vegaLite } = globalThis;
  const compiled = vegaLite.compile({ ...shown.spec, width }).spec;
  view = new vega.View(vega.parse(compiled), { renderer: "svg", container: place });
  view.tooltip((_handler, _event, _item, row) => point(row)).runAsync();
}

export function drawChart(curve) {
  shown = curve;
  byId("curve").hidden = !curve;
  if (!curve) return;
  fill(
    byId("caption"),
    make("strong", {}, curve.title),
    ` ${curve.note} `,
    ...curve.key.map(keyOf),
  );
  fill(byId("curve-values"), ...valuesOf(curve));
  point(null);
  setTimeout(() => shown === curve && paint()); // the figures need not wait for it
}

new ResizeObserver(() => shown && place.clientWidth !== width && paint()).observe(place);
