// Each part of the page draws itself from the server's news.

import "./answer.js";
import "./deck.js";
import "./files.js";
import "./settings.js";
import "./targets.js";
import "./versions.js";
import { byId, say } from "./dom.js";
import { listen, state, watch } from "./server.js";

watch(["game"], () => {
  say(byId("title"), state.game.title);
  document.title = `${state.game.title} – balance`;
});
watch(["offline", "trouble"], () => {
  byId("offline").hidden = !state.offline;
  byId("trouble").hidden = !state.trouble;
  say(byId("trouble"), state.trouble && `${state.trouble}\nIt is read again when you save it.`);
});
byId("skip").onclick = () => byId("answer").focus();
listen();
