// Tells a phone that has lost its seat or the policeman's part, also when its page is opened again.
import { api, app } from "./api.js";
import { button } from "./dom.js";
import { remark } from "./notes.js";
import { t } from "./words.js";

/** @typedef {{ role: string, name: string, match: number, at: number }} Held */

const REMEMBERED_FOR_MS = 60 * 60 * 1000;

export function giveUp() {
  localStorage.removeItem("role");
  app.render();
}

/** @type {(scene: import("./games.js").Scene) => import("./message.js").Messages} */
export function lostRole({ match }) {
  const { role } = app.state.me;
  if (role)
    localStorage.setItem(
      "role",
      JSON.stringify({ role, name: match.policeman?.name ?? "", match: match.id, at: Date.now() }),
    );
  /** @type {Held | null} */
  const held = JSON.parse(localStorage.getItem("role") ?? "null");
  if (role || !held || Date.now() - held.at > REMEMBERED_FOR_MS) return null;
  const sameMatch = held.match === match.id;
  const own = { personal: true, cancel: giveUp };
  if (held.role !== "policeman")
    return (
      sameMatch &&
      app.state.claimed.includes(held.role) &&
      remark("note", t("seat.lost", { player: match.players[Number(held.role)] }), own)
    );
  const again = button(t("desk.again"), () => api("PUT", "role", { role: held.role, name: held.name }), "primary");
  const isWanted = !match.policeman && !match.options.score_only && match.options.policeman !== "nobody";
  return (
    (sameMatch || isWanted) &&
    remark(sameMatch || !match.round.started ? "note" : "past", t(sameMatch ? "desk.lost" : "desk.ended"), {
      ...own,
      answers: !match.policeman && again,
    })
  );
}
