// Families and their pictures.
import { h } from "../dom.js";
import { cardPicture } from "../pieces.js";
import { cardName, familyName, t } from "../words.js";

/** @import { Game, Scene } from "../games.js" */
/** @import { FamilyNow, FamilyView, Play, Round } from "../state.js" */

/** @param {Scene} scene */
export const roundOf = (scene) => /** @type {Round & FamilyView & { now: FamilyNow }} */ (scene.match.round);
/** @param {string} card */
export const familyOf = (card) => card.split("/")[0];
/** @param {Scene} scene */
export const families = (scene) => [...new Set(scene.cards.map(familyOf))];
/** @type {(scene: Scene, family: string) => string[]} */
export const membersOf = (scene, family) => scene.cards.filter((card) => familyOf(card) === family);

/** @type {(scene: Scene, family: string, alt?: string) => HTMLElement} */
export const portrait = (scene, family, alt = familyName(family)) =>
  cardPicture(scene, membersOf(scene, family)[0] ?? `${family}/`, alt);

/** @type {(event: Play, card: string, place: number) => boolean} */
const isStranger = ({ family, cards = [] }, card, place) => familyOf(card) !== family || cards.indexOf(card) < place;
/** @param {Play} event */
export const strangers = (event) => (event.cards ?? []).filter((card, place) => isStranger(event, card, place));

/** A family shows the cards that were laid for it, with any stranger marked. @type {Game["picture"]} */
export function picture(scene, event) {
  if (event.card) return cardPicture(scene, event.card);
  const cards = event.cards ?? membersOf(scene, event.family ?? "");
  const one = (/** @type {string} */ card, /** @type {number} */ place) => {
    const isOdd = isStranger({ ...event, cards }, card, place);
    return h(
      isOdd ? "span.stranger" : "span",
      { style: { "--place": place } },
      cardPicture(scene, card, isOdd ? t("family.stranger", { card: cardName(card) }) : undefined),
    );
  };
  return h("span.members", {}, cards.map(one));
}
