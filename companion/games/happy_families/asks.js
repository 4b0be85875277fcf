// Entering asks: the card and then the answer, with what is likeliest first.
import { app, tell } from "../api.js";
import { button, h } from "../dom.js";
import { cardGrid, cardPicture, playerChips, token } from "../pieces.js";
import { cardName, t } from "../words.js";

/** @import { Child, Play, Scene } from "../types.js" */

/** @param {string} card */
export const familyOf = (card) => card.split("/")[0];

/** @type {(scene: Scene, ask: Play, target: number, save: (ask: Play) => unknown) => Child} */
const answers = (scene, ask, target, save) =>
  [true, false].map((given) => button(given ? "✓" : "✗", () => save({ ...ask, target, given, lucky: given ? null : ask.lucky }), given ? "yes" : "no", {
    "aria-label": t(given ? "family.gave" : "family.denied", { player: scene.match.players[target] }),
  }));

/** @type {(scene: Scene, ask: Play, save: (ask: Play) => unknown, redraw: () => void) => Child} */
export function askForm(scene, ask, save, redraw) {
  const { round, recent, seated, players } = scene.match;
  const asks = recent.map(({ event }) => event).filter(({ event }) => event === "ask");
  const begun = asks.filter(({ player }) => player === ask.player).map(({ card = "" }) => familyOf(card));
  const open = scene.cards.filter((card) => round.now.over || !(familyOf(card) in round.down));
  const likely = [...open].sort((a, b) => begun.lastIndexOf(familyOf(b)) - begun.lastIndexOf(familyOf(a)));
  /** @param {string | undefined} card */
  const pick = (card) => ((ask.card = card), redraw());
  return [
    playerChips(scene, t("family.asker"), ask.player, (player) => ((ask.player = player), redraw())),
    ask.card
      ? h(".stack", { "data-id": "answer" }, button([cardPicture(scene, ask.card, ""), cardName(ask.card)], () => pick(undefined)),
          (round.now.over ? seated : /** @type {number[]} */ (round.now.may_be_asked)).filter((player) => player !== ask.player).map((target) =>
            h(".row.tight", {}, token(scene, target), h("b.grow", {}, players[target]), answers(scene, ask, target, save))))
      : cardGrid(scene, likely, () => false, pick),
  ];
}

/** Whoever has just been given a card mostly asks the same player for its kin, which is then one tap. @param {Scene} scene */
function run(scene) {
  const { recent, round, players } = scene.match, last = recent[recent.length - 1]?.event;
  if (last?.event !== "ask" || !last.given || last.target == null || round.now.over) return null;
  const holders = new Map(recent.filter(({ event }) => event.given).map(({ event }) => [event.card, event.player]));
  const wanted = scene.cards.filter((card) => familyOf(card) === familyOf(last.card ?? "") && holders.get(card) !== last.player);
  const { player, target } = last;
  return [h("h3", {}, t("family.again", { player: players[player ?? 0], other: players[target] })),
    h(".cards.run", { style: { "--across": 5 } }, wanted.map((card) =>
      h(".stack", { role: "group", "aria-label": cardName(card), "data-id": card }, cardPicture(scene, card, ""), answers(scene, { event: "ask", player, card }, target, tell))))];
}

// A first tap holds until the record changes.
let pad = { version: "", ask: /** @type {Play} */ ({ event: "ask" }) };
/** @param {Scene} scene */
export function askPad(scene) {
  const { version, round, seated } = scene.match;
  if (pad.version !== version) pad = { version, ask: { event: "ask", player: round.now.next[0]?.player ?? seated[0] } };
  return h(".panel.stack", { "data-id": "asks" }, !pad.ask.card && run(scene), askForm(scene, pad.ask, tell, app.render));
}
