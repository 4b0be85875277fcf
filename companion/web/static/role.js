// Tells a phone that has lost its seat or the policeman's part, also when its page is opened again.
import { api, app } from "./api.js";
import { button, h } from "./dom.js";
import { notice } from "./pieces.js";
import { t } from "./words.js";

/** @typedef {{ role: string, name: string, match: number, at: number }} Held */

const REMEMBERED_FOR_MS = 60 * 60 * 1000;

export function giveUp() {
  localStorage.removeItem("role");
  app.render();
}

/** @param {import("./types.js").Scene} scene */
export function lostRole({ match }) {
  const { role } = app.state.me;
  if (role) localStorage.setItem("role", JSON.stringify({ role, name: match.policeman?.name ?? "", match: match.id, at: Date.now() }));
  /** @type {Held | null} */
  const held = JSON.parse(localStorage.getItem("role") ?? "null");
  if (role || !held || Date.now() - held.at > REMEMBERED_FOR_MS) return null;
  const close = button(t("close"), giveUp), sameMatch = held.match === match.id;
  if (held.role !== "policeman")
    return sameMatch && app.state.claimed.includes(held.role) && notice("hint", "role", h("p", {}, t("seat.lost", { player: match.players[Number(held.role)] })), close);
  const again = button(t("desk.again"), () => api("PUT", "role", { role: held.role, name: held.name }), "primary");
  return (sameMatch || !match.policeman) && notice("hint", "role", h("p", {}, t(sameMatch ? "desk.lost" : "desk.ended")), h(".row", {}, !match.policeman && again, close));
}
