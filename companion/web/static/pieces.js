// The small things that every page shows: cards, players and events.
import { button, chips, h } from "./dom.js";
import { cardName, listed, t } from "./words.js";

const SHAPES = ["★", "●", "▲", "■", "◆", "✿"];
// A colour and a shape for each player, for those who cannot read a name.
export const token = (player) => h(`span.token.token-${player % 6}`, { "aria-hidden": "true" }, SHAPES[player % 6]);

// A scene is a scoreboard with its deck: { match, cards, deck, game }.
export const cardPicture = (scene, card, alt = cardName(card)) =>
  h("img.card", { alt, src: `/api/decks/${[scene.deck, ...card.split("/")].map(encodeURIComponent).join("/")}` });

export function cardGrid(scene, cards, isChosen, choose) {
  const named = !scene.match.members;
  const one = (card) =>
    button([cardPicture(scene, card, ""), named && cardName(card)], () => choose(card), "plain", {
      "aria-label": cardName(card),
      "aria-pressed": String(isChosen(card)),
    });
  return h(".cards", { style: { "--across": scene.match.members ?? (cards.length > 8 ? 5 : 4) } }, cards.map(one));
}

export const playerChips = (scene, legend, chosen, choose, none) =>
  chips(legend, [...(none ? [[null, none]] : []), ...scene.match.seated.map((p) => [p, scene.match.players[p]])], chosen ?? null, choose);

export function describe(scene, event) {
  const name = (player) => scene.match.players[player];
  const common = {
    round: () => t("event.round"),
    end: () => t(event.abandoned ? "event.abandoned" : "event.end"),
    answer: () => t("event.answer", { players: listed(event.winners.map(name)) || t("nobody") }),
    ruling: () => t(`ruling.${event.choice}`),
    adjust: () => t("event.adjust", { player: name(event.player), by: `${event.by < 0 ? "" : "+"}${event.by}` }),
    hand: () => t("event.hand", { player: name(event.player) }),
  }[event.event];
  return common?.() ?? scene.game.describe(event, name) ?? t(`event.${event.event}`);
}

export const shot = (entry) => entry.picture && h("img.shot", { alt: "", loading: "lazy", src: `/api/pictures/${entry.picture}` });

// On the live scoreboard, tapping a picture corrects the event behind it.
export function editable(scene, line, picture, edit) {
  const entry = scene.match.recent?.find((one) => one.line === line);
  return entry ? button(picture, () => edit(entry), "plain", { "data-id": entry.id }) : picture;
}
