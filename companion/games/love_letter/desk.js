// Love Letter's questions: the policeman's one at a time, and a play's target and guess on any phone.
import { api, app, tell } from "../api.js";
import { button, h, sheet } from "../dom.js";
import { cardGrid, handsOf, people, token } from "../pieces.js";
import { resultLine } from "../results.js";
import { cardName, t } from "../words.js";
import { plays, roundOf } from "./telling.js";

/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../games.js" */
/** @import { Messages } from "../message.js" */
/** @import { Aim, LetterDesk } from "../state.js" */

/** @type {Record<string, string>} */
const ROLES = { plays: "play", lays: "discard", shows: "show" };
let starter = -1;
let aimed = { id: "", target: -1 };

export const deskOf = () => /** @type {LetterDesk | undefined} */ (app.state.me.desk);

/** @type {(scene: Scene, asked?: Aim | null) => Messages} */
function aim(scene, asked) {
  const { recent, players } = scene.match;
  const entry = recent.find(({ line }) => line === asked?.line);
  if (!asked || !entry || app.state.demo) return null;
  const { targets, guess } = asked;
  const player = players[entry.event.player ?? 0];
  const target = targets.length === 1 ? targets[0] : aimed.id === entry.id ? aimed.target : null;
  /** @param {object} said */
  const save = (said) => api("PUT", `events/${entry.id}`, { event: { ...entry.event, ...said, as: "play" } });
  /** @param {number} chosen */
  const choose = (chosen) =>
    guess ? ((aimed = { id: entry.id, target: chosen }), app.render()) : save({ target: chosen });
  const common = { kind: /** @type {const} */ ("desk"), look: "aim", personal: true, optional: !deskOf() };
  if (target === null)
    return {
      ...common,
      id: `target ${entry.id}`,
      title: t("aim.target", { player, card: cardName(entry.event.card ?? "") }),
      answers: people(scene, targets, choose),
    };
  return {
    ...common,
    id: `guess ${entry.id}`,
    title: t("aim.guess", { player, other: players[target] }),
    answers: cardGrid(
      scene,
      scene.game.inPlay(scene),
      () => false,
      (card) => save({ target, guess: card }),
      [entry.event.card ?? ""],
    ),
    cancel: targets.length > 1 ? () => ((aimed.id = ""), app.render()) : undefined,
  };
}

/** Which card somebody was dealt, holds or drew. @type {(scene: Scene, desk: LetterDesk, player: number) => Child} */
function secretCard(scene, { step: { kind, players, others = [] }, possible }, player) {
  const all = scene.game.inPlay(scene);
  const instead = [...players, ...others].filter((other) => other !== player);
  const chooseStarter = () =>
    sheet(t("desk.starter"), (self) =>
      h(
        ".answers",
        {},
        people(scene, instead, (other) => ((starter = other), self.close(), app.render())),
      ),
    );
  return [
    instead.length > 0 && button(t("desk.starter"), chooseStarter, "aside", { "data-id": "starter" }),
    cardGrid(
      scene,
      all,
      () => false,
      (card) => api("POST", "desk", { player, card, kind }),
      all.filter((card) => !possible.includes(card)),
    ),
  ];
}

/** With no camera, the card that goes down is tapped too. @type {(scene: Scene, desk: LetterDesk, several: boolean) => Child} */
function laidCard(scene, { step, hands }, several) {
  const { players, recent } = scene.match;
  /** The first of two cards for the Minister may yet be passed off as a play. @param {number} who */
  const isHeldOpen = (who) => step.kind === "lays" && hands[who].length > 1;
  /** @param {number} who */
  const cardsOf = (who) => {
    const cards = hands[who].includes(null)
      ? scene.game.inPlay(scene)
      : /** @type {string[]} */ ([...new Set(hands[who])]);
    return h(
      `.holder.${cards.length > 2 ? "unknown" : ""}`,
      { role: "group", "aria-label": players[who], "data-id": `of ${who}` },
      several && h("b", {}, token(scene, who), " ", players[who]),
      cardGrid(
        scene,
        cards,
        () => false,
        (card) => tell({ event: "card", player: who, card, as: isHeldOpen(who) ? undefined : ROLES[step.kind] }),
      ),
    );
  };
  const last = recent.filter(({ event }) => event.event === "card").pop();
  return [
    app.state.camera.status !== "watching" && step.players.map(cardsOf),
    step.may_deny &&
      last &&
      button(
        t("desk.denies", { player: players[step.players[0]] }),
        () => tell({ event: "challenge" }, { about: last.id }),
        "aside",
      ),
  ];
}

/** @type {(scene: Scene, desk: LetterDesk) => Messages} */
function question(scene, desk) {
  const { kind, players, others = [], dealt } = desk.step;
  const { round, winners } = scene.match;
  if (round.started && !round.winners && !round.over) starter = -1;
  const player = kind === "drew" && [...players, ...others].includes(starter) ? starter : players[0];
  if (player === undefined) return null;
  const several = kind === "shows" || (kind === "lays" && players.length > 1);
  const both = kind === "lays" && desk.hands[player].length > 1;
  const title = several
    ? t(kind === "shows" ? "desk.shows" : "desk.lays.one_of")
    : [
        token(scene, player),
        " ",
        t(`desk.${dealt ? "dealt" : both ? "lays.both" : kind}`, { player: scene.match.players[player] }),
      ];
  return {
    id: `desk ${kind} ${several ? players : player}`,
    // The match's result comes before the deal of a rematch.
    kind: winners.length && round.started ? "advice" : "desk",
    personal: true,
    over: (kind in ROLES && app.state.me.hands[player]?.warning) || resultLine(scene) || plays(scene).pop()?.text,
    title,
    answers: kind in ROLES ? laidCard(scene, desk, several) : secretCard(scene, desk, player),
  };
}

/** @type {(scene: Scene) => Messages} */
export function messages(scene) {
  const desk = deskOf();
  return desk ? [aim(scene, desk.step.aim), question(scene, desk)] : aim(scene, roundOf(scene).now.aim);
}

/** Tapping a card in a hand corrects it. @type {(scene: Scene, desk: LetterDesk) => Child} */
export function hands(scene, desk) {
  /** @type {(player: number, was: string) => unknown} */
  const fix = (player, was) =>
    sheet(t("hole.which"), (self) =>
      cardGrid(
        scene,
        scene.game.inPlay(scene),
        (card) => card === was,
        (card) => api("PUT", "hand/card", { player, was, card }).then(self.close),
      ),
    );
  return handsOf(scene, desk.hands, fix);
}
