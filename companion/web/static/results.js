// How the round stands when nothing is in question: its result, or else the last play and what comes next.
import { api, app, tell } from "./api.js";
import { button, h } from "./dom.js";
import { answersTo } from "./doubts.js";
import { names } from "./pieces.js";
import { recap } from "./recap.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */

/** Where only the score is kept, a game with no score to reach goes on by default. @param {Scene} scene */
export const isOnlyLed = ({ match }) => Boolean(match.options.score_only) && match.moves.includes("next_round");

/** The latest result, until the next round's first play. `now` words it as news. @type {(scene: Scene, now?: boolean) => string} */
export function resultLine(scene, now = Boolean(scene.match.round.winners)) {
  const { round, winners } = scene.match;
  if (winners.length) return t(isOnlyLed(scene) ? "won.leads" : "won.match", { players: names(scene, winners) });
  const won = round.winners ?? round.last_winners;
  if (!won || round.abandoned) return "";
  const keys = now ? ["won.round", "won.nobody"] : ["won.last_round", "won.last_nobody"];
  return t(keys[Number(!won.length)], { number: round.number - 1, players: names(scene, won) });
}

/** @type {(scene: Scene) => Messages} */
function result(scene) {
  const { id, round, winners, moves, options, notes } = scene.match;
  const title = resultLine(scene);
  if (!title) return null;
  const next =
    Boolean(options.guide) && !winners.length
      ? scene.game.guide(scene).filter(Boolean).join(" ")
      : !winners.length && scene.game.prompt(scene);
  const answers = [
    winners.length > 0 && button(t("recap"), () => recap(id), "", { "data-id": "recap" }),
    moves.includes("next_round") &&
      !options.score_only &&
      button(t("next_round"), () => tell({ event: "round" }), "primary", { "data-id": "next" }),
    moves.includes("rematch") &&
      button(t("rematch"), () => api("POST", "rematch", { match: id }), "primary", { "data-id": "rematch" }),
  ].filter(Boolean);
  const hasWinner = (round.winners ?? round.last_winners)?.length;
  return {
    id: `result ${id} ${title}`,
    kind: "result",
    look: "won",
    picture: winners.length
      ? h("span.crown", { "aria-hidden": "true" }, "♛")
      : Boolean(hasWinner) && h(".prize", { "aria-hidden": "true" }, scene.game.prize()),
    title,
    lines: [
      (round.winners || !round.dealt_out) && round.decisive.join(" "),
      scene.game.afterword?.(scene),
      notes.length ? h("b", {}, notes.join(" ")) : next && h("i", {}, next),
    ],
    answers: !app.state.demo && answers.length > 0 && answers,
  };
}

/** @type {(scene: Scene) => Message} */
function guide(scene) {
  const { round, options } = scene.match;
  const plays = scene.game.plays(scene);
  const [last, played] = [plays[plays.length - 1], plays.filter(({ event }) => event).pop()];
  const next =
    options.guide && !options.score_only ? scene.game.guide(scene) : [!options.score_only && scene.game.prompt(scene)];
  const hasJustGoneOut = round.now.out.includes(played?.event?.player ?? -1);
  // A later card may answer it, so it is only offered.
  const doubt = round.over ? undefined : round.now.doubts[0];
  const isOffered = doubt && !doubt.pressing && round.now.maybe_out.includes(doubt.player ?? -1);
  const mayBeOut = isOffered ? scene.match.players[doubt.player ?? 0] : undefined;
  return {
    id: `guide ${doubt?.id}`,
    kind: "guide",
    picture: played?.event && scene.game.picture(scene, played.event),
    title: last?.text ?? t("round", { number: round.number }),
    lines: [hasJustGoneOut && round.why[round.why.length - 1], ...next, doubt && h("b", {}, doubt.text)],
    answers: doubt && answersTo(doubt, ""),
    says: mayBeOut && t("say.maybe_out", { player: mayBeOut }),
  };
}

/** @type {(scene: Scene) => Messages} */
export const results = (scene) => [result(scene), guide(scene)];
