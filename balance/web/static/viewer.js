// Shows a report over the page: a replay, each card's worth, or a search's.

import { button, byId, fill, make } from "./dom.js";
import { start } from "./errands.js";
import { state, watch } from "./server.js";

const EXAMPLES = { win: "a win", loss: "a loss", tie: "a tie", timeout: "a timeout" };
const ON_THE_DIALS = "Here the baseline is the version on the dials.";
const viewer = byId("viewer");

// The frame may run its own scripts, and has no way to this page or to the server.
export function view(title, address) {
  const frame = make("iframe", { title, sandbox: "allow-scripts", src: address });
  frame.onload = () => frame.focus();
  byId("viewer-title").textContent = title;
  byId("viewer-save").href = `${address}?save`;
  viewer.querySelector("iframe")?.remove();
  viewer.append(frame);
  if (!viewer.open) viewer.showModal();
}

function showWorth() {
  const known = state.errands.worth;
  const show = (errand) => view(`${byId("worth").textContent} ${ON_THE_DIALS}`, errand.report);
  if (known?.state === "done" && known.stamp === state.stamp) show(known);
  else start("worth", {}, show);
}

function drawExamples() {
  const buttons = Object.entries(state.answer.examples ?? {}).map(([outcome, index]) => {
    const isOfASeat = state.game.is_competitive && (outcome === "win" || outcome === "loss");
    const title = `Replay ${EXAMPLES[outcome]}${isOfASeat ? " for seat 1" : ""}`;
    const replay = () => start("replay", { index }, (errand) => view(title, errand.report));
    return button(title, replay, { "data-focus": outcome });
  });
  fill(byId("examples"), ...buttons);
}

function drawWorthButton() {
  const hasDeck = state.dials.some((each) => each.is_deck);
  byId("worth").textContent = `What is each ${hasDeck ? "card" : "figure"} worth?`;
}

byId("worth").onclick = showWorth;
byId("viewer-close").onclick = () => viewer.close();
viewer.onclose = () => viewer.querySelector("iframe")?.remove();
// The frame keeps its keys to itself, and says so when Escape is pressed.
addEventListener("message", ({ source, data }) => {
  if (data === "escape" && source === viewer.querySelector("iframe")?.contentWindow) viewer.close();
});
watch(["answer"], drawExamples);
watch(["dials"], drawWorthButton);
