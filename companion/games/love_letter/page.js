// Love Letter on the page. Every game's module has these exports.
import { app, preference } from "../api.js";
import { button, chips, h, sheet, tick } from "../dom.js";
import { cardGrid, cardPicture, editable, names, notice, playerChips, unknownCard } from "../pieces.js";
import { cardName, t } from "../words.js";
import { aim as askAim, people, verdict } from "./desk.js";

/** @import { Child, Entry, Now, Play, Scene, Setup } from "../types.js" */

export { desk } from "./desk.js";
export const holeCards = true;
/** @type {(scene: Scene) => string[]} */
export const news = (scene) => [verdict(scene)].filter(Boolean);
/** @type {(scene: Scene) => Child} */
export const notices = (scene) => [news(scene).map((text) => notice("verdict", text, h("h3", {}, text))), !app.state.me.desk && askAim(scene, scene.match.round.now.aim)];

const AIMED = ["guard", "priest", "baron", "prince", "king"];
const NEWER = ["spy", "chancellor"];
export const mostInHand = 3;
export const teachable = () => ["spy", "guard", "priest", "baron", "handmaid", "prince", "chancellor", "king", "countess", "princess"];
/** @type {(scene: Scene) => string[]} */
export const inPlay = (scene) => scene.cards.filter((card) => scene.match.rules === "2019" || !NEWER.includes(card));
export const kinds = ["card", "aside"];
/** Who lays the next card, if that is sure. The winner starts the next round. @param {Scene} scene */
function next({ match: { round } }) {
  const players = new Set(round?.now.next.length ? round.now.next.map(({ player }) => player) : round?.winners);
  return players.size === 1 ? [...players][0] : undefined;
}
/** @type {(scene: Scene, kind?: string) => Play} */
export const blank = (scene, kind = "card") => (kind === "card" ? { event: kind, player: next(scene) } : { event: kind });

/** @type {(points: number, goal: number) => Child} */
export const score = (points, goal) =>
  goal > 7 ? `♥ ${points}/${goal}` : Array.from({ length: Math.max(points, goal) }, (_, place) => h(place < points ? "span.seal.full" : "span.seal", {}, place < points && "♥"));
export const spoken = ["card"];
export const recap = {
  colours: { paper: "#f7efdc", band: "#7d1426", ink: "#241a1c" },
  mark: (/** @type {number} */ points) => "♥".repeat(points),
  moments: ["why.princess.by", "why.pile-sum", "why.guard.by", "why.baron.by", "why.highest-card"],
};

/** @type {(now: Now, who: number) => unknown[]} */
export const states = (now, who) => [now.protected.includes(who) && now.turn !== who && "protected"];
/** @type {(now: Now, does: string) => number[]} */
const whoMay = (now, does) => now.next.filter((step) => step.does === does).map(({ player }) => player);
/** @param {Now} now */
const isShowdown = (now) => now.next.length > 0 && now.next.every(({ does }) => does === "show");

/** What the table must do next. @type {(scene: Scene, now: Now) => unknown[]} */
function toDo(scene, now) {
  const { players } = scene.match, [plays, lays, shows] = ["play", "discard", "show"].map((does) => whoMay(now, does));
  const redraws = now.redrew !== null && t("guide.letter.redraws", { player: players[now.redrew] });
  if (isShowdown(now)) return [redraws, t("guide.letter.shows", { players: names(scene, shows) })];
  if (!plays.length && !shows.length) return [lays.length === 1 ? t("guide.letter.lays", { player: players[lays[0]] }) : t("guide.letter.chosen")];
  return [lays.length > 0 && t("guide.letter.loser"), redraws,
    now.turn !== null ? t("guide.letter.turn", { player: players[now.turn] }) : plays.length > 0 && t("guide.letter.then"),
    shows.length > 0 && t("guide.letter.or_show"), now.pile !== null && t("guide.pile", { count: now.pile })];
}

/** @param {Scene} scene */
export function guide(scene) {
  const { round, players, seated, rules } = scene.match, { now } = round;
  if (round.winners || !now.next.length || round.piles.flat().length === 0) {
    const winners = round.abandoned || !round.started ? round.starters : (round.winners ?? []), first = round.number === 1 && round.piles.flat().length === 0;
    const unknown = !now.next.length && !round.winners;
    const dealt = round.dealt_out && !round.started && !round.over;
    return [!dealt && t(seated.length === 2 ? "guide.letter.two" : "guide.letter.deal", { cards: rules === "2019" ? 21 : 16 }),
      !unknown && (winners.length ? t("guide.letter.winner", { player: players[winners[0]] }) : t(first ? "guide.letter.first" : "guide.anybody"))];
  }
  return [now.played && `${cardName(now.played)}: ${t(`rule.${now.played}`)}`, toDo(scene, now).filter(Boolean).join(" ")];
}

/** @type {(scene: Scene, player: number, edit?: (entry: Entry) => unknown) => Child} */
export const seat = (scene, player, edit) =>
  (scene.match.round?.piles[player] ?? []).map((/** @type {any} */ { card, line }) => editable(scene, line, card ? cardPicture(scene, card) : unknownCard(t("letter.missed")), edit));

// A gap is corrected by naming its card.
/** @type {(event: Play) => Play} */
export const corrected = (event) => (event.event === "gap" ? { event: "card", player: event.player } : event);

/** @type {(scene: Scene, edit?: (entry: Entry) => unknown) => Child} */
export function table(scene, edit) {
  const round = scene.match.round;
  /** @type {(unseen: [string, unknown]) => Child} */
  const left = ([card, count]) =>
    button([cardPicture(scene, card), `× ${count}`], () => sheet(cardName(card), () => rule(scene, card)), count ? "plain" : "plain.spent");
  return [
    round && isShowdown(round.now) && h("p.panel", {}, t("letter.showdown")),
    round?.aside.length > 0 && h(".panel.row", {}, h("h3.grow", {}, t("letter.aside")), round.aside.map((/** @type {any} */ { card, line }) => editable(scene, line, cardPicture(scene, card), edit))),
    round && preference("unseen") &&
      h(".panel.stack.unseen", {}, h("h3", {}, t("letter.unseen")), h(".cards", { style: { "--across": 5 } }, Object.entries(round.unseen).map(left))),
  ];
}

/** @type {(scene: Scene, event: Play) => Child} */
export const picture = (scene, event) => cardPicture(scene, event.card ?? "");
export const preferences = ["unseen"];

/** @type {(event: Play, name: (player?: number) => string) => string | undefined} */
export function describe(event, name) {
  if (event.event === "aside") return t("event.aside", { card: cardName(event.card ?? "") });
  if (event.event === "gap") return t("event.missed", { player: name(event.player) });
  if (event.event !== "card") return undefined;
  const aim = [event.target != null && ` → ${name(event.target)}`, event.guess && ` (${cardName(event.guess)}?)`];
  return `${name(event.player)}: ${cardName(event.card ?? "")}${aim.filter(Boolean).join("")}`;
}

/** @type {(scene: Scene, event: Partial<Play>, guess: boolean, none?: string) => Child} */
function aim(scene, event, guess, none) {
  /** @type {[string | null, string][]} */
  const guesses = inPlay(scene).map((card) => [card, cardName(card)]);
  if (none) guesses.unshift([null, none]);
  return [
    playerChips(scene, t("letter.target"), event.target, (target) => (event.target = target), none),
    guess && chips(t("letter.guess"), guesses, event.guess ?? null, (card) => (event.guess = card)),
  ];
}

/** @type {(scene: Scene, event: Play, save: (event: Play) => unknown) => Child} */
export function form(scene, event, save) {
  /** @type {(card: string) => unknown} */
  const choose = (card) => {
    /** @param {number} [player] */
    const send = (player) => save({ ...event, player, card, target: AIMED.includes(card) ? event.target : null, guess: card === "guard" ? event.guess : null });
    if (event.event === "aside" || event.player !== undefined) return send(event.player);
    const { round, seated } = scene.match, likely = round.now.next.map(({ player }) => player);
    const first = [...seated].sort((a, b) => Number(likely.includes(b)) - Number(likely.includes(a)));
    return sheet(t("letter.whose", { card: t(`the.${card}`) }), (self) => people(scene, first, (player) => (self.close(), send(player))));
  };
  const grid = cardGrid(scene, inPlay(scene), (card) => card === event.card, choose);
  if (event.event === "aside") return grid;
  return [
    playerChips(scene, t("who"), event.player, (player) => (event.player = player)),
    (!event.card || AIMED.includes(event.card)) && aim(scene, event, event.card === "guard", t("untold")),
    tick(t("letter.put_out"), event.as === "discard", (on) => (event.as = on ? "discard" : null)),
    grid,
    event.card && button(t("save"), () => choose(event.card ?? ""), "primary"),
  ];
}

/** @type {(scene: Scene, entry: Entry, send: (said: object) => unknown) => Child} */
export function challengeForm(scene, { event: play, line }, send) {
  /** @type {Partial<Play>} */
  const said = { target: play.target, guess: play.guess };
  const check = () => {
    if (play.card !== "prince" && (said.target == null || (play.card === "guard" && !said.guess))) throw new Error("error.say_more");
    return send(said);
  };
  const laid = scene.match.recent.find((one) => one.line > line && one.event.event === "card")?.event;
  return [
    play.card !== "prince" && aim(scene, said, play.card === "guard"),
    play.card === "baron" && laid &&
      chips(t("letter.went_out", { player: scene.match.players[laid.player ?? 0], card: cardName(laid.card ?? "") }), [[true, t("yes")], [false, t("no")]], null, (out) => (said.out = out)),
    !laid && ["guard", "baron"].includes(play.card ?? "") && h("p.soft", {}, t("letter.nobody_out")),
    button(t("challenge"), check, "primary"),
  ];
}

/** @type {(setup: Setup, set: (name: string, value: unknown) => void) => Child} */
export function options(setup, set) {
  /** @type {(name: string, values: (string | number)[]) => Child} */
  const pick = (name, values) =>
    chips(t(`option.${name}`), [undefined, ...values].map((v) => [v, typeof v === "number" ? v : t(v ? `option.${name}.${v}` : "option.printed")]), setup.options[name], (v) => set(name, v));
  return [pick("hearts", [1, 2, 3, 4, 5, 7]), pick("ties", ["pile-then-nobody", "pile-then-all", "all"]), pick("naming_a_guard", ["reminder", "call"])];
}

export const levels = ["table", "spot", "full"];
/** @type {(setup: Setup, ruleSets: string[]) => Child} */
export const setupNote = (setup, ruleSets) => setup.rules !== "2019" && ruleSets.includes("2019") && t("letter.remove");
// A deck with a Chancellor prints its three highest cards one higher, whatever the rules. Ours prints both values.
/** @type {(scene: Scene, card: string) => Child} */
function value(scene, card) {
  const [classic, newer] = [true, false].map((old) => teachable().filter((one) => !(old && one === "chancellor")).indexOf(card));
  const counted = scene.match.rules === "2019" ? newer : classic, printed = scene.cards.includes("chancellor") && scene.deck !== "court" ? newer : counted;
  return printed === counted ? printed : t("letter.counts", { printed, counted });
}
/** @type {(scene: Scene, card: string) => Child} */
export const rule = (scene, card) =>
  h(".row.tight", {}, cardPicture(scene, card, ""), h("p.grow", {}, h("b", {}, `${cardName(card)}, ${value(scene, card)}. `), t(`rule.${card}`)));
/** @type {(scene: Scene) => Child} */
export const rulesCard = (scene) => inPlay(scene).map((card) => rule(scene, card));
