// "Which box do you have?" The answer picks the game, the deck and the rules.
import { api, app } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { pictureAddress } from "./pieces.js";
import { begunWith, teach } from "./teach.js";
import { language, t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Box } from "./teach.js" */
/**
 * @typedef {{ name: string, games: Record<string, string[]>, bundled: boolean, cover: string | null, on_the_shelf: boolean }} Deck
 * @typedef {{ games: Record<string, { deck: string, rules: Record<string, number>, boxes: Box[] }>, decks: Deck[] }} Shelf
 */

/** @param {string} game */
export const kitLink = (game) =>
  h(
    "a.button",
    {
      href: `/api/kits/${game}.pdf?lang=${language}&paper=${/-(US|CA)$/.test(navigator.language) ? "letter" : "a4"}`,
      download: `${game}.pdf`,
    },
    t("kit"),
  );

/** @param {Deck} deck */
export const cover = ({ name, cover }) => cover && h("img.card", { alt: "", src: pictureAddress(name, cover, 120) });

/** @type {(picture: Child, title: string, help: Child, choose: () => unknown) => HTMLElement} */
export const boxButton = (picture, title, help, choose) =>
  button([picture, h("span", {}, h("b", {}, title), " ", help && h("small", {}, help))], choose, "box");

/** @type {(shelf: Shelf, game: string, taught: (deck: string) => unknown) => Child} */
const newBoxes = ({ games }, game, taught) =>
  games[game].boxes.map((box) => {
    const key = `box.${game}.${box.box}`;
    const help = t(begunWith(game) === box.box ? "box.unfinished" : `${key}.help`);
    return boxButton(null, t(key), help, () => teach(game, box, taught));
  });

/** @type {(shelf: Shelf, game: string, choose: (deck: string) => unknown, except?: string | null) => HTMLElement[]} */
const knownBoxes = ({ decks }, game, choose, except) =>
  decks
    .filter((deck) => !deck.bundled && deck.games[game] && deck.name !== except)
    .map((deck) => boxButton(cover(deck), deck.name, t(`game.${game}`), () => choose(deck.name)));

/** @type {(chosen: () => unknown) => Promise<Child>} */
export async function boxChoice(chosen) {
  /** @type {Shelf} */
  const shelf = await api("GET", "decks");
  const games = Object.keys(shelf.games);
  /** @type {(game: string, deck: string) => Promise<unknown>} */
  const choose = (game, deck) => api("PUT", "box", { game, deck }).then(chosen);
  const known = games.flatMap((game) => knownBoxes(shelf, game, (deck) => choose(game, deck)));
  const printed = games.flatMap((game) =>
    shelf.decks
      .filter(({ name }) => name === shelf.games[game].deck)
      .map((deck) => [
        boxButton(cover(deck), t("box.printed", { game: t(`game.${game}`) }), null, () => choose(game, deck.name)),
        kitLink(game),
      ]),
  );
  /** @type {(title: string, content: Child) => HTMLElement} */
  const panel = (title, content) => h(".panel.stack", {}, h("h3", {}, t(title)), content);
  return [
    known.length > 0 && panel("box.known", known),
    panel(
      "box.new",
      games.map((game) => newBoxes(shelf, game, (deck) => choose(game, deck))),
    ),
    panel("box.none", printed),
  ];
}

/** The camera has seen cards of no known deck. */
export const learnThese = () =>
  sheet(t("setup.step.0"), async (self) => {
    /** @type {Shelf} */
    const shelf = await api("GET", "decks");
    /** @type {(game: string, deck: string) => Promise<void>} */
    const use = (game, deck) => api("PUT", app.state.match ? "match/deck" : "box", { game, deck }).then(self.close);
    const games = app.state.match ? [app.state.match.game] : Object.keys(shelf.games);
    // A box that plays by other rules is not changed to unasked, and so may be known after all.
    return games.map((game) => [
      knownBoxes(shelf, game, (deck) => use(game, deck), app.state.setup.deck),
      newBoxes(shelf, game, (deck) => use(game, deck)),
    ]);
  });
