// Asking things of the table's computer, and what this device alone prefers.
import { language } from "./words.js";

/** @import { Play, State } from "./state.js" */

export const PATIENCE_MS = 10_000;
const UPLOAD_PATIENCE_MS = 60_000;
export const PREFERENCES = ["whistle", "tv", "asks", "unseen", "hole-cards", "quiet"];

export const app = {
  // Until the first message it is null, and nothing but the page's frame is drawn.
  state: /** @type {State} */ (/** @type {unknown} */ (null)),
  online: true,
  admitted: true,
  changesSent: 0,
  render() {},
};

/** @type {(method: string, path: string, body?: object, patience?: number) => Promise<any>} */
export async function api(method, path, body, patience = body instanceof Blob ? UPLOAD_PATIENCE_MS : PATIENCE_MS) {
  const upload = body instanceof Blob;
  const giveUp = new AbortController();
  const address = `/api/${path}${path.includes("?") ? "&" : "?"}lang=${language}`;
  const content = upload
    ? { body }
    : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  if (method !== "GET" && !upload) app.changesSent++;
  const timer = setTimeout(() => giveUp.abort(), patience);
  const response = await fetch(address, { method, signal: giveUp.signal, ...content }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (!response?.ok)
    throw Object.assign(new Error(answer?.key ?? "error.offline"), {
      status: response?.status,
      values: answer?.values,
    });
  return answer;
}

/** @type {(event: Play, more?: object) => Promise<void>} */
export const tell = (event, more = {}) => api("POST", "events", { event, edits: app.state.edits, ...more });

/** @type {(name: string, otherwise?: boolean) => boolean} */
export const preference = (name, otherwise = false) => (localStorage.getItem(name) ?? (otherwise && "on")) === "on";

/** @type {(name: string, on: boolean) => void} */
export function prefer(name, on) {
  localStorage.setItem(name, on ? "on" : "off");
  app.render();
}
