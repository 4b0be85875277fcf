// Happy Families on the page: pictures first, for players who cannot read yet.
// @ts-nocheck
import { app, preference } from "../api.js";
import { button, chips, fill, h, tick } from "../dom.js";
import { cardPicture, editable, playerChips, token } from "../pieces.js";
import { handsOf } from "../policeman.js";
import { cardName, familyName, t } from "../words.js";
import { askForm, askPad, familyOf } from "./asks.js";

const MEMBERS = ["grandfather", "grandmother", "father", "mother", "son", "daughter"];
const families = (scene) => [...new Set(scene.cards.map(familyOf))];
const portrait = (scene, family, alt = familyName(family)) =>
  cardPicture(scene, scene.cards.find((card) => familyOf(card) === family) ?? `${family}/${MEMBERS[0]}`, alt);

export const mostInHand = 200;
export function teachable(used) {
  const parts = used.filter((card) => card?.includes("/")).map((card) => card.split("/"));
  const names = new Set(parts.map(([family]) => family));
  const members = parts.length ? new Set(parts.map(([, member]) => member)) : MEMBERS;
  return [...names.add(String(names.size + 1))].flatMap((family) => [...members].map((member) => `${family}/${member}`));
}
export const inPlay = (scene) => scene.cards;
export const kinds = ["ask", "family", "pile-empty", "gap"];
export const picture = (scene, event) => (event.card ? cardPicture(scene, event.card) : portrait(scene, event.family));
export const preferences = ["asks"];
export const levels = ["table", "spot"];

export function blank(scene, kind = "ask") {
  const player = scene.match.round?.turn ?? scene.match.seated[0];
  return ["ask", "family"].includes(kind) ? { event: kind, player } : { event: kind };
}

export const score = (points) => (points > 7 ? `★ ${points}` : "★".repeat(points) || "☆");

export function seat(scene, player, edit) {
  const laid = Object.entries(scene.match.round?.down ?? {}).filter(([, one]) => one.player === player);
  return laid.map(([family, { line }]) => editable(scene, line, portrait(scene, family), edit));
}

export const notices = () => null;
export const desk = (scene, { hands }) => [askPad(scene), h("section.panel", { "data-id": "desk", "aria-label": t("desk") }, handsOf(scene, hands))];

export function table(scene) {
  const { round, players } = scene.match;
  const down = new Map(Object.entries(round?.down ?? {}));
  const tile = (family) => {
    const laid = down.get(family);
    const owner = laid && [token(laid.player), h("span.unseen-text", {}, `: ${players[laid.player]}`)];
    return h(laid ? ".family.down" : ".family", {}, portrait(scene, family, ""), familyName(family), owner);
  };
  const unchecked = [...down].filter(([, laid]) => !laid.checked && laid.seen && !round.over);
  return [
    unchecked.map(([family, laid]) =>
      h(".panel.notice.row.tight", {}, portrait(scene, family), h("p.grow", {}, "⇔ ", t("family.unchecked", { player: players[laid.player] })))),
    scene.match.recent?.slice(-2)[0]?.event.event === "gap" && h("p.panel.notice", {}, t("family.gap")),
    round?.provisional && h("p.panel", {}, t(round.winners ? "family.provisional" : "family.pile_empty")),
    scene.match.version && preference("asks") && !app.state.me.desk && askPad(scene),
    h(".panel.cards.families", {}, families(scene).map(tile)),
  ];
}

export function describe(event, name) {
  if (event.event === "family") return t("event.family", { player: name(event.player), family: familyName(event.family) });
  if (event.event !== "ask") return undefined;
  return t(event.given ? "event.given" : "event.denied", { player: name(event.player), other: name(event.target), card: cardName(event.card) });
}

export function form(scene, event, save) {
  if (event.event === "ask") {
    const box = h(".stack"), draw = () => fill(box, askForm(scene, event, save, draw));
    draw();
    return box;
  }
  if (event.event !== "family") return button(t("save"), () => save(event), "primary");
  const choose = (family) =>
    button([portrait(scene, family, ""), familyName(family)], () => save({ ...event, family, cards: null }), "plain", { "aria-pressed": String(family === event.family) });
  return [playerChips(scene, t("who"), event.player, (player) => (event.player = player)), h(".cards", {}, families(scene).map(choose))];
}

export const challengeForm = (scene, { event: ask }, send) =>
  [ask.target, ask.player].map((target) => button([token(target), t("challenge.player", { player: scene.match.players[target] })], () => send({ target })));

export const options = (setup, set) => [
  chips(t("option.score"), ["families", "rounds"].map((v) => [v, t(`option.score.${v}`)]), setup.options.score ?? "families", (v) => set("score", v)),
  tick(t("option.gentle"), Boolean(setup.options.gentle), (on) => set("gentle", on || undefined)),
];

export const setupNote = (setup) =>
  setup.rules === "standard" && setup.players.length > 2 && t(setup.players.length > 5 ? "family.no_pile" : "family.ends_early");
export const rulesCard = () => [];
