// The scoreboard, live or replayed.
import { h } from "./dom.js";
import { token } from "./pieces.js";
import { t } from "./words.js";

function player(scene, who, edit) {
  const { round, scores, goal, players } = scene.match;
  const states = [
    round?.winners?.includes(who) && "winner",
    round?.turn === who && !round.winners && "turn",
    round?.out.includes(who) && "out",
    round?.maybe_out?.includes(who) && !round.over && "maybe_out",
    round?.protected?.includes(who) && !round.over && !round.winners && "protected",
  ].filter(Boolean);
  const points = { role: "img", "aria-label": t("score", { points: scores[who] }) };
  return h(`section.panel.stack.player.${states.join(".")}`, { "aria-label": players[who] },
    h(".row.tight", {}, token(who), h("h2.grow", {}, players[who]), h("span.score", points, scene.game.score(scores[who], goal))),
    h(".row.pile", {}, scene.game.seat(scene, who, edit), h("span.grow"), states.map((state) => h(`span.badge.${state}`, {}, t(`state.${state}`)))));
}

export const board = (scene, edit) => [
  h(".players", {}, scene.match.seated.map((who) => player(scene, who, edit))),
  scene.game.table(scene),
];
