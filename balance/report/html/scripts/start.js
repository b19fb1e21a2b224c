// Unpacks what the page carries, and starts each of the other scripts.

async function unpack() {
  const text = atob(document.getElementById("packed").textContent);
  const bytes = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Puts in the markup that was too long to stand in the page. Its names are already escaped. */
function complete(packed) {
  for (const place of document.querySelectorAll("[data-later]")) {
    place.outerHTML = packed[place.dataset.later];
  }
  for (const body of document.querySelectorAll("[data-rest]")) {
    body.insertAdjacentHTML("beforeend", packed[body.dataset.rest]);
  }
}

/** Paper gets the page as it is laid out, made smaller, since the figures were drawn to fit it. */
function fitToPaper() {
  const main = document.querySelector("main");
  main.style.setProperty("--on-screen", main.clientWidth);
  document.querySelector("#replay + details")?.setAttribute("open", "");
}

const packed = await unpack();
for (const values of document.querySelectorAll("details.values")) values.open = false;
for (const remark of document.querySelectorAll(".unscripted")) remark.remove();
document.body.classList.add("has-scripts");
complete(packed);
startTables();
startTips();
startReplay(packed);
startDials(packed);
startFigures(packed);
addEventListener("beforeprint", fitToPaper);
// A page that shows this one in a frame cannot hear its keys.
addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("escape", "*"));
