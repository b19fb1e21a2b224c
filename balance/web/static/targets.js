// Targets, what may change to meet them, and the answer that the search gives.

import { button, byId, fill, make, options } from "./dom.js";
import { start } from "./errands.js";
import { act, state, watch } from "./server.js";
import { view } from "./viewer.js";

let question = null;
let aims = [];
let drawn = "";

function blankTarget() {
  return { measure: aims[0].id, low: "", high: "" };
}

function blankKnob() {
  return { key: state.knobs[0]?.[0] ?? "", low: "", high: "" };
}

function save() {
  act("question", question);
}

function redraw() {
  save();
  drawQuestion();
}

function row(list, at, choice, pairs, title) {
  const entry = question[list][at];
  const aim = aims.find((each) => each.id === entry.measure);
  const own = (part, properties) => ({
    "aria-label": `${title} ${at + 1}: ${part}`,
    "data-focus": `${at} ${part}`,
    ...properties,
  });
  const select = make("select", own("what"), ...options(pairs));
  select.value = entry[choice];
  select.onchange = () => {
    entry[choice] = select.value;
    redraw();
  };
  const end = (name, part) => {
    const input = make("input", own(part, { value: entry[name], inputMode: "decimal" }));
    input.placeholder = list === "vary" ? "usual" : "any";
    input.oninput = () => {
      entry[name] = input.value;
      save();
    };
    return make("label", {}, `${part} `, input, aim?.is_rate && " %");
  };
  const remove = () => {
    question[list].splice(at, 1);
    redraw();
    byId(list === "vary" ? "add-vary" : "add-target").focus();
  };
  const ends = aim?.shape ? [] : [end("low", "from"), end("high", "to")];
  return make("div", { className: "buttons" }, select, ...ends, button("×", remove, own("remove")));
}

function drawQuestion() {
  const titles = aims.map((each) => [each.id, each.title]);
  const targets = question.targets.map((_, at) => row("targets", at, "measure", titles, "Target"));
  const knobs = question.vary.map((_, at) => row("vary", at, "key", state.knobs, "Change"));
  fill(byId("targets"), ...targets);
  fill(byId("vary"), ...knobs);
  byId("keep").checked = question.keep;
  byId("keep-label").hidden = !question.vary.some((each) => each.key.startsWith("deck."));
}

// Once drawn, the question is this page's own, so that no news can take a half-typed number away.
function drawWhenKnown() {
  aims = state.answer?.aims ?? aims;
  const offered = JSON.stringify([aims.map((each) => each.id), state.knobs]);
  if (!aims.length || offered === drawn) return;
  drawn = offered;
  const blank = { targets: [blankTarget()], vary: [blankKnob()], keep: false };
  question ??= state.question.targets ? state.question : blank;
  drawQuestion();
}

function drawAnswer() {
  const tuned = state.errands.tune;
  if (tuned?.state !== "done") return fill(byId("tuned"));
  const lines = [...tuned.findings, ...tuned.warnings.map((text) => `Warning: ${text}`)];
  if (!tuned.reached) lines.push("To do better, let more change, or widen a range or a target.");
  const verb = tuned.reached ? "Apply it" : "Apply the nearest";
  const canApply = tuned.stamp === state.stamp && Object.keys(tuned.changes).length > 0;
  const isApplied = tuned.applied_as === state.stamp;
  const isOld = tuned.stamp !== state.stamp && !isApplied;
  const apply = button(`${verb} to the dials`, () => act("apply"));
  apply.classList.toggle("main", tuned.reached);
  const report = button("See the search's report", () => view("The search", tuned.report));
  apply.dataset.focus = "apply";
  report.dataset.focus = canApply ? "report" : "apply";
  fill(
    byId("tuned"),
    isOld && make("p", { className: "was" }, "Out of date: this was for an earlier version."),
    make("div", { className: isOld ? "stale" : "" }, ...lines.map((text) => make("p", {}, text))),
    make("div", { className: "buttons" }, canApply && apply, report, isApplied && "Applied."),
  );
}

function adding(list, blank) {
  return () => {
    if (!question) return;
    question[list].push(blank());
    redraw();
    byId(list).lastElementChild.querySelector("select").focus();
  };
}

byId("add-target").onclick = adding("targets", blankTarget);
byId("add-vary").onclick = adding("vary", blankKnob);
byId("keep").onchange = () => {
  question.keep = byId("keep").checked;
  save();
};
byId("question").onsubmit = (event) => {
  event.preventDefault();
  start("tune", question ?? {});
};
watch(["answer", "knobs"], drawWhenKnown);
watch(["errands", "stamp"], drawAnswer);
