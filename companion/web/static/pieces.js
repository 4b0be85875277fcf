// The small things that every page shows: cards, players and events.
import { app, preference } from "./api.js";
import { button, chips, h } from "./dom.js";
import { badge, lookOf } from "./looks.js";
import { cardName, language, listed, t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Desk, Play, Shown } from "./state.js" */

/** @param {string} name */
export const drawing = (name) => h("img.drawing", { alt: "", src: `/static/drawings/${name}.svg` });

/** @type {(scene: Scene, player: number) => HTMLElement} */
export const token = (scene, player) => badge(lookOf(scene.match.looks[player], player));

/** @type {(deck: string, card: string, pixels: number) => string} */
export function pictureAddress(deck, card, pixels) {
  const path = [deck, ...card.split("/")].map(encodeURIComponent).join("/");
  return `/api/decks/${path}?lang=${language}&size=${pixels}&v=${app.state.shelf_version}`;
}

/** @type {(scene: Scene, card: string, alt?: string, pixels?: number) => HTMLElement} */
export function cardPicture(scene, card, alt = cardName(card), pixels = preference("tv") ? 680 : 240) {
  return h("img.card", { alt, src: pictureAddress(scene.deck, card, pixels) });
}

/** @param {string} label */
export const unknownCard = (label) => h("span.card.missed", { role: "img", "aria-label": label }, "?");

/** @type {(scene: Scene, cards: string[], isChosen: (card: string) => boolean, choose: (card: string) => unknown, unlikely?: string[]) => HTMLElement} */
export function cardGrid(scene, cards, isChosen, choose, unlikely = []) {
  const { members } = scene.match;
  /** @param {string} card */
  const one = (card) =>
    button(
      [cardPicture(scene, card, ""), !members && h("span", {}, cardName(card))],
      () => choose(card),
      unlikely.includes(card) ? "plain.spent" : "plain",
      {
        "aria-label": cardName(card),
        "aria-pressed": String(isChosen(card)),
        "data-id": card,
      },
    );
  return h(".cards", { style: { "--across": members ?? (cards.length > 8 ? 5 : 4) } }, cards.map(one));
}

/** @type {(scene: Scene, legend: string, chosen: number | null | undefined, choose: (player: any) => unknown, none?: string) => HTMLElement} */
export function playerChips(scene, legend, chosen, choose, none) {
  /** @type {[number | null, string][]} */
  const choices = scene.match.seated.map((player) => [player, scene.match.players[player]]);
  return chips(legend, none ? [[null, none], ...choices] : choices, chosen ?? null, choose);
}

/** @type {(scene: Scene, players: number[], choose: (player: number) => unknown) => Child} */
export const people = (scene, players, choose) =>
  players.map((player) =>
    button([token(scene, player), h("span", {}, scene.match.players[player])], () => choose(player), "person", {
      "data-id": player,
    }),
  );

/** @type {(scene: Scene, players: number[]) => string} */
export const names = (scene, players) => listed(players.map((player) => scene.match.players[player]));

/** @type {(scene: Scene, hands: Desk["hands"], fix?: (player: number, card: string) => unknown) => Child} */
export const handsOf = (scene, hands, fix) =>
  h(
    ".hands",
    {},
    Object.entries(hands).map(([seat, cards]) => {
      const player = Number(seat);
      const name = scene.match.players[player];
      /** @param {string | null} card */
      const held = (card) =>
        !card
          ? unknownCard(t("desk.unknown"))
          : fix
            ? button(cardPicture(scene, card), () => fix(player, card), "plain")
            : cardPicture(scene, card);
      return h(
        ".hand",
        { role: "group", "aria-label": t("desk.hand", { player: name }) },
        token(scene, player),
        h("b", {}, name),
        cards.map(held),
      );
    }),
  );

/** @type {(scene: Scene, event: Play) => string} */
export function describe(scene, event) {
  const player = scene.match.players[event.player ?? 0];
  const { winners = [], by = 0 } = event;
  const common = {
    end: () => t(event.abandoned ? "event.abandoned" : "event.end"),
    answer: () => t("event.answer", { players: names(scene, winners) || t("nobody") }),
    ruling: () =>
      event.choice === "out" && event.player !== undefined
        ? t("ruling.out.player", { player })
        : t(`ruling.${event.choice}`),
    adjust: () => t("event.adjust", { player, by: `${by < 0 ? "" : "+"}${by}` }),
  }[event.event];
  return common?.() ?? scene.game.describe(scene, event) ?? t(`event.${event.event}`, { player });
}

/** The camera's picture. Of a spread family it shows too little to tell anything by. @param {Shown} entry */
export const shot = ({ picture, event }) =>
  picture && !event.family && h("img.shot", { alt: "", loading: "lazy", src: `/api/pictures/${picture}` });
