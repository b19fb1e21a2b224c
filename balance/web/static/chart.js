// Draws a curve that the server has written as Vega-Lite.

const views = new WeakMap();

export function drawChart(figure, curve) {
  figure.hidden = !curve;
  views.get(figure)?.finalize();
  if (!curve) return;
  const place = figure.querySelector(".chart");
  const title = document.createElement("strong");
  title.textContent = curve.title;
  figure.querySelector("figcaption").replaceChildren(title, ` ${curve.note}`);
  const spec = { ...curve.spec, width: "container" };
  const view = new globalThis.vega.View(
    globalThis.vega.parse(globalThis.vegaLite.compile(spec).spec),
    { renderer: "svg", container: place, hover: true },
  );
  views.set(figure, view);
  view.runAsync();
}
