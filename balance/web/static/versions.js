// Named versions side by side; and undo and redo.

import { cell } from "./answer.js";
import { button, byId, fill, make, say } from "./dom.js";
import { act, state, watch } from "./server.js";

async function attempt(action, asked) {
  const error = await act(action, asked);
  say(byId("version-error"), error);
  return !error;
}

function heading({ name, changes, is_now }) {
  const action = (text, verb) =>
    button(text, () => attempt(verb, { name }), {
      "aria-label": `${text} ${name}`,
      "data-focus": `${verb} ${name}`,
    });
  return make(
    "th",
    { scope: "col" },
    make("div", {}, name, is_now && make("span", { className: "was" }, "on the dials")),
    make("small", {}, changes.join("; ") || "No change"),
    make("div", { className: "buttons" }, action("Use", "restore"), action("Remove", "remove")),
  );
}

function figureCell(version, name) {
  const found = version.figures?.find((each) => each.name === name);
  if (!found) return make("td", {}, "–");
  const [change, interval] = found.change;
  const value = found.after[0] ?? found.before[0];
  const element = cell([value, change ? `${change} (${interval})` : ""], found.is_clear);
  element.classList.toggle("rough", !version.is_final);
  return element;
}

function verdictCell({ error, is_final, verdict }) {
  if (error) return make("td", { className: "error" }, error);
  return make("td", {}, is_final ? verdict : "still playing");
}

function draw() {
  const { versions } = state;
  byId("versions").parentElement.hidden = !versions.length;
  const bestKnown = versions.toSorted((a, b) => Boolean(a.is_final) - Boolean(b.is_final));
  const figures = new Map(
    bestKnown.flatMap(({ figures = [], is_final }) =>
      figures.map((each) => [each.name, { ...each, is_final }]),
    ),
  );
  const row = (title, ...cells) => make("tr", {}, make("th", { scope: "row" }, title), ...cells);
  const rows = [...figures.values()].map(({ name, title, before, is_final }) => {
    const baseline = cell(before);
    baseline.classList.toggle("rough", !is_final);
    return row(title, baseline, ...versions.map((each) => figureCell(each, name)));
  });
  const head = [make("td"), make("th", { scope: "col" }, "Baseline"), ...versions.map(heading)];
  const verdicts = row("Verdict", make("td"), ...versions.map(verdictCell));
  fill(
    byId("versions"),
    make("thead", {}, make("tr", {}, ...head)),
    make("tbody", {}, ...rows, verdicts),
  );
}

// They are never disabled outright, which would throw the keyboard's focus away.
function drawButtons() {
  byId("undo").ariaDisabled = String(!state.values.can_undo);
  byId("redo").ariaDisabled = String(!state.values.can_redo);
}

byId("naming").onsubmit = async (event) => {
  event.preventDefault();
  if (await attempt("name", { name: byId("version-name").value })) byId("version-name").value = "";
};
byId("reset").onclick = () => attempt("restore", {});
byId("undo").onclick = () => act("undo");
byId("redo").onclick = () => act("redo");
document.addEventListener("keydown", (event) => {
  const isInText = event.target.matches("textarea, input:not([type=checkbox], [role=spinbutton])");
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isInText) return;
  event.preventDefault();
  act(event.shiftKey ? "redo" : "undo");
});
watch(["versions"], draw);
watch(["values"], drawButtons);
