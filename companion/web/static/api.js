// Talking to the table's computer, and keeping up with it.
import { language } from "./words.js";

/** @import { Play, State } from "./types.js" */

const PATIENCE_MS = 10_000, UPLOAD_PATIENCE_MS = 60_000;

// Until the first message `state` is null, and nothing but the page's frame is drawn.
export const app = { state: /** @type {State} */ (/** @type {unknown} */ (null)), online: true, admitted: true, sentAt: 0, render() {} };

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
export async function api(method, path, body) {
  const upload = body instanceof Blob, giveUp = new AbortController();
  const address = `/api/${path}${path.includes("?") ? "&" : "?"}lang=${language}`;
  const content = upload ? { body } : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  if (method !== "GET" && !upload) app.sentAt = Date.now();
  const timer = setTimeout(() => giveUp.abort(), upload ? UPLOAD_PATIENCE_MS : PATIENCE_MS);
  const response = await fetch(address, { method, signal: giveUp.signal, ...content }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (!response?.ok) throw Object.assign(new Error(answer?.key ?? "error.offline"), { status: response?.status, values: answer?.values });
  return answer;
}

/** @type {(event: Play, more?: object) => Promise<void>} */
export const tell = (event, more = {}) => api("POST", "events", { event, edits: app.state.edits, ...more });

/** What this phone alone prefers. @param {string} name */
export const preference = (name) => localStorage.getItem(name) === "on";
/** @type {(name: string, on: boolean) => void} */
export function prefer(name, on) {
  localStorage.setItem(name, on ? "on" : "off");
  app.render();
}

/** @type {EventSource | undefined} */
let stream;
let heardAt = 0, checking = false;

/** @param {boolean} online */
function setOnline(online) {
  if (online === app.online) return;
  app.online = online;
  app.render();
}

export function connect() {
  if (checking) return;
  stream?.close();
  // A browser allows six connections to one computer, so a tab that nobody looks at gives its own up.
  if (document.hidden && app.state && !preference("speak") && !preference("whistle")) return;
  heardAt = Date.now();
  stream = new EventSource(`/api/stream?lang=${language}`);
  stream.addEventListener("alive", () => (heardAt = Date.now()));
  stream.onmessage = ({ data }) => {
    heardAt = Date.now();
    Object.assign(app, { state: JSON.parse(data), online: true, admitted: true });
    app.render();
    if (document.hidden && !preference("speak") && !preference("whistle")) stream?.close();
  };
  stream.onerror = async () => {
    setOnline(false);
    checking = true;
    app.admitted = await api("GET", "state").then(() => true, (error) => error.status !== 401);
    checking = false;
    if (!app.admitted) app.render();
  };
}

const reconnect = () => app.admitted && stream && connect();
// A locked phone loses the stream without being told, so silence counts as a loss.
setInterval(() => app.admitted && stream && Date.now() - heardAt > PATIENCE_MS && (setOnline(false), connect()), 1000);
document.addEventListener("visibilitychange", reconnect);
addEventListener("online", reconnect);
