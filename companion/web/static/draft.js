// A deck that is being taught: its photos, the outlines in them and their names. This device keeps it until it is saved.
import { api } from "./api.js";

/**
 * A family is known by a number that stays with its cards, whatever becomes of the other photos.
 * @typedef {{ photo: string, width: number, height: number, ways: number[], spare?: string[] }} Photo
 * @typedef {{ photo: string, card: string | null, corners: number[][], named?: boolean, leftOut?: boolean }} Outline
 * @typedef {{ game: string, box: string, name: string, photos: Photo[], cards: Outline[], removed: Outline[], parts: Record<string, string> }} Draft
 */

/** @type {(game: string) => Draft} */
export const draftOf = (game) => ({
  game,
  box: "",
  name: "",
  photos: [],
  cards: [],
  removed: [],
  parts: {},
  ...JSON.parse(localStorage.getItem(`teaching ${game}`) ?? "{}"),
});
/** @param {Draft} draft */
export const keep = (draft) => localStorage.setItem(`teaching ${draft.game}`, JSON.stringify(draft));

/** @type {(card: string | null) => string | undefined} */
const familyOf = (card) => (card?.includes("/") ? card.split("/")[0] : undefined);
/** @param {Outline[]} cards */
const families = (cards) => [...new Set(cards.flatMap(({ card }) => familyOf(card) ?? []))];
/** @type {(draft: Draft, photo?: Photo) => Outline[]} */
export const cardsIn = (draft, photo) => draft.cards.filter((card) => card.photo === photo?.photo);

/** Sentences bring their own article: "the Bakers family". @type {(draft: Draft, card: string) => string} */
export const realName = (draft, card) =>
  familyOf(card)
    ? card
        .split("/")
        .map((part, place) => draft.parts[`${place} ${part}`]?.trim().replace(/^the\s+/i, "") || part)
        .join("/")
    : card;

/** @param {Draft} draft */
export const lesson = (draft) => ({
  game: draft.game,
  box: draft.box,
  name: draft.name,
  cards: draft.cards.map(({ photo, corners, card }) => ({ photo, corners, card: card && realName(draft, card) })),
});

/** @type {(key: string, values: object) => Error} */
const refusal = (key, values) => Object.assign(new Error(key), { values });

/** What the computer could not know to refuse. @param {Draft} draft */
export function check(draft) {
  const number = draft.photos.findIndex((photo) => photo.ways.length) + 1;
  if (number) throw refusal("error.which_way", { number });
  const cards = draft.cards.flatMap(({ card }) => (card?.includes("/") ? [card] : []));
  for (const place of [0, 1]) {
    const names = [
      ...new Map(cards.map((card) => [card.split("/")[place], realName(draft, card).split("/")[place]])).values(),
    ];
    const name = names.find((one, at) => names.findIndex((other) => other.toLowerCase() === one.toLowerCase()) < at);
    if (name) throw refusal("error.same_part", { name });
  }
}

/** Cards that nobody has named take their names from the order in which they lie. @param {Draft} draft */
export async function nameInOrder(draft) {
  draft.cards = draft.photos.flatMap((photo) => cardsIn(draft, photo));
  const kept = draft.photos
    .flatMap((photo) => (photo.ways.length ? [] : cardsIn(draft, photo)))
    .filter(({ leftOut }) => !leftOut);
  /** @type {(string | null)[]} */
  const names = await api("POST", "teaching/names", { game: draft.game, box: draft.box, cards: kept });
  /** @type {Map<string, string>} */
  const numbers = new Map();
  const wereNamed = Object.keys(draft.parts).flatMap((key) => (key.startsWith("0 ") ? [key.slice(2)] : []));
  let newest = Math.max(0, ...[...families([...draft.cards, ...draft.removed]), ...wereNamed].map(Number));
  for (const row of new Set(names.flatMap((name) => familyOf(name) ?? []))) {
    const before = families(kept.filter(({ named }, at) => !named && familyOf(names[at]) === row));
    const spare = draft.photos.find(
      ({ photo }) => photo === kept[names.findIndex((name) => familyOf(name) === row)].photo,
    )?.spare;
    numbers.set(row, before.find((one) => ![...numbers.values()].includes(one)) ?? spare?.shift() ?? String(++newest));
  }
  kept.forEach(
    (card, at) =>
      card.named || (card.card = names[at]?.replace(/^\d+(?=\/)/, (row) => numbers.get(row) ?? row) ?? null),
  );
}

/** @type {(draft: Draft, place: number) => void} */
export function removePhoto(draft, place) {
  if (place < 0) return;
  const gone = cardsIn(draft, draft.photos.splice(place, 1)[0]);
  draft.removed.push(...gone);
  draft.cards = draft.cards.filter((card) => !gone.includes(card));
}

/** In place of the one that is there, if any. A photo that was removed comes back with its names.
 * @type {(draft: Draft, photo: Photo & { found: number[][][] }, place?: number) => void} */
export function putPhoto(draft, { found, ...photo }, place = draft.photos.length) {
  const number = draft.photos.findIndex((one, at) => one.photo === photo.photo && at !== place) + 1;
  if (number) throw refusal("error.same_photo", { number });
  // Its rows take over the families of the photo that it replaces.
  photo.spare = [...families(cardsIn(draft, draft.photos[place])), ...(draft.photos[place]?.spare ?? [])];
  if (draft.photos[place]) removePhoto(draft, place);

  const known = draft.removed.filter((card) => card.photo === photo.photo);
  draft.removed = draft.removed.filter((card) => !known.includes(card));
  draft.photos.splice(place, 0, known.some(({ card }) => card) ? { ...photo, ways: [] } : photo);
  draft.cards.push(...(known.length ? known : found.map((corners) => ({ photo: photo.photo, card: null, corners }))));
}

/** Anticlockwise. @type {(draft: Draft, place: number, quarters: number) => Promise<void>} */
export async function turnPhoto(draft, place, quarters) {
  const photo = draft.photos[place];
  const cards = cardsIn(draft, photo);
  if (!quarters) return void (photo.ways = []);
  const upright = await api("POST", `teaching/photos/${photo.photo}/turned`, { quarters, cards });
  // Its rows are now other rows, and must not take the names of these.
  cards.forEach((card) => (card.card = null));
  return putPhoto(draft, upright, place);
}
