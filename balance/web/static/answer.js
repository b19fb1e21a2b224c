// The figures of the present version beside the baseline's, and how far they can be trusted yet.

import { drawChart } from "./chart.js";
import { byId, fill, make, say } from "./dom.js";
import { state, watch } from "./server.js";

const STATUS = { new: "New: ", gone: "No longer: " };

// A value over its interval.
export function cell([value, interval] = [], isClear = false) {
  return make("td", {}, make(isClear ? "strong" : "span", {}, value), make("small", {}, interval));
}

function drawFigures() {
  const { figures = [], cautions = [], curve, error } = state.answer;
  const isPair = figures.some((each) => each.after.length);
  const headings = isPair ? ["Baseline", "Now", "Change"] : ["Baseline"];
  const head = headings.map((text) => make("th", { scope: "col" }, text));
  const corner = make("td", { className: "quiet" }, "Rates and averages, with 95% intervals");
  const rows = figures.map((each) => {
    const more = isPair ? [cell(each.after), cell(each.change, each.is_clear)] : [];
    const title = make("th", { scope: "row" }, each.title);
    return make("tr", { "data-figure": each.name }, title, cell(each.before), ...more);
  });
  const thead = rows.length > 0 && make("thead", {}, make("tr", {}, corner, ...head));
  fill(byId("figures"), thead, make("tbody", {}, ...rows));
  fill(byId("cautions"), ...cautions.map(caution));
  say(byId("failure"), error);
  drawChart(curve);
}

function caution({ text, status }) {
  return make("li", { className: status }, make("strong", {}, STATUS[status]), text);
}

function stateOfFigures() {
  const { answer, stamp, sending, offline, trouble, values } = state;
  if (!answer) return "waiting";
  const isBehind = answer.stamp !== stamp || sending.size > 0;
  if (isBehind || offline || trouble || Object.keys(values.refused).length) return "stale";
  return answer.is_final || answer.error ? "final" : "rough";
}

function stateInWords(now) {
  const { answer, aside, offline, trouble, values, errands } = state;
  if (offline || trouble) return "Out of date";
  if (Object.keys(values.refused).length) return "Out of date: a value was refused";
  if (now === "waiting") return aside || "Playing…";
  if (now === "stale") return `Out of date. ${aside || "Playing…"}`;
  if (answer.error) return "It could not be played";
  const games = `${answer.games.toLocaleString("en")} games, ${answer.who}`;
  const isPaused = Object.values(errands).some((each) => each.state === "running");
  if (now === "rough") return `Rough: ${games}. ${isPaused ? "Paused" : "Narrowing…"}`;
  return games;
}

function verdictInWords(now) {
  if (!state.values.changes.length || state.answer?.error) return "";
  if (Object.keys(state.values.refused).length) return "No verdict while a value is refused.";
  if (now === "final") return `Verdict: ${state.answer.verdict}.`;
  return "No verdict until all the games are played.";
}

// For when the figures have been scrolled out of sight.
function headline(now) {
  const [first] = state.answer?.figures ?? [];
  if (!first || now === "stale") return stateInWords(now);
  const values = [first.before[0], first.after[0]].filter(Boolean).join(" → ");
  const end = now === "rough" ? " (rough)" : state.answer.verdict && `: ${state.answer.verdict}`;
  return `${first.title} ${values}${end}`;
}

function drawState() {
  const now = stateOfFigures();
  const { changes } = state.values;
  byId("answer").dataset.state = now;
  say(byId("state"), stateInWords(now));
  say(byId("headline"), headline(now));
  say(byId("verdict"), verdictInWords(now));
  say(byId("changes"), changes.join("; ") || "Nothing is changed yet. Turn a dial.");
}

new IntersectionObserver((seen) => {
  byId("headline").hidden = seen.at(-1).isIntersecting;
}).observe(byId("figures"));
watch(["answer"], drawFigures);
watch(["answer", "stamp", "values", "sending", "offline", "trouble", "aside"], drawState);
