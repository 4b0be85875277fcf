// Love Letter's questions: the policeman's one at a time, and a play's target and guess on any phone.
import { api, app, tell } from "../api.js";
import { button, h, sheet } from "../dom.js";
import { cardGrid, notice, token } from "../pieces.js";
import { handsOf } from "../policeman.js";
import { cardName, t } from "../words.js";

/** @import { Aim, Child, Me, Scene } from "../types.js" */

// A tap this soon after the camera has changed the question was meant for the last one.
const ON_ITS_WAY_MS = 400;
/** @type {Record<string, string>} */
const ROLES = { plays: "play", lays: "discard", shows: "show" };
let asked = "", askedAt = 0, starter = -1, aimed = { id: "", target: -1 };

/** @type {(scene: Scene, players: number[], choose: (player: number) => unknown) => Child} */
export const people = (scene, players, choose) =>
  h(".row", {}, players.map((player) => button([token(scene, player), scene.match.players[player]], () => choose(player), "", { "data-id": player })));

/** @type {(scene: Scene, asked?: Aim | null) => Child} */
export function aim(scene, asked) {
  const { recent, players } = scene.match, entry = recent.find(({ line }) => line === asked?.line);
  if (!asked || !entry || app.state.demo) return null;
  const { targets, guess } = asked, player = players[entry.event.player ?? 0];
  const target = targets.length === 1 ? targets[0] : aimed.id === entry.id ? aimed.target : null;
  /** @param {object} said */
  const save = (said) => api("PUT", `events/${entry.id}`, { event: { ...entry.event, ...said, as: "play" } });
  /** @param {number} chosen */
  const choose = (chosen) => (guess ? ((aimed = { id: entry.id, target: chosen }), app.render()) : save({ target: chosen }));
  if (target === null) return notice("aim", "target", h("h3", {}, t("aim.target", { player, card: cardName(entry.event.card ?? "") })), people(scene, targets, choose));
  const cards = scene.game.inPlay(scene);
  return notice("aim", "guess", h("h3", {}, t("aim.guess", { player, other: players[target] })),
    cardGrid(scene, [...cards.filter((/** @type {string} */ card) => card !== "guard"), "guard"], () => false, (card) => save({ target, guess: card }), ["guard"]),
    targets.length > 1 && button(t("back"), () => ((aimed.id = ""), app.render())));
}

/** @param {Scene} scene */
export function verdict(scene) {
  const { round, players } = scene.match, said = round.now.verdict;
  return said && t(said.hit ? "aim.hit" : "aim.miss", { player: players[said.target], card: t(`the.${said.guess}`) });
}

/** @type {(scene: Scene, known: NonNullable<Me["desk"]>) => Child} */
function question(scene, { hands, step, possible }) {
  const { kind, others = [], may_deny, dealt } = step, { players, recent, round } = scene.match;
  const mayStart = [...step.players, ...others], player = kind === "drew" && mayStart.includes(starter) ? starter : step.players[0];
  const all = scene.game.inPlay(scene), unlikely = all.filter((/** @type {string} */ card) => !possible.includes(card));
  if (asked !== (asked = `${kind} ${player}`)) askedAt = Date.now() - app.sentAt < 1000 ? 0 : Date.now();
  if (round.started && !round.winners && !round.over) starter = -1;
  if (player === undefined) return null;
  const several = kind === "shows" || (kind === "lays" && step.players.length > 1);
  const title = several ? h("h2", {}, t(kind === "shows" ? "desk.shows" : "desk.lays.one_of"))
    : h("h2", {}, token(scene, player), " ", t(`desk.${dealt ? "dealt" : kind}`, { player: players[player] }));
  if (kind === "holds" || kind === "drew") {
    /** @param {string} card */
    const send = (card) => Date.now() - askedAt > ON_ITS_WAY_MS && api("POST", "desk", { player, card, kind });
    const instead = mayStart.filter((other) => other !== player);
    return [title, cardGrid(scene, [...possible, ...unlikely], () => false, send, unlikely),
      instead.length > 0 && [h("p.soft", {}, t("desk.starter")), people(scene, instead, (other) => ((starter = other), app.render()))]];
  }
  /** @param {number} who */
  const cardsOf = (who) => h(".stack", { role: "group", "aria-label": players[who], "data-id": `of ${who}` },
    several && h(".row.tight", {}, token(scene, who), h("b", {}, players[who])),
    cardGrid(scene, hands[who].includes(null) ? all : /** @type {string[]} */ ([...new Set(hands[who])]), () => false, (card) => tell({ event: "card", player: who, card, as: ROLES[kind] })));
  const last = recent.filter(({ event }) => event.event === "card").pop();
  return [title,
    app.state.camera.status !== "watching" && h(several ? ".holders" : "", {}, step.players.map(cardsOf)),
    may_deny && last && button(t("desk.denies", { player: players[player] }), () => tell({ event: "challenge" }, { about: last.id }))];
}

/** @type {(scene: Scene, known: NonNullable<Me["desk"]>) => Child} */
export function desk(scene, known) {
  /** @type {(player: number, was: string) => unknown} */
  const fix = (player, was) =>
    sheet(t("hole.which"), (self) => cardGrid(scene, scene.game.inPlay(scene), (card) => card === was, (card) => api("PUT", "hand/card", { player, was, card }).then(self.close)));
  const asking = aim(scene, known.step.aim);
  return [asking, h("section.panel.stack.desk", { "data-id": "desk", "aria-label": t("desk") }, question(scene, known), handsOf(scene, known.hands, fix))];
}
