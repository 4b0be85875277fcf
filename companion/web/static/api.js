// Talking to the table's computer, and keeping up with it.
import { language } from "./words.js";

export const app = { state: null, online: true, admitted: true, sentAt: 0, render() {} };

export async function api(method, path, body) {
  const json = body !== undefined && !(body instanceof Blob);
  const address = `/api/${path}${path.includes("?") ? "&" : "?"}lang=${language}`;
  const options = { method, body: json ? JSON.stringify(body) : body, headers: json ? { "Content-Type": "application/json" } : {} };
  if (method !== "GET") app.sentAt = Date.now();
  const response = await fetch(address, options).catch(() => Promise.reject(new Error("error.offline")));
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw Object.assign(new Error(answer?.key ?? "error.offline"), { status: response.status, values: answer?.values });
  return answer;
}

export const tell = (event, more = {}) => api("POST", "events", { event, edits: app.state.edits, ...more });

// What this phone alone prefers.
export const preference = (name) => localStorage.getItem(name) === "on";
export function prefer(name, on) {
  localStorage.setItem(name, on ? "on" : "off");
  app.render();
}

let stream, heardAt = 0, checking = false;

function setOnline(online) {
  if (online === app.online) return;
  app.online = online;
  app.render();
}

export async function connect() {
  if (checking) return;
  stream?.close();
  heardAt = Date.now();
  stream = new EventSource(`/api/stream?lang=${language}`);
  stream.addEventListener("alive", () => (heardAt = Date.now()));
  stream.onmessage = ({ data }) => {
    heardAt = Date.now();
    Object.assign(app, { state: JSON.parse(data), online: true, admitted: true });
    app.render();
  };
  stream.onerror = async () => {
    setOnline(false);
    checking = true;
    app.admitted = await api("GET", "state").then(() => true, (error) => error.status !== 401);
    checking = false;
    if (!app.admitted) app.render();
  };
}

// A locked phone loses the stream without being told, so silence counts as a loss.
setInterval(() => app.admitted && stream && Date.now() - heardAt > 10000 && (setOnline(false), connect()), 1000);
document.addEventListener("visibilitychange", () => !document.hidden && app.admitted && stream && connect());
addEventListener("online", () => app.admitted && stream && connect());
