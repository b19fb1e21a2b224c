// The box that follows the pointer. It is only ever given text.

const tip = document.getElementById("tip");

export function element(tag, text = "") {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

/** `lines` are pairs of a name, which may be empty, and a value. With none, the box is hidden. */
export function showTip(event, lines = []) {
  tip.hidden = lines.length === 0;
  tip.replaceChildren();
  for (const [name, value] of lines) {
    const line = tip.appendChild(element("div"));
    if (name) line.append(element("span", `${name}: `));
    line.append(element("b", value));
  }
  if (tip.hidden) return;
  const { clientWidth, clientHeight } = document.documentElement;
  const near = (at, size, room) => Math.max(0, at + 14 + size > room ? at - 14 - size : at + 14);
  const x = near(event.clientX, tip.offsetWidth, clientWidth);
  const y = near(event.clientY, tip.offsetHeight, clientHeight);
  tip.style.translate = `${x}px ${y}px`;
}

/** Shows what `linesAt` gives for whatever is pointed at, or tapped, within `area`. */
export function tipWithin(area, linesAt) {
  for (const type of ["pointermove", "pointerdown"]) {
    area.addEventListener(type, (event) => showTip(event, linesAt(event.target)));
  }
  area.addEventListener("pointerleave", (event) => event.pointerType === "touch" || showTip());
}

export function startTips() {
  for (const board of document.querySelectorAll("svg.board")) {
    tipWithin(board, (target) => {
      const text = target.closest("[data-tip]")?.dataset.tip;
      return text ? [["", text]] : [];
    });
  }
  document.addEventListener("keydown", () => showTip());
  document.addEventListener("scroll", () => showTip());
  document.addEventListener("pointerdown", () => showTip(), { capture: true });
}
