// A sweep's controls: they pick a scenario, and the slice through it along each setting.

const MOST_EACH_SIDE = 60;

export function startDials(packed) {
  const area = document.getElementById("dials");
  if (!area) return;
  const sweep = packed[area.dataset.sweep];
  const controls = [...area.querySelectorAll("input, select")];
  const plots = [...area.querySelectorAll(".plot")];
  const table = area.querySelector("table");
  const scenarios = new Map(sweep.places.map((place, at) => [place, at]));
  const place = () => controls.map((control) => Number(control.value));
  const scenarioWith = (dial, value) => scenarios.get(place().with(dial, value).join());
  const nameOf = (dial) => controls[dial].labels[0].textContent;

  function slice(dial) {
    const chosen = place()[dial];
    const near = [...sweep.values[dial].keys()].filter(
      (row) => Math.abs(row - chosen) <= MOST_EACH_SIDE,
    );
    return near.map((row) => {
      const at = scenarioWith(dial, row);
      const [value, low, high] = sweep.levels.map((end) => (end[at] ?? Number.NaN) * sweep.step);
      return { row, value, low, high, chosen: row === chosen ? value : null };
    });
  }

  function lines(dial, row) {
    if (row === undefined) return [];
    const at = scenarioWith(dial, Number(row));
    const setting = [nameOf(dial), sweep.values[dial][row]];
    if (at === undefined) return [setting, ["", "Could not be played"]];
    const [value, interval, change, range] = sweep.figures[0].map((column) => column[at]);
    const figure = [rowsOf(table)[0].cells[0].textContent, `${value} (${interval})`];
    return change ? [setting, figure, ["Change", `${change} (${range})`]] : [setting, figure];
  }

  function show() {
    const at = scenarios.get(place().join());
    const values = place().map((value, dial) => sweep.values[dial][value]);
    controls.forEach((control, dial) => {
      if (control.type !== "range") return;
      control.setAttribute("aria-valuetext", values[dial]);
      control.previousElementSibling.textContent = values[dial];
    });
    const settings = values.map((value, dial) => `${nameOf(dial)}: ${value}`);
    area.querySelector("h3").textContent = settings.join(" · ");
    area.querySelector(".verdict").textContent =
      at === undefined ? "This scenario could not be played." : `Verdict: ${sweep.verdicts[at]}`;
    rowsOf(table).forEach((row, measure) => {
      sweep.figures[measure].forEach((column, cell) => {
        row.cells[cell + 1].textContent = column[at] ?? "–";
      });
    });
    plots.forEach(redraw);
  }

  controls.forEach((control, dial) => {
    if (control.type !== "range") {
      for (const [at, text] of sweep.values[dial].entries()) control.add(new Option(text, at));
    }
    control.value = sweep.places[0].split(",")[dial];
    control.addEventListener("input", show);
    const [plot, spec] = [plots[dial], sweep.specs[dial]];
    keepDrawn(plot, plot, () => draw(plot, { ...spec, data: { values: slice(dial) } }, packed[0]));
    tipWithin(plot, (target) => lines(dial, rowAt(target)));
    plot.addEventListener("click", (event) => {
      control.value = rowAt(event.target) ?? control.value;
      show();
    });
  });
  show();
}
