// Files in and out: a sheet that is dropped on the page, and what can be taken from it.

import { button, byId, fill, make, options, say } from "./dom.js";
import { start } from "./errands.js";
import { post, state, watch } from "./server.js";

let lastFile = null;

async function send(file) {
  const about = new URLSearchParams({ name: file.name });
  for (const id of ["use", "tab", "name_column", "count_column"]) about.set(id, byId(id).value);
  const limit = state.game.most_bytes;
  const tooLarge = `${file.name} is too large: the limit is ${limit >> 20} MB.`;
  const error = file.size > limit ? tooLarge : await post(`drop?${about}`, file);
  lastFile = file;
  say(byId("drop-error"), error);
  byId("drop-again").hidden = !error;
  if (error) byId("drop-again").scrollIntoView({ block: "nearest" });
}

function download(errand) {
  make("a", { href: errand.file, download: "" }).click();
}

function listed(texts) {
  return texts.map((text) => make("li", {}, text));
}

function drawGame() {
  const { uses, sheets, notes } = state.game;
  const offer = (text, asked) => button(text, () => start("file", asked, download));
  fill(byId("use"), ...options([["", "What it looks like"], ...uses]));
  fill(byId("notes"), ...listed(notes));
  fill(
    byId("takeaways"),
    offer("Before and after, as a PDF", { what: "pdf" }),
    offer("Rules file", { what: "rules" }),
    ...sheets.map(([key, words]) => offer(`${words} sheet`, { what: "sheet", key })),
  );
}

byId("file").onchange = async ({ target }) => {
  if (target.files.length) await send(target.files[0]);
  target.value = "";
};
byId("drop-again").onclick = () => send(lastFile);
byId("copy").onclick = () => {
  byId("command").select();
  navigator.clipboard?.writeText(byId("command").value).catch(() => {});
};
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  for (const file of files) {
    await send(file);
    if (byId("drop-error").textContent) break;
  }
});
watch(["game"], drawGame);
watch(["notices"], () => {
  fill(byId("notices"), ...listed(state.notices));
  if (state.notices.length) byId("notices").scrollIntoView({ block: "nearest" });
});
watch(["command"], () => {
  byId("command").value = state.command;
});
