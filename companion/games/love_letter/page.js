// Love Letter on the page. Every game's module has these exports.
// @ts-nocheck
import { app, preference } from "../api.js";
import { button, chips, h } from "../dom.js";
import { cardGrid, cardPicture, editable, notice, playerChips, unknownCard } from "../pieces.js";
import { cardName, t } from "../words.js";
import { aim as askAim, verdict } from "./desk.js";

export { desk } from "./desk.js";
export const holeCards = true;
export const news = (scene) => [verdict(scene)].filter(Boolean);
export const notices = (scene) => [news(scene).map((text) => notice("verdict", text, h("h3", {}, text))), !app.state.me.desk && askAim(scene)];

const AIMED = ["guard", "priest", "baron", "prince", "king"];
const NEWER = ["spy", "chancellor"];
export const mostInHand = 3;
export const teachable = () => ["spy", "guard", "priest", "baron", "handmaid", "prince", "chancellor", "king", "countess", "princess"];
export const inPlay = (scene) => scene.cards.filter((card) => scene.match.rules === "2019" || !NEWER.includes(card));
export const kinds = ["card", "aside"];
export const blank = (scene, kind = "card") =>
  kind === "card" ? { event: kind, player: scene.match.round?.turn ?? scene.match.seated[0] } : { event: kind };

export const score = (points, goal) => (goal > 7 ? `♥ ${points}/${goal}` : "♥".repeat(points) + "♡".repeat(Math.max(0, goal - points)));

export const seat = (scene, player, edit) =>
  (scene.match.round?.piles[player] ?? []).map(({ card, line }) => editable(scene, line, card ? cardPicture(scene, card) : unknownCard(t("letter.missed")), edit));

// A gap is corrected by naming its card.
export const corrected = (event) => (event.event === "gap" ? { event: "card", player: event.player } : event);

export function table(scene) {
  const round = scene.match.round;
  const left = ([card, count]) =>
    h(count ? ".family.down" : ".family", {}, cardPicture(scene, card), h("b", {}, `× ${count}`));
  return [
    round?.showdown && h("p.panel", {}, t("letter.showdown")),
    round?.aside.length > 0 && h(".panel.row", {}, h("h3.grow", {}, t("letter.aside")), round.aside.map((card) => cardPicture(scene, card))),
    round && preference("unseen") &&
      h(".panel.stack.unseen", {}, h("h3", {}, t("letter.unseen")), h(".cards", { style: { "--across": 5 } }, Object.entries(round.unseen).map(left))),
  ];
}

export const picture = (scene, event) => cardPicture(scene, event.card);
export const preferences = ["unseen"];

export function describe(event, name) {
  if (event.event === "aside") return t("event.aside", { card: cardName(event.card) });
  if (event.event === "gap") return t("event.missed", { player: name(event.player) });
  if (event.event !== "card") return undefined;
  const aim = [event.target != null && ` → ${name(event.target)}`, event.guess && ` (${cardName(event.guess)}?)`];
  return `${name(event.player)}: ${cardName(event.card)}${aim.filter(Boolean).join("")}`;
}

function aim(scene, event, guess, none) {
  const guesses = [...(none ? [[null, none]] : []), ...inPlay(scene).map((card) => [card, cardName(card)])];
  return [
    playerChips(scene, t("letter.target"), event.target, (target) => (event.target = target), none),
    guess && chips(t("letter.guess"), guesses, event.guess ?? null, (card) => (event.guess = card)),
  ];
}

export function form(scene, event, save) {
  const choose = (card) => save({ ...event, card, target: AIMED.includes(card) ? event.target : null, guess: card === "guard" ? event.guess : null });
  const grid = cardGrid(scene, inPlay(scene), (card) => card === event.card, choose);
  if (event.event === "aside") return grid;
  return [
    playerChips(scene, t("who"), event.player, (player) => (event.player = player)),
    grid,
    (!event.card || AIMED.includes(event.card)) &&
      h("details", {}, h("summary", {}, t("letter.details")), h(".stack", {}, aim(scene, event, !event.card || event.card === "guard", t("untold")))),
    event.card && button(t("save"), () => choose(event.card), "primary"),
  ];
}

export function challengeForm(scene, { event: play, line }, send) {
  const said = { target: play.target, guess: play.guess };
  const check = () => {
    if (play.card !== "prince" && (said.target == null || (play.card === "guard" && !said.guess))) throw new Error("error.say_more");
    return send(said);
  };
  const laid = scene.match.recent.find((one) => one.line > line && one.event.event === "card")?.event;
  return [
    play.card !== "prince" && aim(scene, said, play.card === "guard"),
    play.card === "baron" && laid &&
      chips(t("letter.went_out", { player: scene.match.players[laid.player], card: cardName(laid.card) }), [[true, t("yes")], [false, t("no")]], null, (out) => (said.out = out)),
    !laid && ["guard", "baron"].includes(play.card) && h("p.soft", {}, t("letter.nobody_out")),
    button(t("challenge"), check, "primary"),
  ];
}

export function options(setup, set) {
  const pick = (name, values) =>
    chips(t(`option.${name}`), [[undefined, t("option.printed")], ...values.map((v) => [v, typeof v === "number" ? v : t(`option.${name}.${v}`)])], setup.options[name], (v) => set(name, v));
  return [pick("hearts", [1, 2, 3, 4, 5, 7]), pick("ties", ["pile-then-nobody", "pile-then-all", "all"]), pick("naming_a_guard", ["reminder", "call"])];
}

export const levels = ["table", "spot", "full"];
export const setupNote = (setup, ruleSets) => setup.rules !== "2019" && ruleSets.includes("2019") && t("letter.remove");
// A deck with a Chancellor prints its three highest cards one higher, whatever the rules. Ours prints both values.
function value(scene, card) {
  const [classic, newer] = [true, false].map((old) => teachable().filter((one) => !(old && one === "chancellor")).indexOf(card));
  const counted = scene.match.rules === "2019" ? newer : classic, printed = scene.cards.includes("chancellor") && scene.deck !== "court" ? newer : counted;
  return printed === counted ? printed : t("letter.counts", { printed, counted });
}
export const rulesCard = (scene) =>
  inPlay(scene).map((card) => h(".row.tight", {}, cardPicture(scene, card, ""), h("p.grow", {}, h("b", {}, `${cardName(card)}, ${value(scene, card)}. `), t(`rule.${card}`))));
