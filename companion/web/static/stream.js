// Keeping up with the table. A browser allows six connections to one computer, so one tab leads: it holds the stream,
// passes it on to the others, and makes the sounds.
import { api, app, PATIENCE_MS } from "./api.js";
import { language } from "./words.js";

const LEADER_ANSWERS_MS = 150;
// Safari has it from 15.4. Before that, each tab leads itself.
const tabs = window.BroadcastChannel && new BroadcastChannel("table");

/** @type {EventSource | undefined} */
let stream;
let latest = "";
let heardAt = 0;
let leadSince = 0;
let checking = false;

export const leads = () => Boolean(stream);
const passOn = () => stream && tabs?.postMessage({ news: [latest, app.online, app.admitted] });

/** @type {(state: string, online: boolean, admitted: boolean) => void} */
function take(state, online, admitted) {
  if (state === latest && online === app.online && admitted === app.admitted) return;
  latest = state || latest;
  Object.assign(app, { state: JSON.parse(latest || "null"), online, admitted });
  app.render();
}

function lead() {
  if (checking) return;
  stream?.close();
  heardAt = Date.now();
  leadSince = heardAt + Math.random(); // Two tabs may begin in one millisecond.
  tabs?.postMessage({ leadSince });
  stream = new EventSource(`/api/stream?lang=${language}`);
  stream.addEventListener("alive", () => {
    heardAt = Date.now();
    passOn();
  });
  stream.onmessage = ({ data }) => {
    heardAt = Date.now();
    take(data, true, true);
    passOn();
  };
  stream.onerror = async () => {
    take(latest, false, app.admitted);
    checking = true;
    const admitted = await api("GET", "state").then(
      () => true,
      (error) => error.status !== 401,
    );
    checking = false;
    take(latest, app.online, admitted);
    passOn();
  };
}

export function connect() {
  if (stream || !tabs) return lead();
  const asked = Date.now();
  tabs.postMessage({ asks: true });
  setTimeout(() => heardAt < asked && lead(), LEADER_ANSWERS_MS);
}

tabs?.addEventListener("message", ({ data }) => {
  if (data.asks && app.admitted) passOn();
  if (data.leaves) connect();
  if (data.news || data.leadSince) heardAt = Date.now();
  if (data.news) take(data.news[0], data.news[1], data.news[2]);
  if (data.leadSince > leadSince) {
    stream?.close();
    stream = undefined;
    app.render();
  }
});

const isUnderWay = () => app.admitted && heardAt > 0;
// A locked phone loses the stream without being told, so silence counts as a loss.
setInterval(() => {
  if (!isUnderWay() || Date.now() - heardAt < PATIENCE_MS) return;
  take(latest, false, true);
  connect();
}, 1000);
document.addEventListener("visibilitychange", () => !document.hidden && isUnderWay() && connect());
addEventListener("online", () => isUnderWay() && connect());
// Only a tab that has been tapped may make a sound, so that one takes the lead.
addEventListener("click", () => isUnderWay() && !stream && lead(), true);
addEventListener("pagehide", () => {
  if (!stream) return;
  stream.close();
  stream = undefined;
  tabs?.postMessage({ leaves: true });
});
