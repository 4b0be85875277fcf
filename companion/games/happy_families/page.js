// Happy Families on the page: pictures first, for players who cannot read yet.
import { app, preference } from "../api.js";
import { button, chips, fill, h } from "../dom.js";
import { remark } from "../notes.js";
import { cardPicture, playerChips, token } from "../pieces.js";
import { cardName, familyName, t, theCard } from "../words.js";
import { askForm, askPad, secondTap } from "./asks.js";
import { families, picture, portrait, roundOf, strangers } from "./cards.js";

/** @import { Child } from "../dom.js" */
/** @import { Game, Scene } from "../games.js" */
/** @import { Messages } from "../message.js" */
/** @import { Play } from "../state.js" */

export { picture };

const MEMBERS = ["grandfather", "grandmother", "father", "mother", "son", "daughter"];
export const isForChildren = true;
export const mostInHand = 200;
/** @param {Scene} scene */
const hasAPile = (scene) => roundOf(scene).dealt !== null;
/** @type {Game["kinds"]} */
export const kinds = (scene) => ["ask", "family", ...(hasAPile(scene) ? ["pile-empty"] : []), "gap"];
export const levels = ["table", "spot"];
export const preferences = ["asks"];
export const recap = {
  colours: { paper: "#eef8fd", band: "#14618f", ink: "#22303c" },
  mark: (/** @type {number} */ points) => `★${points}`,
  moments: [],
};

/** @param {(string | null)[]} used */
export function teachable(used) {
  const parts = used.flatMap((card) => (card?.includes("/") ? [card.split("/")] : []));
  const names = new Set(parts.map(([family]) => family));
  const members = parts.length ? new Set(parts.map(([, member]) => member)) : MEMBERS;
  return [...names.add(String(Math.max(0, ...[...names].map(Number)) + 1))].flatMap((family) =>
    [...members].map((member) => `${family}/${member}`),
  );
}
/** @type {Game["inPlay"]} */
export const inPlay = (scene) => scene.cards;
export const prize = () => h("span.star", {}, "★");

/** @type {Game["blank"]} */
export function blank(scene, kind = "ask") {
  const player = scene.match.round.now.next[0]?.player ?? scene.match.seated[0];
  return ["ask", "family"].includes(kind) ? { event: kind, player } : { event: kind };
}

/** After a miss that nobody has called lucky or not, or an ask out of turn. @param {Scene} scene */
function isOneOfTwo(scene) {
  const { now } = roundOf(scene);
  return now.next.length === 2 && (now.lucky !== null || now.may_be_asked.length > 2);
}

/** @type {Game["states"]} */
export function states(scene, who) {
  const { now } = roundOf(scene);
  return [isOneOfTwo(scene) && now.next.some(({ player }) => player === who) && "maybe_turn"];
}

/** A false family lies there too, with its stranger on top, until the table has dealt with it. @type {Game["pile"]} */
export function pile(scene, player) {
  const { down, calls } = roundOf(scene);
  const scored = Object.entries(down)
    .filter(([, laid]) => laid.player === player)
    .map(([family, { line }]) => ({ line, picture: portrait(scene, family) }));
  const called = calls.filter(({ ruling, recent }) => recent && !ruling).flatMap(({ evidence }) => evidence);
  const falseOnes = called.filter(
    ({ event, line }) => event.family && event.player === player && down[event.family]?.line !== line,
  );
  return [
    ...scored,
    ...falseOnes.map(({ event, line }) => {
      const [stranger] = strangers(event);
      return { line, picture: stranger ? cardPicture(scene, stranger) : portrait(scene, event.family ?? "") };
    }),
  ];
}

/** @type {(scene: Scene, event: Play) => string} */
function told({ match: { players } }, { event, player = 0, target = 0, card = "", family = "", given }) {
  const blanks = { player: players[player], other: players[target], card: theCard(card), family: familyName(family) };
  return t(event === "family" ? "say.family" : given ? "say.given" : "say.denied", blanks);
}

/** @type {Game["plays"]} */
export function plays(scene) {
  const standing = new Set(roundOf(scene).standing);
  const events = scene.match.recent.filter(({ line }) => standing.has(line)).map(({ event }) => event);
  // Not by their entries' ids: a correction gives a new one, and is no new play.
  return events.map((event, at) => {
    if (event.event === "pile-empty") return { id: "pile", text: t("family.pile_empty") };
    const id = event.family
      ? `${event.family} ${event.player}`
      : `ask ${events.slice(0, at).filter(({ card }) => card).length}`;
    return { id, event, text: told(scene, event), sound: event.family ? "fanfare" : undefined };
  });
}

/** @type {Game["prompt"]} */
export function prompt(scene) {
  const { players } = scene.match;
  const { now, started } = roundOf(scene);
  if (now.over) return false;
  if (!started) return t("guide.anybody");
  const lastAsk = plays(scene)
    .filter(({ event }) => event?.card)
    .pop()?.event;
  if (now.turn !== null)
    return t(lastAsk?.player === now.turn ? "say.again" : "say.turn", { player: players[now.turn] });
  const [likeliest, other] = now.next.map(({ player }) => players[player]);
  if (now.lucky !== null && likeliest) return t("say.lucky", { player: players[now.lucky], other: likeliest });
  return isOneOfTwo(scene) && t("say.either", { player: likeliest, other });
}

/** @param {Scene} scene */
function dealing(scene) {
  const count = roundOf(scene).dealt;
  return t(count === null ? "guide.family.deal_all" : "guide.family.deal", { count });
}

/** @type {Game["guide"]} */
export function guide(scene) {
  const { players, options } = scene.match;
  const round = roundOf(scene);
  const { turn, pile, over, must_draw } = round.now;
  if (!round.started || over) return [dealing(scene), t("guide.anybody")];
  const empty = Number(options.refill) > 1 ? "guide.family.refill" : "guide.family.empty";
  const lines = [
    turn === null
      ? prompt(scene) || t("guide.family.ask")
      : !must_draw.includes(turn) && t("guide.family.turn", { player: players[turn] }),
    ...must_draw.map((player) => t(empty, { player: players[player], count: options.refill })),
    t(`${hasAPile(scene) ? "guide.family" : "family.rules"}.${options.next ?? "left"}`),
    hasAPile(scene) && pile !== null && t("guide.pile", { count: pile }),
  ];
  return [lines.filter(Boolean).join(" ")];
}

/** @type {(scene: Scene) => string | false} */
export const afterword = (scene) => roundOf(scene).provisional && t("family.provisional");

/** @param {Scene} scene */
const entersAsks = (scene) =>
  !preference("tv") && Boolean(app.state.me.desk || preference("asks", scene.match.options.policeman === "phones"));

/** @type {(scene: Scene) => Messages} */
export function messages(scene) {
  const { players, recent } = scene.match;
  const { down, over } = roundOf(scene);
  const unchecked = Object.entries(down).filter(([, laid]) => !laid.checked && laid.seen && !over);
  const spread = unchecked.map(([family, laid]) => {
    const text = t("family.unchecked", { player: players[laid.player] });
    return remark("advice", text, {
      id: `unchecked ${family}`,
      picture: portrait(scene, family),
      says: text,
      passing: true,
    });
  });
  const gap = recent.slice(-2).find(({ event }) => event.event === "gap");

  return [entersAsks(scene) && secondTap(scene), spread, gap && remark("advice", t("family.gap"), { passing: true })];
}

/** @type {Game["tool"]} */
export function tool(scene) {
  if (entersAsks(scene)) return { layout: "asks", content: askPad(scene) };
  const { down } = roundOf(scene);
  /** @type {(family: string) => Child} */
  const tile = (family) =>
    h(
      down[family] ? ".family.down" : ".family",
      {},
      portrait(scene, family),
      down[family] && token(scene, down[family].player),
    );
  return {
    layout: "table",
    content: scene.match.seated.length < 4 && h(".shelf.families", {}, families(scene).map(tile)),
  };
}

/** @type {Game["describe"]} */
export function describe({ match: { players } }, { event, player = 0, target = 0, card = "", family = "", given }) {
  if (event === "family") return t("event.family", { player: players[player], family: familyName(family) });
  if (event !== "ask") return undefined;
  return t(given ? "event.given" : "event.denied", {
    player: players[player],
    other: players[target],
    card: cardName(card),
  });
}

/** @type {Game["form"]} */
export function form(scene, event, save) {
  if (event.event === "ask") {
    const box = h(".ask-form");
    const draw = () => fill(box, askForm(scene, event, save, draw));
    draw();
    return box;
  }
  if (event.event !== "family") return button(t("save"), () => save(event), "primary");
  /** @type {(family: string) => Child} */
  const choose = (family) =>
    button(
      [portrait(scene, family, ""), familyName(family)],
      () => save({ ...event, family, cards: undefined }),
      family in roundOf(scene).down && family !== event.family ? "plain.spent" : "plain",
      { "aria-pressed": String(family === event.family) },
    );
  return [
    playerChips(scene, t("who"), event.player, (player) => (event.player = player)),
    h(".cards", {}, families(scene).map(choose)),
    event.family && button(t("save"), () => save(event), "primary"),
  ];
}

/** @type {Game["challengeForm"]} */
export const challengeForm = (scene, { event: ask }, send) =>
  [ask.target ?? 0, ask.player ?? 0].map((target) =>
    button([token(scene, target), t("challenge.player", { player: scene.match.players[target] })], () =>
      send({ target }),
    ),
  );

/** @type {Game["options"]} */
export const options = (setup, set) => [
  chips(
    t("option.score"),
    ["families", "rounds"].map((v) => [v, t(`option.score.${v}`)]),
    setup.options.score ?? "families",
    (v) => set("score", v),
  ),
];

/** @type {Game["options"]} */
export const printedRules = (setup, set) => [
  chips(
    t("option.deal"),
    [4, 5, 6, 7, "all"].map((v) => [v, v === "all" ? t("option.deal.all") : v]),
    setup.options.deal ?? 7,
    (v) => set("deal", v),
  ),
  setup.options.deal !== "all" &&
    chips(
      t("option.refill"),
      [1, 5].map((v) => [v, v]),
      setup.options.refill ?? 1,
      (v) => set("refill", v),
    ),
  chips(
    t("option.next"),
    ["left", "asked"].map((v) => [v, t(`option.next.${v}`)]),
    setup.options.next ?? "left",
    (v) => set("next", v),
  ),
];

/** @type {Game["setupNote"]} */
export const setupNote = (setup) =>
  setup.rules === "standard" &&
  setup.players.length > 2 &&
  setup.options.deal !== "all" &&
  t(setup.players.length > 5 ? "family.no_pile" : "family.ends_early");
export const rulesCard = () => [];

/** @param {Scene} scene */
export function rulesText(scene) {
  const { next = "left", refill = 1 } = scene.match.options;
  const [, asking, , laying] = t("rules.happy-families").split("\n");
  const missing = [
    hasAPile(scene) && t("family.rules.lucky"),
    t(`family.rules.${next}`),
    hasAPile(scene) && t("family.rules.refill", { count: refill }),
  ];
  const ending = t(
    `family.rules.${hasAPile(scene) && scene.match.rules === "standard" ? "to_the_pile" : "to_the_last"}`,
  );
  return [dealing(scene), asking, missing.filter(Boolean).join(" "), `${laying} ${ending}`];
}
