// Draws the Vega-Lite specs, those in sight first, and again when their room changes.

const painters = new Map();
const views = new Map();
const waiting = new Set();
let isBusy = false;

function isInSight(plot) {
  const { top, bottom } = plot.getBoundingClientRect();
  return bottom > 0 && top < 2 * innerHeight;
}

async function drawWaiting() {
  if (isBusy) return;
  isBusy = true;
  document.body.setAttribute("aria-busy", "true");
  while (waiting.size) {
    await new Promise((resume) => setTimeout(resume));
    const plots = [...waiting];
    const plot = plots.find(isInSight) ?? plots[0];
    waiting.delete(plot);
    await painters.get(plot)().catch(reportError);
  }
  document.body.removeAttribute("aria-busy");
  isBusy = false;
}

export function redraw(plot) {
  waiting.add(plot);
  drawWaiting();
}

/** Calls `paint` soon, and whenever `room` changes its width. */
export function keepDrawn(plot, room, paint) {
  let width = room.clientWidth;
  painters.set(plot, paint);
  redraw(plot);
  new ResizeObserver(() => {
    if (room.clientWidth !== width && !matchMedia("print").matches) redraw(plot);
    width = room.clientWidth;
  }).observe(room);
}

export async function draw(plot, spec, config) {
  const compiled = vegaLite.compile({ width: plot.clientWidth, ...spec, config }).spec;
  views.get(plot)?.finalize();
  const view = new vega.View(vega.parse(compiled), { renderer: "svg", container: plot });
  views.set(
    plot,
    view.tooltip(() => {}),
  );
  await view.description("A chart of the values that follow").runAsync();
}

/** The number of the row of values that a drawn mark stands for, if it stands for one. */
export function rowAt(target) {
  return target.__data__?.tooltip;
}

/** Lays the marks over the empty column of their table, each level with its row. */
async function drawBars(plot, table, spec, config) {
  const gap = table.querySelector(".gap").getBoundingClientRect();
  const body = table.tBodies[0].getBoundingClientRect();
  const around = table.getBoundingClientRect();
  plot.closest(".bars").style.setProperty("--left", `${gap.left - around.left}px`);
  plot.closest(".bars").style.setProperty("--width", `${gap.width}px`);
  plot.style.insetBlock = `${body.top - around.top}px ${-spec.padding.bottom}px`;
  const boxes = rowsOf(table).map((row) => row.getBoundingClientRect());
  for (const mark of spec.layer.flatMap((layer) => layer.data.values)) {
    if (mark.row === undefined) continue;
    mark.top = boxes[mark.row].top - body.top;
    mark.bottom = boxes[mark.row].bottom - body.top;
    mark.y = (mark.top + mark.bottom) / 2 + (mark.shift ?? 0);
  }
  const width = gap.width - spec.padding.left - spec.padding.right;
  await draw(plot, { ...spec, width, height: body.height }, config);
  // It stretches with the rows, whose heights are rounded otherwise in print.
  plot.querySelector("svg").setAttribute("preserveAspectRatio", "none");
}

export function startFigures(packed) {
  for (const plot of document.querySelectorAll("[data-spec]")) {
    const [spec, config] = [packed[plot.dataset.spec], packed[0]];
    const bars = plot.closest(".bars")?.querySelector("table");
    const values = plot.closest("figure").querySelector(".values table") ?? bars;
    const lines = (row) => (rowsOf(values)[row] ? linesOf(values, rowsOf(values)[row]) : []);
    if (bars) {
      keepDrawn(plot, bars, () => drawBars(plot, bars, spec, config));
      bars.addEventListener("sorted", () => redraw(plot));
      tipWithin(bars, (target) => lines(rowsOf(bars).indexOf(target.closest("tr"))));
    } else {
      keepDrawn(plot, plot, () => draw(plot, spec, config));
      tipWithin(plot, (target) => lines(rowAt(target)));
    }
  }
}
