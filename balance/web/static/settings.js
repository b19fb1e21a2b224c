// Every dial but the deck's: who plays, at the top; and the rest in groups that can be searched.

import { Control } from "./control.js";
import { byId, fill, make, say } from "./dom.js";
import { state, watch } from "./server.js";

const MOST_OPENED = 40;
const opened = new Set();
let badges = [];
let atTop = "";

function drawTop() {
  const dials = state.dials.filter((each) => each.is_at_top);
  if (JSON.stringify(dials) === atTop) return;
  atTop = JSON.stringify(dials);
  fill(byId("conditions"), ...dials.map((dial) => new Control(dial).block()));
}

function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();
}

function matches(dial, words) {
  const text = [dial.key, dial.group, dial.entry, dial.label, dial.description].join(" ");
  const own = plain(text);
  return words.every((word) => own.includes(word));
}

// What is in it is made only when it is opened, as a large deck has thousands of figures.
function folder(id, title, dials, isOpen, contents) {
  const badge = make("span", { className: "was" });
  const summary = make("summary", { "data-focus": id }, title, badge);
  const details = make("details", { open: isOpen || opened.has(id) }, summary);
  const build = () => {
    if (details.open && details.children.length === 1) details.append(...contents());
  };
  summary.onclick = () => (details.open ? opened.delete(id) : opened.add(id));
  details.ontoggle = () => {
    build();
    drawBadges();
  };
  build();
  badges.push({ badge, dials });
  return details;
}

function drawGroups() {
  const words = plain(byId("search").value).split(" ").filter(Boolean);
  const rest = state.dials.filter((each) => !each.is_deck && !each.is_at_top);
  const found = rest.filter((dial) => matches(dial, words));
  const isSearch = words.length > 0;
  const blocks = (dials) => dials.map((dial) => new Control(dial).block());
  const entries = (group, dials) =>
    [...Map.groupBy(dials, (dial) => dial.entry)].flatMap(([entry, own]) => {
      const isOpen = isSearch && found.length <= MOST_OPENED;
      return entry
        ? folder(`${group}/${entry}`, entry, own, isOpen, () => blocks(own))
        : blocks(own);
    });
  badges = [];
  const groups = [...Map.groupBy(found, (dial) => dial.group)].map(([group, dials]) =>
    folder(group, group, dials, isSearch, () => entries(group, dials)),
  );
  fill(byId("settings"), ...groups);
  byId("no-match").hidden = groups.length > 0;
  drawBadges();
}

// So that neither a change nor a refusal is lost inside a closed group.
function drawBadges() {
  const { was, refused } = state.values;
  for (const { badge, dials } of badges) {
    const changes = dials.filter((dial) => dial.key in was).length;
    const isRefused = dials.some((dial) => dial.key in refused);
    badge.className = isRefused ? "error" : "was";
    if (isRefused) say(badge, "a value was refused");
    else say(badge, changes ? `${changes} changed` : "");
  }
}

// A game with no deck would otherwise open with no dial in sight.
function openFirstGroup() {
  if (opened.size || state.dials.some((each) => each.is_deck)) return;
  const first = state.dials.find((each) => !each.is_at_top && !each.is_of_strategy);
  if (first) opened.add(first.group);
}

byId("search").oninput = drawGroups;
watch(["game"], openFirstGroup);
watch(["dials"], drawTop);
watch(["dials"], drawGroups);
watch(["values"], drawBadges);
