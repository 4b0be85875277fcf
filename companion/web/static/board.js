// The scoreboard, live or replayed.
// @ts-nocheck
import { tell } from "./api.js";
import { button, h, live, sheet } from "./dom.js";
import { token } from "./pieces.js";
import { t } from "./words.js";

function adjust(scene, who) {
  const player = scene.match.players[who];
  const step = (by, label) => button(label, () => tell({ event: "adjust", player: who, by }, { edits: null }), "grow.repeats");
  sheet(t("adjust", { player }), (self) => [
    live(self, () => h(".row.tight", {}, step(-1, "−1"), h("p.code", { "aria-live": "polite" }, scene.match.scores[who]), step(1, "+1"))),
    h("p.soft", {}, t("adjust.help")),
  ]);
}

function player(scene, who, edit) {
  const { round, scores, goal, players } = scene.match;
  const states = [
    round?.winners?.includes(who) && "winner",
    round?.turn === who && !round.winners && "turn",
    round?.out.includes(who) && "out",
    round?.maybe_out?.includes(who) && !round.over && "maybe_out",
    round?.protected?.includes(who) && !round.over && !round.winners && "protected",
  ].filter(Boolean);
  const points = h("span.score", { role: "img", "aria-label": t("score", { points: scores[who] }) }, scene.game.score(scores[who], goal));
  return h(`section.panel.stack.player.${states.join(".")}`, { "aria-label": players[who] },
    h(".row.tight", {}, token(who), h("h2.grow", {}, players[who]), edit ? button(points, () => adjust(scene, who), "plain") : points),
    h(".row.pile", {}, scene.game.seat(scene, who, edit), h("span.grow"), states.map((state) => h(`span.badge.${state}`, {}, t(`state.${state}`)))));
}

export const board = (scene, edit) => [
  h(".players", {}, scene.match.seated.map((who) => player(scene, who, edit))),
  scene.game.table(scene),
];
