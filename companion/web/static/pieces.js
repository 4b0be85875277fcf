// The small things that every page shows: cards, players and events.
import { button, chips, h } from "./dom.js";
import { badge, lookOf } from "./looks.js";
import { cardName, language, listed, t } from "./words.js";

/** @import { Child, Entry, Play, Scene } from "./types.js" */

/** @type {(scene: Scene, player: number) => HTMLElement} */
export const token = (scene, player) => badge(lookOf(scene.match.looks[player], player));

/** @type {(scene: Scene, card: string, alt?: string) => HTMLElement} */
export const cardPicture = (scene, card, alt = cardName(card)) =>
  h("img.card", { alt, src: `/api/decks/${[scene.deck, ...card.split("/")].map(encodeURIComponent).join("/")}?lang=${language}` });
/** @param {string} label */
export const unknownCard = (label) => h("span.card.missed", { role: "img", "aria-label": label }, "?");

/** @type {(scene: Scene, cards: string[], isChosen: (card: string) => boolean, choose: (card: string) => unknown, unlikely?: string[]) => HTMLElement} */
export function cardGrid(scene, cards, isChosen, choose, unlikely = []) {
  const named = !scene.match.members;
  /** @param {string} card */
  const one = (card) =>
    button([cardPicture(scene, card, ""), named && cardName(card)], () => choose(card), unlikely.includes(card) ? "plain.spent" : "plain", {
      "aria-label": cardName(card),
      "aria-pressed": String(isChosen(card)),
      "data-id": card,
    });
  return h(".cards", { style: { "--across": scene.match.members ?? (cards.length > 8 ? 5 : 4) } }, cards.map(one));
}

/** @type {(scene: Scene, legend: string, chosen: number | null | undefined, choose: (player: any) => unknown, none?: string) => HTMLElement} */
export function playerChips(scene, legend, chosen, choose, none) {
  /** @type {[number | null, string][]} */
  const choices = scene.match.seated.map((player) => [player, scene.match.players[player]]);
  return chips(legend, none ? [[null, none], ...choices] : choices, chosen ?? null, choose);
}

/** @type {(scene: Scene, players: number[]) => string} */
export const names = (scene, players) => listed(players.map((player) => scene.match.players[player]));

/** @type {(scene: Scene, event: Play) => string} */
export function describe(scene, event) {
  const name = (player = 0) => scene.match.players[player];
  const common = {
    round: () => t("event.round"),
    end: () => t(event.abandoned ? "event.abandoned" : "event.end"),
    answer: () => t("event.answer", { players: names(scene, event.winners) || t("nobody") }),
    ruling: () => (event.choice === "out" && event.player !== undefined ? t("ruling.out.player", { player: name(event.player) }) : t(`ruling.${event.choice}`)),
    adjust: () => t("event.adjust", { player: name(event.player), by: `${event.by < 0 ? "" : "+"}${event.by}` }),
    hand: () => t("event.hand", { player: name(event.player) }),
  }[event.event];
  return common?.() ?? scene.game.describe(event, name) ?? t(`event.${event.event}`);
}

/** @param {Entry} entry */
export const shot = (entry) => entry.picture && h("img.shot", { alt: "", loading: "lazy", src: `/api/pictures/${entry.picture}` });

/** @type {(kind: string, id: unknown, ...children: Child[]) => HTMLElement} */
export const notice = (kind, id, ...children) => h(`section.panel.stack.notice.${kind}`, { "data-id": `${kind} ${id}` }, children);

/**
 * On the live scoreboard, tapping a picture corrects the event behind it.
 * @type {(scene: Scene, line: number, picture: HTMLElement, edit?: (entry: Entry) => unknown) => HTMLElement}
 */
export function editable(scene, line, picture, edit) {
  const entry = scene.match.recent?.find((one) => one.line === line);
  const doubted = scene.match.round.now.doubts.some((doubt) => doubt.pressing && doubt.line === line);
  return entry && edit ? button(picture, () => edit(entry), doubted ? "plain.doubted" : "plain", { "data-id": `line ${line}` }) : picture;
}
