// Happy Families on the page: pictures first, for players who cannot read yet.
import { app, preference } from "../api.js";
import { button, chips, fill, h, tick } from "../dom.js";
import { cardPicture, editable, notice, playerChips, token } from "../pieces.js";
import { handsOf } from "../policeman.js";
import { cardName, familyName, t } from "../words.js";
import { askForm, askPad, familyOf } from "./asks.js";

/** @import { Child, Entry, Hands, Now, Play, Scene, Setup } from "../types.js" */

const MEMBERS = ["grandfather", "grandmother", "father", "mother", "son", "daughter"];
/** @type {(scene: Scene) => string[]} */
const families = (scene) => [...new Set(scene.cards.map(familyOf))];
/** @type {(scene: Scene, family: string, alt?: string) => HTMLElement} */
const portrait = (scene, family, alt = familyName(family)) =>
  cardPicture(scene, scene.cards.find((card) => familyOf(card) === family) ?? `${family}/${MEMBERS[0]}`, alt);

export const mostInHand = 200;
/** @type {(used: (string | null)[]) => string[]} */
export function teachable(used) {
  const parts = used.flatMap((card) => (card?.includes("/") ? [card.split("/")] : []));
  const names = new Set(parts.map(([family]) => family));
  const members = parts.length ? new Set(parts.map(([, member]) => member)) : MEMBERS;
  return [...names.add(String(names.size + 1))].flatMap((family) => [...members].map((member) => `${family}/${member}`));
}
/** @type {(scene: Scene) => string[]} */
export const inPlay = (scene) => scene.cards;
export const kinds = ["ask", "family", "pile-empty", "gap"];
/** @type {(scene: Scene, event: Play) => Child} */
export const picture = (scene, event) => (event.card ? cardPicture(scene, event.card) : portrait(scene, event.family ?? ""));
export const preferences = ["asks"];
export const levels = ["table", "spot"];

/** @type {(scene: Scene, kind?: string) => Play} */
export function blank(scene, kind = "ask") {
  const player = scene.match.round?.now.next[0]?.player ?? scene.match.seated[0];
  return ["ask", "family"].includes(kind) ? { event: kind, player } : { event: kind };
}

/** @type {(points: number) => Child} */
export const score = (points) => (points > 5 ? `★ ${points}` : points ? Array.from({ length: points }, () => h("span.star", {}, "★")) : "☆");
export const spoken = ["family"], cheered = "family";
/** After a miss that nobody has called lucky or not, the turn is one of two players'. @type {(now: Now, who: number) => unknown[]} */
export const states = (now, who) => [now.lucky !== null && now.turn === null && now.next.some(({ player }) => player === who) && "maybe_turn"];
export const recap = { colours: { paper: "#eef8fd", band: "#14618f", ink: "#22303c" }, mark: (/** @type {number} */ points) => `★${points}`, moments: [] };

/** @param {Scene} scene */
export function guide({ match: { round, players, options } }) {
  const { turn, lucky, next, pile, over, must_draw } = round.now, asker = turn ?? (lucky === null ? null : next[0]?.player) ?? null;
  if (!round.started || over) return [t("guide.family.deal", { count: round.dealt }), t("guide.anybody")];
  return [turn === null && lucky !== null && t("guide.family.lucky", { player: players[lucky] }),
    asker === null ? t("guide.family.ask") : t(must_draw.includes(asker) ? "guide.family.empty" : "guide.family.turn", { player: players[asker] }),
    t(`guide.family.${options?.next ?? "left"}`), pile !== null && t("guide.pile", { count: pile })];
}

/** @type {(scene: Scene, player: number, edit?: (entry: Entry) => unknown) => Child} */
export function seat(scene, player, edit) {
  const laid = Object.entries(scene.match.round?.down ?? {}).filter(([, one]) => one.player === player);
  return laid.map(([family, { line }]) => editable(scene, line, portrait(scene, family), edit));
}

// The family that has just gone down, with all its members.
/** @type {(scene: Scene) => Child} */
export function notices(scene) {
  const last = scene.match.recent[scene.match.recent.length - 1], { family = "", player = 0 } = last?.event ?? {};
  if (!last || scene.match.round.down[family]?.line !== last.line) return null;
  const members = scene.cards.filter((card) => familyOf(card) === family).map((card, place) => h("", { style: { "--place": place } }, cardPicture(scene, card)));
  return notice("whole", last.id, h(".row.tight", {}, token(scene, player), h("h2", {}, describe(last.event, () => scene.match.players[player]))),
    h(".cards", { style: { "--across": members.length } }, members));
}
/** @type {(scene: Scene, known: { hands: Hands }) => Child} */
export const desk = (scene, { hands }) => [askPad(scene), h("section.panel", { "data-id": "desk", "aria-label": t("desk") }, handsOf(scene, hands))];

/** @type {(scene: Scene) => Child} */
export function table(scene) {
  const { round, players } = scene.match;
  const down = new Map(Object.entries(round?.down ?? {}));
  /** @type {(family: string) => Child} */
  const tile = (family) => {
    const laid = down.get(family);
    const owner = laid && [token(scene, laid.player), h("span.unseen-text", {}, `: ${players[laid.player]}`)];
    return h(laid ? ".family.down" : ".family", {}, portrait(scene, family, ""), familyName(family), owner);
  };
  const unchecked = [...down].filter(([, laid]) => !laid.checked && laid.seen && !round.over);
  return [
    unchecked.map(([family, laid]) =>
      h(".panel.notice.row.tight", {}, portrait(scene, family), h("p.grow", {}, "⇔ ", t("family.unchecked", { player: players[laid.player] })))),
    scene.match.recent?.slice(-2)[0]?.event.event === "gap" && h("p.panel.notice", {}, t("family.gap")),
    round?.provisional && !round.now.doubts.some((doubt) => doubt.pressing) && h("p.panel", {}, t(round.winners ? "family.provisional" : "family.pile_empty")),
    scene.match.version && preference("asks") && !app.state.me.desk && askPad(scene),
    h(".panel.cards.families", {}, families(scene).map(tile)),
  ];
}

/** @type {(event: Play, name: (player?: number) => string) => string | undefined} */
export function describe(event, name) {
  if (event.event === "family") return t("event.family", { player: name(event.player), family: familyName(event.family ?? "") });
  if (event.event !== "ask") return undefined;
  return t(event.given ? "event.given" : "event.denied", { player: name(event.player), other: name(event.target ?? 0), card: cardName(event.card ?? "") });
}

/** @type {(scene: Scene, event: Play, save: (event: Play) => unknown) => Child} */
export function form(scene, event, save) {
  if (event.event === "ask") {
    const box = h(".stack"), draw = () => fill(box, askForm(scene, event, save, draw));
    draw();
    return box;
  }
  if (event.event !== "family") return button(t("save"), () => save(event), "primary");
  /** @type {(family: string) => Child} */
  const choose = (family) =>
    button([portrait(scene, family, ""), familyName(family)], () => save({ ...event, family, cards: null }), "plain", { "aria-pressed": String(family === event.family) });
  return [playerChips(scene, t("who"), event.player, (player) => (event.player = player)), h(".cards", {}, families(scene).map(choose))];
}

/** @type {(scene: Scene, entry: Entry, send: (said: object) => unknown) => Child} */
export const challengeForm = (scene, { event: ask }, send) =>
  [ask.target ?? 0, ask.player ?? 0].map((target) => button([token(scene, target), t("challenge.player", { player: scene.match.players[target] })], () => send({ target })));

/** @type {(setup: Setup, set: (name: string, value: unknown) => void) => Child} */
export const options = (setup, set) => [
  chips(t("option.score"), ["families", "rounds"].map((v) => [v, t(`option.score.${v}`)]), setup.options.score ?? "families", (v) => set("score", v)),
  chips(t("option.deal"), [5, 6, 7].map((v) => [v, v]), setup.options.deal ?? 7, (v) => set("deal", v)),
  chips(t("option.next"), ["left", "asked"].map((v) => [v, t(`option.next.${v}`)]), setup.options.next ?? "left", (v) => set("next", v)),
  tick(t("option.gentle"), Boolean(setup.options.gentle), (on) => set("gentle", on || undefined)),
];

/** @type {(setup: Setup) => Child} */
export const setupNote = (setup) =>
  setup.rules === "standard" && setup.players.length > 2 && t(setup.players.length > 5 ? "family.no_pile" : "family.ends_early");
export const rulesCard = () => [];
