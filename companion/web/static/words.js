// The page's language, which follows the phone's.
let words = {};
export let language = "en";

export async function loadWords() {
  ({ words, language } = await (await fetch(`/api/words?lang=${navigator.languages.join(",")}`)).json());
  document.documentElement.lang = language;
}

const word = (key) => (Object.hasOwn(words, key) ? words[key] : undefined);
export const t = (key, blanks = {}) => (word(key) ?? key).replace(/\{(\w+)\}/g, (whole, name) => blanks[name] ?? whole);
export const listed = (names) => new Intl.ListFormat(language).format(names);

const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const familyName = (family) => capital(word(`surname.${family}`) ?? family);

export function cardName(card) {
  const [family, member] = card.split("/");
  if (member === undefined) return word(`card.${card}`) ?? card;
  return capital(t("card.member", { family: familyName(family), member: word(`member.${member}`) ?? member }));
}
