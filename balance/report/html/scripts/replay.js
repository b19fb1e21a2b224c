// Steps through a game's turns, by buttons, a slider and keys.

export function startReplay(packed) {
  const area = document.getElementById("replay");
  if (!area) return;
  const { turns, shapes } = packed[area.dataset.turns];
  const part = (selector) => area.querySelector(selector);
  const slider = part("input");
  const last = turns.length - 1;
  const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last };
  const paragraphs = (texts = []) => texts.map((text) => element("p", text));
  // The shapes are our own markup, in which every name was escaped as it was written.
  const markup = (numbers = []) => numbers.map((number) => shapes[number]).join("");

  function show() {
    const at = slider.valueAsNumber;
    const turn = turns[at];
    slider.setAttribute("aria-valuetext", turn.heading);
    part("h3").textContent = turn.heading;
    part(".lines").replaceChildren(...paragraphs(turn.lines));
    part(".state").replaceChildren(...paragraphs(turn.state));
    part(".ending").hidden = at < last;
    part(".table-top").hidden = !turn.board;
    for (const [name, value] of Object.entries(turn.frame ?? {})) {
      part(".board").setAttribute(name, value);
    }
    part(".board").innerHTML = markup(turn.board);
    part(".key").innerHTML = markup(turn.key);
    for (const button of area.querySelectorAll("button")) {
      button.setAttribute("aria-disabled", at === (steps[button.dataset.key] < 0 ? 0 : last));
    }
  }

  function step(key) {
    slider.valueAsNumber += steps[key];
    show();
  }

  for (const button of area.querySelectorAll("button")) {
    button.addEventListener("click", () => step(button.dataset.key));
  }
  slider.addEventListener("input", show);
  document.addEventListener("keydown", (event) => {
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isModified || !(event.key in steps) || event.target.closest(".scrolling, [data-many]"))
      return;
    event.preventDefault();
    step(event.key);
  });
  show();
}
