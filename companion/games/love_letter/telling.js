// A round of Love Letter in words, for the guide and the voice alike.
import { names } from "../pieces.js";
import { cardName, t, theCard } from "../words.js";

/** @import { Game, Scene } from "../games.js" */
/** @import { Kind, LetterNow, LetterView, Play, Round } from "../state.js" */

/** @param {Scene} scene */
export const roundOf = (scene) => /** @type {Round & LetterView & { now: LetterNow }} */ (scene.match.round);

/** @type {(scene: Scene, card?: string | null) => Kind | undefined} */
export const kindOf = (scene, card) => roundOf(scene).kinds.find(({ name }) => name === card);

/** @type {(scene: Scene, does: string) => number[]} */
export const whoMay = (scene, does) =>
  scene.match.round.now.next.filter((step) => step.does === does).map(({ player }) => player);

/** @param {Scene} scene */
const isShowdown = (scene) =>
  whoMay(scene, "show").length > 0 && whoMay(scene, "show").length === scene.match.round.now.next.length;

/** Only of the last card do the readings say what it was. @type {(scene: Scene, event: Play, isLast: boolean) => { text: string, detail?: string }} */
function told(scene, event, isLast) {
  const { players } = scene.match;
  const { now } = roundOf(scene);
  const player = players[event.player ?? 0];
  if (!event.card) return { text: t("say.unseen", { player }) };
  const role = (isLast && now.laid_as) || event.as;
  const target = (isLast ? now.target : null) ?? event.target;
  const blanks = { player, card: theCard(event.card), other: players[target ?? 0], guess: theCard(event.guess ?? "") };
  if (role === "discard") return { text: t(isLast && now.redrew !== null ? "say.redraw" : "say.discard", blanks) };
  if (role !== "play") return { text: t(role === "show" ? "say.show" : "say.lay", blanks) };
  if (target === undefined) return { text: t("say.play", blanks) };
  const key = target === event.player ? "say.play.self" : event.guess ? "say.play.guess" : "say.play.on";
  return { text: t(key, blanks), detail: isLast ? `${target} ${event.guess}` : undefined };
}

/** @type {Game["plays"]} */
export function plays(scene) {
  const { piles, now } = roundOf(scene);
  const lying = new Set(piles.flat().map(({ line }) => line));
  const cards = scene.match.recent.filter(({ line }) => lying.has(line)).map(({ event }) => event);
  // A card is known by its place in its pile: the camera enters it anew when it comes to doubt it.
  const lines = cards.map((event, at) => {
    const place = cards.slice(0, at).filter(({ player }) => player === event.player).length;
    return { id: `${event.player} ${place} ${event.card}`, event, ...told(scene, event, at === cards.length - 1) };
  });
  if (!now.verdict) return lines;
  const { hit, target, guess } = now.verdict;
  const text = t(hit ? "aim.hit" : "aim.miss", {
    player: scene.match.players[target ?? 0],
    card: theCard(guess ?? ""),
  });
  return [...lines, { id: `verdict ${cards.length} ${text}`, text }];
}

/** @type {Game["prompt"]} */
export function prompt(scene) {
  const { players } = scene.match;
  const { now, winners, abandoned, piles } = roundOf(scene);
  const [playing, laying] = [whoMay(scene, "play"), whoMay(scene, "discard")];
  if (winners) return !abandoned && winners.length === 1 && t("say.starts", { player: players[winners[0]] });
  if (now.turn !== null) return t("say.turn", { player: players[now.turn] });
  if (!piles.flat().length) return playing.length === scene.match.seated.length && t("guide.anybody");
  if (isShowdown(scene)) return t("say.showdown", { players: names(scene, whoMay(scene, "show")) });
  const effect = kindOf(scene, now.played)?.effect ?? "";
  if (laying.length === 1 && now.next.length === 1) return t("guide.letter.lays", { player: players[laying[0]] });
  if (laying.length && laying.length === now.next.length)
    return t(effect === "prince" ? "guide.letter.chosen" : "guide.letter.loser");
  const mayPutOut = ["guard", "baron"].includes(effect) && !whoMay(scene, "show").length;
  return playing.length === 1 && t(mayPutOut ? "say.turn.if_in" : "say.turn.unless", { player: players[playing[0]] });
}

/** What the table must do next. @param {Scene} scene */
function toDo(scene) {
  const { players } = scene.match;
  const { now } = roundOf(scene);
  const [playing, laying, showing] = ["play", "discard", "show"].map((does) => whoMay(scene, does));
  const halfway = now.halfway !== null && t("guide.letter.minister", { player: players[now.halfway] });
  if (!playing.length && !(laying.length && showing.length)) return [laying.length > 1 && halfway, prompt(scene)];
  return [
    halfway,
    laying.some((player) => player !== now.halfway) && t("guide.letter.loser"),
    now.turn !== null
      ? t("guide.letter.turn", { player: players[now.turn] })
      : playing.length > 0 && t("guide.letter.then"),
    showing.length > 0 && t("guide.letter.or_show"),
    now.pile !== null && t("guide.pile", { count: now.pile }),
  ];
}

/** @type {Game["guide"]} */
export function guide(scene) {
  const { players, seated } = scene.match;
  const round = roundOf(scene);
  const { now } = round;
  const isFresh = round.piles.flat().length === 0;
  if (!round.winners && !now.next.length) return [];
  if (!round.winners && !isFresh)
    return [
      now.played !== null && `${cardName(now.played)}: ${t(`rule.${kindOf(scene, now.played)?.effect}`)}`,
      toDo(scene).filter(Boolean).join(" "),
    ];
  const [starter] = round.abandoned || !round.winners ? round.starters : round.winners;
  const isDealt = round.dealt_out && isFresh && !round.over;
  return [
    !isDealt &&
      t(seated.length === 2 ? "guide.letter.two" : "guide.letter.deal", {
        cards: round.kinds.reduce((sum, { copies }) => sum + copies, 0),
      }),
    starter === undefined
      ? t(round.number === 1 && isFresh ? "guide.letter.first" : "guide.anybody")
      : t("guide.letter.winner", { player: players[starter] }),
  ];
}
