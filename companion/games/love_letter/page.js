// Love Letter on the page. `Game` in games.js lists what it exports.
import { preference } from "../api.js";
import { pile as fan } from "../board.js";
import { button, chips, h, sheet, tick } from "../dom.js";
import { cardGrid, cardPicture, people, playerChips, unknownCard } from "../pieces.js";
import { cardName, t, theCard } from "../words.js";
import { deskOf, hands } from "./desk.js";
import { kindOf, roundOf, whoMay } from "./telling.js";

/** @import { Child } from "../dom.js" */
/** @import { Game, Scene } from "../games.js" */
/** @import { Laid, Play } from "../state.js" */

export { messages } from "./desk.js";
export { guide, plays, prompt } from "./telling.js";

export const holeCards = true;
export const putsPlayersOut = true;
export const mostInHand = 3;
export const kinds = () => ["card", "aside"];
export const levels = ["table", "spot", "full"];
export const preferences = ["unseen"];
export const recap = {
  colours: { paper: "#f7efdc", band: "#7d1426", ink: "#241a1c" },
  mark: (/** @type {number} */ points) => "♥".repeat(points),
  moments: ["why.princess.by", "why.pile-sum", "why.guard.by", "why.baron.by", "why.highest-card"],
};

/** @type {Game["inPlay"]} */
export const inPlay = (scene) => roundOf(scene).kinds.map(({ name }) => name);
export const prize = () => h("span.seal", {}, "♥");

/** Who lays the next card, if that is sure. The winner starts the next round. @param {Scene} scene */
function next({ match: { round } }) {
  const players = new Set(round.now.next.length ? round.now.next.map(({ player }) => player) : round.winners);
  return players.size === 1 ? [...players][0] : undefined;
}
/** @type {Game["blank"]} */
export const blank = (scene, kind = "card") =>
  kind === "card" ? { event: kind, player: next(scene) } : { event: kind };

/** A gap is corrected by naming its card. @type {(event: Play) => Play} */
export const corrected = (event) => (event.event === "gap" ? { event: "card", player: event.player } : event);

/** @type {Game["states"]} */
export function states(scene, who) {
  const { now } = roundOf(scene);
  const mayPlay = whoMay(scene, "play");
  const mustLay =
    now.next.every(({ does }) => does !== "play") &&
    (whoMay(scene, "show").includes(who) || now.next.every(({ player }) => player === who));
  return [
    mustLay && now.next.length > 0 && !now.out.includes(who) && "to_lay",
    now.protected.includes(who) && now.turn !== who && "protected",
    now.turn === null && mayPlay.length === 1 && mayPlay[0] === who && "maybe_turn",
  ];
}

/** @type {Game["picture"]} */
export const picture = (scene, { card }) => (card ? cardPicture(scene, card) : unknownCard(t("letter.missed")));

/** @type {(scene: Scene, cards: Laid[]) => ReturnType<Game["pile"]>} */
const pictures = (scene, cards) =>
  cards.map(({ card, line }) => ({ line, picture: picture(scene, { event: "card", card: card ?? undefined }) }));
/** @type {Game["pile"]} */
export const pile = (scene, player) => pictures(scene, roundOf(scene).piles[player]);

/** @type {Game["tool"]} */
export function tool(scene) {
  const desk = deskOf();
  if (desk && !preference("tv")) return { layout: "desk", content: hands(scene, desk) };
  const { aside, unseen } = roundOf(scene);
  const left = Object.entries(unseen).map(([card, count]) =>
    button(
      [cardPicture(scene, card), h("b", {}, count)],
      () => sheet(cardName(card), () => rule(scene, card)),
      count ? "plain" : "plain.spent",
    ),
  );
  // Two players always have room for the three cards, so that nothing moves when those are laid.
  const hasAside = scene.match.seated.length === 2 || aside.length > 0;
  const content = [
    hasAside &&
      h(
        ".shelf",
        { "data-id": "aside" },
        h("h3", {}, t("letter.aside")),
        fan(scene, pictures(scene, aside), { tappable: true }),
      ),
    preference("unseen") && h(".shelf.unseen", { role: "group", "aria-label": t("letter.unseen") }, left),
  ];
  return { layout: "table", content };
}

/** @type {Game["describe"]} */
export function describe(scene, event) {
  const name = (player = 0) => scene.match.players[player];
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
    guess && chips(t("letter.guess"), guesses, event.guess ?? null, (card) => (event.guess = card ?? undefined)),
  ];
}

/** @type {Game["form"]} */
export function form(scene, event, save) {
  /** @type {(card: string) => unknown} */
  const choose = (card) => {
    /** @param {number} [player] */
    const send = (player) =>
      save({
        ...event,
        player,
        card,
        target: kindOf(scene, card)?.aim !== "nobody" ? event.target : undefined,
        guess: kindOf(scene, card)?.effect === "guard" ? event.guess : undefined,
      });
    if (event.event === "aside" || event.player !== undefined) return send(event.player);
    const { round, seated } = scene.match,
      likely = round.now.next.map(({ player }) => player);
    const first = [...seated].sort((a, b) => Number(likely.includes(b)) - Number(likely.includes(a)));
    return sheet(t("letter.whose", { card: theCard(card) }), (self) =>
      h(
        ".answers",
        {},
        people(scene, first, (player) => (self.close(), send(player))),
      ),
    );
  };
  const grid = cardGrid(scene, inPlay(scene), (card) => card === event.card, choose);
  if (event.event === "aside") return grid;
  const kind = kindOf(scene, event.card);
  return [
    playerChips(scene, t("who"), event.player, (player) => (event.player = player)),
    grid,
    h(
      "details",
      { open: Boolean(event.card) },
      h("summary", {}, t("letter.more")),
      h(
        ".stack",
        {},
        kind?.aim !== "nobody" && aim(scene, event, kind?.effect === "guard", t("untold")),
        tick(t("letter.put_out"), event.as === "discard", (on) => (event.as = on ? "discard" : undefined)),
      ),
    ),
    event.card && button(t("save"), () => choose(event.card ?? ""), "primary"),
  ];
}

/** @type {Game["challengeForm"]} */
export function challengeForm(scene, { event: play, line }, send) {
  /** @type {Partial<Play>} */
  const said = { target: play.target, guess: play.guess };
  const kind = kindOf(scene, play.card);
  const [effect, isAimed] = [kind?.effect ?? "", kind?.aim === "another"];
  const check = () => {
    if (isAimed && (said.target == null || (effect === "guard" && !said.guess))) throw new Error("error.say_more");
    return send(said);
  };
  const laid = scene.match.recent.find((one) => one.line > line && one.event.event === "card")?.event;
  return [
    isAimed && aim(scene, said, effect === "guard"),
    effect === "baron" &&
      laid &&
      chips(
        t("letter.went_out", { player: scene.match.players[laid.player ?? 0], card: cardName(laid.card ?? "") }),
        [
          [true, t("yes")],
          [false, t("no")],
        ],
        null,
        (out) => (said.out = out ?? undefined),
      ),
    !laid && ["guard", "baron"].includes(effect) && h("p.soft", {}, t("letter.nobody_out")),
    button(t("challenge"), check, "primary"),
  ];
}

/** @type {Game["options"]} */
export function options(setup, set) {
  /** @type {(name: string, values: (string | number)[]) => Child} */
  const pick = (name, values) =>
    chips(
      t(`option.${name}`),
      [undefined, ...values].map((v) => [
        v,
        typeof v === "number" ? v : t(v ? `option.${name}.${v}` : "option.printed"),
      ]),
      setup.options[name],
      (v) => set(name, v),
    );
  return [
    pick("hearts", [1, 2, 3, 4, 5, 6, 7]),
    pick("ties", ["pile-then-nobody", "pile-then-all", "all"]),
    pick("naming_a_guard", ["reminder", "call"]),
  ];
}

/** @type {Game["setupNote"]} */
export const setupNote = ({ rules, players }, ruleSets) =>
  rules !== "2019" &&
  ruleSets.includes("2019") && [t("letter.remove"), " ", players.length > 3 && t("letter.more_players")];

/** A deck with more kinds prints each card's place among them, whatever the rules. Ours prints both values.
 * @type {(scene: Scene, card: string) => Child} */
function value(scene, card) {
  const counted = kindOf(scene, card)?.value;
  const hasMore = scene.cards.length > roundOf(scene).kinds.length && !["court", "court-first"].includes(scene.deck);
  const printed = hasMore ? scene.cards.indexOf(card) : counted;
  return printed === counted ? printed : t("letter.counts", { printed, counted });
}
/** @type {(scene: Scene, card: string) => Child} */
export const rule = (scene, card) =>
  h(
    ".row.tight",
    {},
    cardPicture(scene, card, ""),
    h("p.grow", {}, h("b", {}, `${cardName(card)}, ${value(scene, card)}. `), t(`rule.${kindOf(scene, card)?.effect}`)),
  );
/** @type {Game["rulesCard"]} */
export const rulesCard = (scene) => inPlay(scene).map((card) => rule(scene, card));
