// The scoreboard, live or replayed.
import { tell } from "./api.js";
import { button, h, live, sheet } from "./dom.js";
import { askAbout } from "./doubts.js";
import { chooseLook } from "./looks.js";
import { token } from "./pieces.js";
import { t } from "./words.js";

/** @import { Entry, Scene } from "./types.js" */
/** @typedef {(entry: Entry) => unknown} Edit */

/** @type {(scene: Scene, who: number) => void} */
function adjust(scene, who) {
  /** @type {(by: number, label: string) => HTMLElement} */
  const step = (by, label) => button(label, () => tell({ event: "adjust", player: who, by }, { edits: null }), "grow.repeats");
  sheet(t("adjust", { player: scene.match.players[who] }), (self) => [
    live(self, () => h(".row.tight", {}, step(-1, "−1"), h("p.code", { "aria-live": "polite" }, scene.match?.scores[who]), step(1, "+1"))),
    h("p.soft", {}, t("adjust.help")),
  ]);
}

/** @type {(scene: Scene, who: number, edit?: Edit) => HTMLElement} */
function player(scene, who, edit) {
  const { round, scores, goal, players, seated } = scene.match, name = players[who];
  const playing = round && !round.over && !round.winners, doubt = playing && !round.now.out.includes(who) && round.now.doubts.find((one) => one.player === who);
  const states = [round?.winners?.includes(who) && "winner", playing && round.now.turn === who && "turn", !round?.abandoned && round?.now.out.includes(who) && "out",
    ...(playing ? scene.game.states(round.now, who) : [])].filter(Boolean);
  const leads = seated.every((other) => other === who || scores[other] < scores[who]);
  const points = h("span.score", { role: "img", "aria-label": t("score", { points: scores[who] }) }, scene.game.score(scores[who], goal));
  const face = [token(scene, who), leads && h("span.leads", { role: "img", "aria-label": t("state.leads") }, "♛")];
  return h(`section.panel.stack.player.${states.join(".")}`, { "aria-label": name, "data-id": who },
    h(".row.tight", {}, edit ? button(face, () => chooseLook(name, scene.match.looks[who]), "plain.face", { "aria-label": t("look", { player: name }) }) : h("span.face", {}, face),
      h("h2.grow", { style: { "--letters": Math.max(9, name.length) } }, name), edit ? button(points, () => adjust(scene, who), "plain") : points),
    h(".row.pile", {}, scene.game.seat(scene, who, edit), h("span.grow"), states.map((state) => h(`span.badge.${state}`, {}, t(`state.${state}`))),
      doubt && (edit ? button(t("state.maybe_out"), () => askAbout(scene, doubt), "badge.maybe_out") : h("span.badge.maybe_out", {}, t("state.maybe_out")))));
}

/** @type {(scene: Scene, edit?: Edit) => any[]} */
export const board = (scene, edit) => [
  h(".players", {}, scene.match.seated.map((who) => player(scene, who, edit))),
  !scene.match.options?.score_only && scene.game.table(scene, edit),
];
