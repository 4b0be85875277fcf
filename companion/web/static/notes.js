// What the table should know and need not answer.
import { api, app } from "./api.js";
import { button } from "./dom.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */

/** @type {(kind: Message["kind"], text: string, more?: Partial<Message>) => Message} */
export const remark = (kind, text, more) => ({ id: `${kind} ${text}`, kind, look: "remark", lines: [text], ...more });

/** @type {() => Messages} */
export const problem = () =>
  app.state.problem && remark("note", app.state.problem, { says: app.state.problem, optional: true });

/** @type {(scene: Scene) => Messages} */
export function notes({ match: { round, hint, paused, notes, winners } }) {
  const carryOn = button(t("resume"), () => api("PUT", "paused", { paused: false }), "primary");
  return [
    paused && remark("note", t("paused"), { says: t("paused"), answers: carryOn }),
    // A result comes first, and has them as its own last line.
    notes.length > 0 &&
      remark(round.winners || round.last_winners || winners.length ? "advice" : "note", notes.join(" "), {
        says: notes.join(" "),
        passing: true,
      }),
    hint && remark("advice", hint, { says: hint }),
    round.reminders.map((text) => remark("advice", text, { says: text, passing: true })),
  ];
}
