// What needs the table's attention: calls, questions, checks, repairs and the winner.
import { api, app, tell } from "./api.js";
import { button, h } from "./dom.js";
import { addEvent, editEvent, timeline } from "./editing.js";
import { challenge, showHand } from "./hand.js";
import { describe, shot, token } from "./pieces.js";
import { listed, t } from "./words.js";

const notice = (kind, id, ...children) => h(`section.panel.stack.notice.${kind}`, { "data-id": id }, children);
const evidence = (scene, call) =>
  h(".evidence", {}, call.evidence.map((entry) => button([shot(entry), describe(scene, entry.event)], () => editEvent(scene, entry), "", { "data-id": entry.id })));

function doubt(scene, call) {
  const no = call.doubt === "asks" ? () => tell({ event: "gap" }, { after: call.before }) : () => timeline(scene);
  return notice("doubt", call.about,
    h("h2", {}, t(`doubt.${call.doubt}`)),
    evidence(scene, call),
    h("p.soft", {}, t(`doubt.${call.doubt}.help`)),
    h(".row", {}, button(t("yes"), () => tell({ event: "confirm" }, { about: call.about }), "primary"),
      call.doubt === "camera" && button(t("doubt.missed"), () => addEvent(scene, call.before, undefined, call.skipped)),
      button(t(`doubt.${call.doubt}.no`), no)));
}

function verdict(scene, call) {
  const rule = (choice, player) => () => tell({ event: "ruling", choice, player }, { about: call.about });
  const out = (player) => button(t("ruling.out.player", { player: scene.match.players[player] }), rule("out", player));
  const choices = [button(t("ruling.take-back"), rule("take-back")), call.players.map(out), button(t("ruling.play-on"), rule("play-on"))];
  const rest = [evidence(scene, call), !scene.match.round.over && h(".row", {}, choices)];
  // Once the table has simply played on, the call steps back and leaves the room to the score.
  if (!call.recent) return notice("call.past", call.about, h("details", {}, h("summary", {}, call.text), h(".stack", {}, rest)));
  return notice("call", call.about, h("h2", {}, t("call")), h("p", {}, call.text), rest);
}

function calls(scene) {
  const { round, options } = scene.match;
  const open = round.calls.filter((call) => !call.ruling);
  if (options?.gentle)
    return open.filter((call) => call.recent && !round.over).map((call) => notice("hint", call.about, h("h2", {}, t("gentle")), evidence(scene, call)));
  const undone = round.calls.filter((call) => call.undone?.length);
  return [
    undone.map((call) => notice("hint", call.about, h("p", {}, t("ruling.undone", { events: listed(call.undone.map((entry) => describe(scene, entry.event))) })))),
    open.filter((call) => !call.doubt).map((call) => verdict(scene, call)),
    open.filter((call) => call.doubt).slice(0, 1).map((call) => doubt(scene, call)),
  ];
}

function question(scene, { round, after, choices }) {
  const { players, seated } = scene.match;
  const label = ({ winners, spy }) =>
    (listed(winners.map((p) => players[p])) || t("nobody")) + (spy == null ? "" : ` (${t("question.spy", { player: players[spy] })})`);
  const answer = (choice, kind) => button(label(choice), () => tell({ ...choice, event: "answer" }, { after }), kind);
  const others = [...seated.map((p) => [p]), []].filter((winners) => !choices.some((c) => `${c.winners}` === `${winners}`));
  return notice("question", after, h("h2", {}, t("question.round", { number: round })),
    h(".row", {}, choices.map((choice) => answer(choice, "primary")), others.map((winners) => answer({ winners }))));
}

function checks(scene) {
  const { round, players, options, recent } = scene.match;
  const { role, hands } = app.state.me;
  const level = options?.checks ?? "table";
  const waiting = round.check?.waiting?.length ? round.check.waiting : level === "full" && !round.over ? round.to_show : [];
  const mine = waiting.filter((player) => !role || role === "policeman" || role === String(player));
  const play = level !== "table" && !round.over && recent.find(({ line }) => round.challengeable.includes(line) && line !== round.check?.line);
  return [
    Object.entries(hands).map(([player, { warning }]) => warning && notice("call.warning", "", h("h2", {}, role === "policeman" && `${players[player]}: `, warning))),
    waiting.length > 0 && notice("check", role,
      h("p", {}, t("check.waiting", { players: listed(waiting.map((p) => players[p])) })),
      mine.length > 0 && button(t("hand.title"), () => showHand(scene, mine[0]), "primary")),
    round.check?.recent && !round.check.waiting.length && round.check.fair && notice("check", "", h("p", {}, t("check.fair"))),
    play && button(`${t("challenge")}: ${describe(scene, play.event)}`, () => challenge(scene, play), "", { "data-id": play.id }),
  ];
}

function result(scene) {
  const { id, round, winners, players } = scene.match;
  const won = winners.length ? winners : round.winners;
  if (!won || round.abandoned) return null;
  const text = won.length ? t(winners.length ? "won.match" : "won.round", { players: listed(won.map((p) => players[p])) }) : t("won.nobody");
  return notice("won", id,
    h(".row", {}, winners.length > 0 && h("span.crown", { "aria-hidden": "true" }, "♛"), won.map(token), h("h2", {}, text)),
    winners.length > 0 && !app.state.demo && button(t("rematch"), () => api("POST", "rematch", { match: id }), "primary"));
}

export function notices(scene) {
  const { round, questions, repairs, hint, paused } = scene.match;
  const mend = (id, accept) => () => api("POST", `repairs/${id}`, { accept });
  return [
    paused && notice("hint", "", h("p", {}, t("paused")), button(t("resume"), () => api("PUT", "paused", { paused: false }), "primary")),
    repairs.map(({ id, text }) => notice("repair", id, h("p", {}, text), h(".row", {}, button(t("yes"), mend(id, true), "primary"), button(t("no"), mend(id, false))))),
    round && [calls(scene), checks(scene), result(scene)],
    questions.map((one) => question(scene, one)),
    [hint, ...(round?.reminders ?? [])].map((text) => text && notice("hint", "", h("p", {}, text))),
  ];
}
