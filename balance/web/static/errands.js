// Work that takes a while: asking for it, its progress, stopping it, and what is done with it after.

import { button, byId, fill, make, say } from "./dom.js";
import { act, state, watch } from "./server.js";

const TITLES = {
  worth: "Trying one more and one fewer of each",
  replay: "Playing that game again",
  tune: "Searching",
  file: "Making the file",
};
const awaited = new Map();
const displays = new Map();

// `then` is given the errand once it is done.
export async function start(kind, asked, then = () => {}) {
  const refusal = await act("start", { ...asked, kind });
  displayOf(kind).refusal = refusal;
  if (!refusal) awaited.set(kind, then);
  draw();
}

function displayOf(kind) {
  if (!displays.has(kind)) {
    const display = {
      refusal: "",
      bar: make("progress", { "aria-label": TITLES[kind] }),
      words: make("span"),
      stop: button("Stop", () => act("stop", { kind })),
      message: make("p", { role: "status" }),
    };
    display.busy = make("div", { className: "buttons" }, display.bar, display.stop, display.words);
    fill(byId(`${kind}-state`), display.busy, display.message);
    displays.set(kind, display);
  }
  return displays.get(kind);
}

function drawOne(kind) {
  const errand = state.errands[kind] ?? {};
  const { refusal, bar, words, busy, message } = displayOf(kind);
  const progress = errand.state === "running" ? state.progress : null;
  busy.hidden = errand.state !== "waiting" && errand.state !== "running";
  if (progress?.share) bar.value = progress.share;
  else bar.removeAttribute("value");
  const how = progress?.text.replace(/^Playing: /, "") ?? "waiting its turn";
  say(words, how.includes(": ") ? how : `${TITLES[kind]}: ${how}`);
  const notes = errand.stamp === state.stamp ? (errand.notes ?? []) : [];
  message.className = refusal || errand.state === "failed" ? "error" : "quiet";
  say(message, refusal || errand.message || notes.join(" "));
  if (busy.hidden && awaited.has(kind)) {
    if (errand.state === "done") awaited.get(kind)(errand);
    awaited.delete(kind);
  }
}

function draw() {
  for (const kind of Object.keys(TITLES)) drawOne(kind);
}

watch(["errands", "progress", "stamp"], draw);
