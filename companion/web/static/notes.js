// What the table should know and need not answer.
import { api, app } from "./api.js";
import { button } from "./dom.js";
import { PASSES_AFTER_MS } from "./message.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */

/** @type {(kind: Message["kind"], text: string, more?: Partial<Message>) => Message} */
export const remark = (kind, text, more) => ({ id: `${kind} ${text}`, kind, look: "remark", lines: [text], ...more });

/** @type {() => Messages} */
export const problem = () =>
  app.state.problem && remark("note", app.state.problem, { says: app.state.problem, optional: true });

let undoneAt = -Infinity;

/** @param {Scene} scene */
export function undo({ match: { version } }) {
  undoneAt = performance.now();
  return api("POST", "undo", { version });
}

/** @type {(scene: Scene) => Messages} */
export function notes({ match: { round, hint, paused, notes, winners } }) {
  const carryOn = button(t("resume"), () => api("PUT", "paused", { paused: false }), "primary");
  // A result comes first, and has them as its own last line.
  const kind = round.winners || round.last_winners || winners.length ? "advice" : "note";
  // Whoever taps Undo must see what went, also while a question is open.
  const isOwn = performance.now() - undoneAt < PASSES_AFTER_MS;
  return [
    paused && remark("note", t("paused"), { says: t("paused"), answers: carryOn }),
    notes.length > 0 &&
      remark(kind, notes.join(" "), { says: notes.join(" "), passing: true, ...(isOwn && { kind: "own" }) }),
    hint && remark("advice", hint, { says: hint }),
    round.reminders.map((text) => remark("advice", text, { says: text, passing: true })),
  ];
}
