// What needs the table's attention: calls, questions, checks, repairs and the winner.
import { api, app, tell } from "./api.js";
import { button, h, sheet, tick } from "./dom.js";
import { doubtNotice, pressing } from "./doubts.js";
import { addEvent, editEvent, timeline } from "./editing.js";
import { challenge, showHand } from "./hand.js";
import { usesHoleCards } from "./hole-card.js";
import { describe, names, notice, shot, token } from "./pieces.js";
import { recap } from "./recap.js";
import { reveal } from "./reveal.js";
import { listed, t } from "./words.js";

/** @import { Call, Check, Child, Choice, Entry, Question, Scene } from "./types.js" */

/** @type {(scene: Scene, about: { evidence: Entry[] }) => Child} */
export const evidence = (scene, about) =>
  h(".evidence", {}, about.evidence.map((entry) => button([shot(entry), describe(scene, entry.event)], () => editEvent(scene, entry), "", { "data-id": entry.id })));

/** @type {(scene: Scene) => boolean} */
const mayRule = (scene) => !scene.match.policeman || app.state.me.role === "policeman";

/** @type {(scene: Scene, call: Call) => Child} */
function doubt(scene, call) {
  const no = call.doubt === "asks" ? () => tell({ event: "gap" }, { after: call.before }) : () => timeline(scene);
  return notice("doubt", call.about,
    h("h2", {}, t(`doubt.${call.doubt}`)),
    evidence(scene, call),
    h("p.soft", {}, t(`doubt.${call.doubt}.help`)),
    h(".row", {}, button(t("yes"), () => tell({ event: "confirm" }, { about: call.about }), "primary"),
      call.doubt === "camera" && button(t("doubt.missed"), () => addEvent(scene, call.before, call.skipped)),
      button(t(`doubt.${call.doubt}.no`), no)));
}

/** @type {(scene: Scene, call: Call) => Child} */
function verdict(scene, call) {
  /** @type {(choice: string, player?: number) => () => unknown} */
  const rule = (choice, player) => () => tell({ event: "ruling", choice, player }, { about: call.about });
  /** @type {(player: number) => Child} */
  const out = (player) => button(t("ruling.out.player", { player: scene.match.players[player] }), rule("out", player));
  const { over } = call;
  const choices = [!over && button(t("ruling.take-back"), rule("take-back")), call.players.map(out), button(t("ruling.play-on"), rule("play-on"))];
  const rest = [evidence(scene, call), call.holds && h("p", {}, t("call.holds", { number: call.round })), (!over || call.holds) && (mayRule(scene) ? h(".row", {}, choices) : h("p", {}, t("desk.decides")))];
  if (call.unanswered.length)
    return notice("doubt", call.about, h("h2", {}, t("call.unanswered", { players: names(scene, call.unanswered) })), h("p", {}, `${t("call.if_read")} ${call.text}`), rest);
  // Once the table has simply played on, the call steps back and leaves the room to the score.
  if (!call.recent && !call.holds) return notice("call.past", call.about, h("details", {}, h("summary", {}, call.text), h(".stack", {}, rest)));
  return notice("call", call.about, h("h2", {}, h("img.whistle", { alt: "", src: "/static/drawings/whistle.svg" }), t("call")), h("p", {}, call.text), rest);
}

/** @type {(scene: Scene) => Child} */
function calls(scene) {
  const { round, options } = scene.match;
  const open = round.calls.filter((call) => !call.ruling && call.doubt !== "deal");
  /** @type {(entry: Entry) => Child} */
  const picture = (entry) => button(shot(entry) || scene.game.picture(scene, entry.event), () => editEvent(scene, scene.match.recent.find(({ id }) => id === entry.id) ?? entry), "", { "aria-label": t("correct") });
  if (options?.gentle)
    return open.filter((call) => call.recent && !round.over).map((call) => notice("doubt", call.about, h("h2", {}, t("gentle")), h(".evidence", {}, call.evidence.map(picture))));
  const undone = round.calls.filter((call) => call.undone?.length);
  return [
    undone.map((call) => notice("hint", call.about, h("p", {}, t("ruling.undone", { events: listed((call.undone ?? []).map((entry) => describe(scene, entry.event))) })))),
    open.filter((call) => !call.doubt).map((call) => verdict(scene, call)),
    open.filter((call) => call.doubt).slice(0, 1).map((call) => doubt(scene, call)),
  ];
}

/** @type {(scene: Scene, send: (winners: number[]) => Promise<unknown>) => Child} */
const tie = (scene, send) => button(t("tie"), () => scene.match.seated.length < 3 ? send(scene.match.seated) : sheet(t("tie.who"), (self) => {
  const chosen = /** @type {Set<number>} */ (new Set());
  const save = () => {
    if (chosen.size < 2) throw new Error("error.tie");
    return send([...chosen].sort()).then(self.close);
  };
  return [scene.match.seated.map((player) => tick(scene.match.players[player], false, (on) => (on ? chosen.add(player) : chosen.delete(player)))), button(t("save"), save, "primary")];
}));

/** @type {(scene: Scene, question: Question) => Child} */
function question(scene, { round, after, choices, to_show, contested }) {
  const { players, seated } = scene.match;
  /** @type {(choice: Choice) => string} */
  const label = ({ winners, spy }) =>
    (listed(winners.map((p) => players[p])) || t("nobody")) + (spy == null ? "" : ` (${t("question.spy", { player: players[spy] })})`);
  /** @type {(choice: Choice, kind?: string) => Child} */
  const answer = (choice, kind) => button(label(choice), () => tell({ ...choice, event: "answer" }, { after }), kind);
  const others = [...seated.map((p) => [p]), []].filter((winners) => !choices.some((c) => `${c.winners}` === `${winners}`));
  return notice("question", after, h("h2", {}, t("question.round", { number: round })),
    contested.length > 0 && [h("p", {}, t("question.contested")), evidence(scene, { evidence: contested })],
    to_show.length > 0 && h("p", {}, t("question.to_show", { players: names(scene, to_show) })),
    h(".row", {}, choices.map((choice) => answer(choice, "primary")), others.map((winners) => answer({ winners })),
      scene.match.options?.score_only && tie(scene, (winners) => tell({ event: "answer", winners }, { after }))));
}

/** @type {(check: Check, players: string[]) => Child} */
function outcome({ outcome, on_their_word }, players) {
  const word = on_their_word.length > 0 && t("check.word", { players: listed(on_their_word.map((p) => players[p])) });
  return ["fair", "lapsed"].includes(outcome) && notice("check", "", h("p", {}, (outcome === "fair" && word) || t(`check.${outcome}`)));
}

/** @type {(scene: Scene) => Child} */
function checks(scene) {
  const { round, players, options, recent, seated, winners } = scene.match;
  const { role, hands } = app.state.me;
  const chosen = options?.checks ?? "table", unasked = chosen === "full" && (scene.match.policeman || usesHoleCards());
  const level = unasked ? "table" : chosen;
  const challenged = round.check?.outcome === "waiting";
  const redealing = level === "full" && (round.over || round.winners);
  const waiting = challenged && round.check ? round.check.waiting : redealing ? seated : level === "full" ? round.to_show : [];
  const mine = (round.first_draw ? seated : waiting).filter((player) => !role || role === "policeman" || role === String(player));
  const prompt = round.first_draw && level === "full" ? t("check.first_draw")
    : redealing && !challenged ? !winners.length && t("check.new_deal")
    : waiting.length > 0 && t("check.waiting", { players: listed(waiting.map((p) => players[p])) });
  const plays = level === "table" || round.over ? [] : recent.filter(({ line }) => round.challengeable.includes(line) && line !== round.check?.line);
  return [
    Object.entries(hands).map(([player, { warning, passed }]) => warning && !passed && !usesHoleCards() && notice("call.warning", "", h("h2", {}, role === "policeman" && `${players[Number(player)]}: `, warning))),
    prompt && notice("check", `${role} ${round.check?.id}`, h("p", {}, prompt), h(".row", {},
      mine.length > 0 && button(t("hand.title"), () => showHand(scene, mine[0]), "primary"),
      challenged && button(t("check.cancel"), () => api("DELETE", `events/${round.check?.id}`)))),
    round.check?.recent && outcome(round.check, players),
    plays.map((play) => button(`${t("challenge")}: ${describe(scene, play.event)}`, () => challenge(scene, play), "", { "data-id": play.id })),
  ];
}

/** @type {(scene: Scene) => Child} */
function atGoal(scene) {
  const { at_goal, players, goal, round } = scene.match;
  if (!at_goal.length || round.started) return null;
  /** @type {(player: number) => Child} */
  const wins = (player) => button(t("goal.end", { player: players[player] }), () => tell({ event: "adjust", player, by: 0 }), "primary");
  return notice("question", "", h("p", {}, t("goal", { goal, players: listed(at_goal.map((p) => players[p])) })), h(".row", {}, at_goal.map(wins)));
}

/** @type {(scene: Scene) => Child} */
function result(scene) {
  const { id, round, winners, players, moves } = scene.match;
  const won = winners.length ? winners : (round.winners ?? round.last_winners);
  if (!won || (round.abandoned && !winners.length)) return null;
  const text = won.length ? t(winners.length ? "won.match" : round.winners ? "won.round" : "won.last_round", { number: round.number - 1, players: listed(won.map((p) => players[p])) }) : t(round.winners ? "won.nobody" : "won.last_nobody", { number: round.number - 1 });
  return notice("won", `${id} ${won} ${round.number}`,
    won.length > 0 && !winners.length && h(".prize", { "aria-hidden": "true" }, scene.game.score(1, 1)),
    h(".row", {}, winners.length > 0 && h("span.crown", { "aria-hidden": "true" }, "♛"), won.map((player) => token(scene, player)), h("h2", {}, text)),
    (round.winners || !round.dealt_out) && round.why.map((line) => h("p", {}, line)),
    !app.state.demo && h(".row", {},
      winners.length > 0 && button(t("recap"), () => recap(id)),
      scene.match.can_reveal && button(t("reveal"), () => reveal(scene)),
      moves.includes("next_round") && !scene.match.options?.score_only && button(t("next_round"), () => tell({ event: "round" }), "primary"),
      moves.includes("rematch") && button(t("rematch"), () => api("POST", "rematch", { match: id }), "primary")));
}

/** A whole round in one tap. @type {(scene: Scene) => Child} */
function award(scene) {
  /** @param {number[]} winners */
  const give = (winners) => api("POST", "award", { winners, edits: app.state.edits });
  const { number, over } = scene.match.round;
  return notice("award", "", h("h2", {}, t("question.round", { number: number + Number(over) })), h(".mounts", {},
    scene.match.seated.map((player) => button([token(scene, player), scene.match.players[player]], () => give([player])))),
    h(".row", {}, tie(scene, give), button(t("nobody"), () => give([]))));
}

/** @type {(scene: Scene) => Child} */
export function notices(scene) {
  const { round, questions, repairs, hint, paused, notes } = scene.match;
  const { policeman } = scene.match, won = round && result(scene);
  /** @type {(id: string, accept: boolean) => () => unknown} */
  const mend = (id, accept) => () => api("POST", `repairs/${id}`, { accept });
  return [
    paused && notice("hint", "", h("p", {}, t("paused")), button(t("resume"), () => api("PUT", "paused", { paused: false }), "primary")),
    repairs.map(({ id, text }) => notice("repair", id, h("p", {}, text), h(".row", {}, button(t("yes"), mend(id, true), "primary"), button(t("no"), mend(id, false))))),
    round && [doubtNotice(scene), calls(scene), scene.game.notices(scene), checks(scene), atGoal(scene), won],
    round?.asked.length > 0 && notice("hint", "asked", h("p", {}, t("hole.waiting", { players: names(scene, round.asked) }))),
    round?.started && !won && round.why.length > 0 && notice("why", "", round.why.map((line) => h("p", {}, line))),
    policeman && app.state.me.role !== "policeman" &&
      notice(policeman.playing ? "hint" : "why", "policeman", h("p", {}, t(policeman.playing ? "desk.playing" : policeman.name ? "desk.named" : "desk.nameless", policeman))),
    scene.match.options?.score_only && !questions.length && (!scene.match.winners.length || scene.match.moves.includes("next_round")) && award(scene),
    scene.match.options?.guide && !scene.match.options.score_only && !scene.match.winners.length && round && !pressing(scene) && !round.calls.some((call) => call.holds) && notice("guide", "", scene.game.guide(scene).filter(Boolean).map((/** @type {string} */ line) => h("p", {}, line))),
    questions.map((one) => question(scene, one)),
    [...notes, hint, ...(round?.reminders ?? [])].map((text) => text && notice("hint", "", h("p", {}, text))),
  ];
}
