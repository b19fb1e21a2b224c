// What the server has posted, and the requests that change it, which are sent one at a time.

// By the names in parts.py; and `progress`, `offline`, and `sending`, the dials not yet answered.
export const state = { sending: new Set(), errands: {} };

const listeners = [];
const RETRY_MS = 1000;
let revision = 0;
let queue = Promise.resolve();
let waiting = [];

// Calls `draw` whenever any of these parts has changed, once the first news has come.
export function watch(names, draw) {
  listeners.push({ names, draw });
}

export function changed(...names) {
  if (!state.values) return;
  for (const listener of listeners) {
    if (listener.names.some((name) => names.includes(name))) listener.draw();
  }
}

export async function listen() {
  for (;;) {
    const news = await fetch(`news?since=${revision}`)
      .then((reply) => reply.json())
      .catch(() => null);
    state.offline = !news;
    if (news) {
      revision = news.revision;
      Object.assign(state, news.parts, { progress: news.progress });
    }
    changed("offline", "progress", ...Object.keys(news?.parts ?? {}));
    for (const each of waiting) if (!news || each.revision <= revision) each.resolve();
    waiting = waiting.filter((each) => news && each.revision > revision);
    if (!news) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

// Resolves once the page shows what came of it: to the server's reason for refusing, or to "".
export function post(address, body) {
  const sent = queue.then(() =>
    fetch(address, { method: "POST", body })
      .then((reply) => reply.json())
      .catch(() => ({ error: "That did not reach balance serve." })),
  );
  queue = sent;
  return sent.then(async (reply) => {
    if (reply.revision > revision) {
      await new Promise((resolve) => waiting.push({ revision: reply.revision, resolve }));
    }
    return reply.error ?? "";
  });
}

export function act(action, asked = {}) {
  return post(`do/${action}`, JSON.stringify(asked));
}
