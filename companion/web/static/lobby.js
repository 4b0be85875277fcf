// The big screen between matches: everybody's standings, and the way in.
import { api } from "./api.js";
import { attempt, fill, h } from "./dom.js";
import { fitAll } from "./fit.js";
import { invitation } from "./invitation.js";
import { tables } from "./standings.js";
import { t } from "./words.js";

/** @import { Standings } from "./state.js" */

/** Of one game, or of all. Long tables go on in another column. @param {string} [game] */
export function wideStandings(game) {
  const box = h(".wide-standings", { "data-fit": "0.3 1.6" });
  attempt(async () => {
    /** @type {Standings} */
    const all = await api("GET", "standings");
    const players = all.players.filter((row) => row.game === (game ?? row.game));
    const rows = game ? Infinity : Math.max(8, Math.ceil(2 * Math.sqrt(players.length)));
    fill(box, players.length ? tables({ ...all, players }, undefined, rows) : h("p.panel", {}, t("tv.welcome")));
    fitAll();
  });
  return box;
}

export function lobby() {
  const way = h(".panel.stack.middle.way-in");
  attempt(async () => fill(way, await invitation()));
  return h(".lobby", {}, wideStandings(), way);
}
