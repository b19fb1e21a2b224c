// The deck: a row for each card, with its copies and, once asked for, its worth.

import { Control } from "./control.js";
import { byId, fill, make, say } from "./dom.js";
import { state, watch } from "./server.js";

let rows = [];
let drawn = "";
let lastWorth = { cells: {} };

function draw() {
  const dials = state.dials.filter((each) => each.is_deck);
  if (JSON.stringify(dials) === drawn) return;
  drawn = JSON.stringify(dials);
  rows = dials.map(makeRow);
  const decks = Map.groupBy(rows, (row) => row.control.dial.entry);
  const bodies = [...decks].map(([name, own]) => {
    const heading = name && make("tr", {}, make("th", { colSpan: 3, className: "pile" }, name));
    return make("tbody", {}, heading, ...own.flatMap((row) => row.elements));
  });
  byId("deck").hidden = !rows.length;
  fill(byId("cards"), ...bodies);
}

function makeRow(dial) {
  const control = new Control(dial);
  const worth = make("div", { className: "worth" });
  const cells = [
    make("th", { scope: "row" }, control.label, worth),
    make("td", {}, control.was),
    make("td", {}, control.field),
  ];
  const refusal = make("tr", { className: "refusal" }, make("td", { colSpan: 3 }, control.error));
  return { control, worth, elements: [make("tr", {}, ...cells), refusal] };
}

function sum(own, countOf) {
  return own.reduce((total, row) => total + Number(countOf(row.control)), 0);
}

function drawTotal() {
  const { now, was } = state.values;
  const asTyped = (control) =>
    control.unanswered && /^\d+$/.test(control.input.value)
      ? control.input.value
      : now[control.dial.key];
  const total = sum(rows, asTyped);
  const before = sum(rows, ({ dial }) => (dial.key in was ? was[dial.key] : now[dial.key]));
  const cards = `${total} ${total === 1 ? "card" : "cards"}`;
  const decks = [...Map.groupBy(rows, (row) => row.control.dial.entry)];
  const each = decks.map(([name, own]) => `${name} ${sum(own, asTyped)}`).join(", ");
  const words = total === before ? cards : `${cards}, was ${before}`;
  say(byId("total"), decks.length > 1 ? `${words} (${each})` : words);
}

// An old worth is struck out and not removed, or the rows would move under the pointer.
function drawWorth() {
  if (state.errands.worth?.cells) lastWorth = state.errands.worth;
  const isOld = lastWorth.stamp !== state.stamp;
  for (const { control, worth } of rows) {
    const lines = (lastWorth.cells[control.dial.key] ?? []).map(inWords);
    fill(
      worth,
      isOld ? make("s", { title: "Of an earlier version" }, ...lines) : make("div", {}, ...lines),
    );
  }
}

function inWords({ step, change, interval, is_clear }) {
  const size = make(is_clear ? "strong" : "span", {}, is_clear ? change : "no clear change");
  return make(
    "div",
    {},
    step > 0 ? "One more: " : "One fewer: ",
    size,
    interval && ` (${interval})`,
  );
}

watch(["dials"], draw);
watch(["dials", "values", "sending"], drawTotal);
watch(["dials", "errands", "stamp"], drawWorth);
