// One place holds one message at a time. Whatever else there is to say waits behind a button.
import { app, preference } from "./api.js";
import { button, h, live, sheet } from "./dom.js";
import { t } from "./words.js";

/** @import { Child } from "./dom.js" */

/** The most pressing first. `own` is what this phone's user is in the middle of, and `past` never takes the place. */
const KINDS = /** @type {const} */ ([
  "own",
  "alarm",
  "call",
  "slip",
  "doubt",
  "question",
  "note",
  "desk",
  "result",
  "advice",
  "guide",
  "past",
]);
export const PASSES_AFTER_MS = 8000;

/**
 * @typedef {object} Message
 * @property {string} id
 * @property {(typeof KINDS)[number]} kind
 * @property {string} [look] A further class.
 * @property {Child} [picture]
 * @property {Child} [over] A line above the title.
 * @property {Child} [title]
 * @property {Child[]} [lines]
 * @property {Child} [evidence]
 * @property {Child} [answers]
 * @property {number[]} [marks] The lines of the cards to mark on the piles.
 * @property {string} [says] What the voice makes of it.
 * @property {boolean} [personal] It is for one person's phone: neither the big screen nor the voice has it.
 * @property {boolean} [optional] It can be put aside.
 * @property {boolean} [passing] It goes once there has been time to read it; if `optional`, only aside.
 * @property {boolean} [once] It does not come back when an undo brings its cause back.
 * @property {() => unknown} [cancel]
 */
/** @typedef {Message | false | null | undefined | "" | 0 | MessageList} Messages */
/** @typedef {Array<Messages>} MessageList */

/** @type {Set<string>} */
const aside = new Set();
/** @type {Map<string, number>} */
const passing = new Map();
/** Whether each that comes only `once` is still there. @type {Map<string, boolean>} */
const come = new Map();

/** @param {Message} message */
function putAside({ id }) {
  aside.add(id);
  app.render();
}

/** @type {(messages: Messages) => Message[]} */
const flat = (messages) => (Array.isArray(messages) ? messages.flatMap(flat) : messages ? [messages] : []);

/** The first is the one to show. @param {Messages} messages */
export function inOrder(messages) {
  const all = flat(messages).filter(({ id, personal }) => come.get(id) !== false && !(personal && preference("tv")));
  for (const id of come.keys()) come.set(id, false);
  for (const { id } of all.filter(({ once }) => once)) come.set(id, true);
  for (const id of [...aside, ...passing.keys()].filter((id) => !all.some((one) => one.id === id))) {
    clearTimeout(passing.get(id));
    passing.delete(id);
    aside.delete(id);
  }
  /** @param {Message} message */
  const rank = ({ id, kind }) => KINDS.indexOf(aside.has(id) ? "past" : kind);
  const left = all.filter(({ id, passing, optional }) => !(passing && aside.has(id)) || optional);
  const [first] = left.sort((a, b) => rank(a) - rank(b));
  if (first?.passing && !passing.has(first.id)) passing.set(first.id, setTimeout(putAside, PASSES_AFTER_MS, first));
  return left;
}

/** @type {(message: Message, closable?: boolean) => HTMLElement} */
export function drawn(message, closable = true) {
  const { id, kind, look = "", picture, over, title, lines = [], evidence, answers } = message;
  const close = closable && (message.cancel ?? ((message.optional || message.passing) && (() => putAside(message))));
  const isAsked = answers && ["call", "doubt", "question"].includes(kind);
  return h(
    `section.message.${kind}.${look}`,
    { "data-id": id, "data-fit": preference("tv") ? "0.6 1.3" : "0.6 1.2" },
    picture && h(".picture", { "data-id": "picture" }, picture),
    h(
      ".words",
      { "data-id": "words" },
      close && button("✕", close, "plain.close", { "aria-label": t("put_aside") }),
      over && h("p.over", { "data-id": "over" }, over),
      title && h("h2", {}, title),
      lines.map((line) => line && h("p", {}, line)),
      isAsked && preference("tv") && h("p.over", {}, t("tv.answer")),
    ),
    evidence,
    answers && h(".answers", { "data-id": "answers" }, answers),
  );
}

/** The button for those that wait. @param {() => Message[]} all */
export function more(all) {
  const waiting = () =>
    all()
      .slice(1)
      .filter(({ kind }) => kind !== "guide");
  const open = () =>
    sheet(t("more"), (self) =>
      live(self, () => (waiting().length ? waiting().map((one) => drawn(one, false)) : (self.close() ?? null))),
    );
  const count = waiting().length;
  return (
    count > 0 &&
    !preference("tv") &&
    button(`✉ ${count}`, open, "more", { "aria-label": `✉ ${count}: ${t("more")}`, "data-id": "more" })
  );
}
