// The page's language, which follows the phone's.
/** @type {Map<string, string>} */
let words = new Map();
/** For each box that prints other names on its cards, all the words again. @type {Map<string, Map<string, string>>} */
const namings = new Map();
export let language = "en";

export async function loadWords() {
  const answer = await (await fetch(`/api/words?lang=${navigator.languages.join(",")}`)).json();
  for (const [naming, own] of Object.entries({ "": {}, ...answer.namings }))
    namings.set(naming, new Map(Object.entries({ ...answer.words, ...own })));
  useNaming("");
  document.documentElement.lang = language = answer.language;
}

/** @param {string} naming */
export const useNaming = (naming) => (words = namings.get(naming) ?? words);

/** For what is about another box than the table's. @type {<T>(naming: string, build: () => T) => T} */
export function withNaming(naming, build) {
  const before = words;
  useNaming(naming);
  try {
    return build();
  } finally {
    words = before;
  }
}

/** @type {(key: string, blanks?: Record<string, unknown>) => string} */
export const t = (key, blanks = {}) =>
  (words.get(key) ?? key).replace(/\{(\w+)\}/g, (whole, name) => String(blanks[name] ?? whole));
/** @type {(key: string, otherwise: string) => string} */
export const wordOr = (key, otherwise) => words.get(key) ?? otherwise;
/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat(language).format(names);

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** An error is worded to follow a file's name too, and so may lack its capital and full stop. @param {string} text */
export const sentence = (text) => capital(text) + (/[.?!…]$/.test(text) ? "" : ".");
/** @param {string} family */
export const familyName = (family) =>
  capital(
    wordOr(
      `surname.${family}`,
      family.replace(/ \S/g, (start) => start.toUpperCase()),
    ),
  );

/** As a sentence has it: "the Fox son". @param {string} card */
export function theCard(card) {
  const [family, member] = card.split("/");
  if (member === undefined) return wordOr(`the.${card}`, card);
  return t("the.member", { family: familyName(family), member: wordOr(`member.${member}`, member) });
}

/** @param {string} card */
export function cardName(card) {
  const [family, member] = card.split("/");
  if (member === undefined) return wordOr(`card.${card}`, card);
  return capital(t("card.member", { family: familyName(family), member: wordOr(`member.${member}`, member) }));
}
