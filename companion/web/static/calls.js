// Calls as the table sees them: the doubt before one, the call with its rulings, or a gentle hint in its place.
import { app, tell } from "./api.js";
import { button, h } from "./dom.js";
import { addEvent, editEvent, timeline } from "./editing.js";
import { describe, drawing, names, shot, token } from "./pieces.js";
import { sayNow } from "./voice.js";
import { listed, t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */
/** @import { Call, Play, Shown, Slip } from "./state.js" */

/** The cards that prove something, in the message and marked on the piles. A tap corrects one.
 * @type {(scene: Scene, entries: Shown[], named?: boolean) => { evidence: Child, marks: number[] }} */
export function proof(scene, entries, named = true) {
  const cards = entries.filter(({ event }) => event.card || event.family);
  /** @param {Shown} entry */
  const one = (entry) => {
    const whole = scene.match.recent.find(({ id }) => id === entry.id) ?? entry;
    const { event, player = 0 } = entry.event;
    const caption =
      named &&
      event !== "aside" &&
      h("span.caption", {}, event === "ask" ? describe(scene, entry.event) : token(scene, player));
    return button(
      [shot(entry) || scene.game.picture(scene, entry.event), caption],
      () => editEvent(scene, whole),
      "plain",
      {
        "data-id": entry.id,
        "aria-label": named ? describe(scene, entry.event) : t("correct"),
      },
    );
  };
  return {
    evidence: cards.length > 0 && h(".evidence", { "data-id": "evidence" }, cards.map(one)),
    marks: cards.map(({ line }) => line),
  };
}

/** @param {Scene} scene */
const mayRule = (scene) => !scene.match.policeman || app.state.me.role === "policeman";
/** @type {(label: Child, about: string, ruling: Partial<Play>, kind?: string) => Child} */
const ruling = (label, about, fields, kind) =>
  button(label, () => tell({ event: "ruling", ...fields }, { about }), kind, {
    "data-id": `${fields.choice} ${fields.player}`,
  });

/** @type {(scene: Scene, call: Call) => Message} */
function doubt(scene, call) {
  const no = call.doubt === "asks" ? () => tell({ event: "gap" }, { after: call.before }) : () => timeline(scene);
  const title = t(`doubt.${call.doubt}`);
  return {
    id: `doubt ${call.about}`,
    kind: "doubt",
    title,
    says: title,
    lines: [mayRule(scene) ? t(`doubt.${call.doubt}.help`) : t("desk.decides")],
    ...proof(scene, call.evidence),
    optional: !call.recent && !call.holds,
    answers: [
      mayRule(scene) && button(t("yes"), () => tell({ event: "confirm" }, { about: call.about }), "primary"),
      call.doubt === "camera" && button(t("doubt.missed"), () => addEvent(scene, call.before, call.skipped)),
      button(t(`doubt.${call.doubt}.no`), no),
    ],
  };
}

/** @type {(scene: Scene, call: Call) => Message} */
function verdict(scene, call) {
  const { about, over, holds, players = [], unanswered, text } = call;
  const isOpen = !over || holds;
  const common = {
    id: `call ${about} ${unanswered}`,
    ...proof(scene, call.evidence),
    answers: isOpen &&
      mayRule(scene) && [
        !over && ruling(t("ruling.take-back"), about, { choice: "take-back" }),
        scene.game.putsPlayersOut &&
          players.map((player) =>
            ruling(t("ruling.out.player", { player: scene.match.players[player] }), about, { choice: "out", player }),
          ),
        ruling(t("ruling.play-on"), about, { choice: "play-on" }),
      ],
  };
  const rest = [holds && t("call.holds", { number: call.round }), isOpen && !mayRule(scene) && t("desk.decides")];
  if (unanswered.length) {
    const title = t("call.unanswered", { players: names(scene, unanswered) });
    return { ...common, kind: "doubt", title, says: title, lines: [`${t("call.if_read")} ${text}`, ...rest] };
  }
  // Once the table has played on, or can no longer rule, the call leaves the place to the round.
  const kind = holds || (call.recent && !over) ? "call" : "past";
  return {
    ...common,
    kind,
    look: "called",
    title: [drawing("whistle"), t("call")],
    says: text,
    lines: [text, ...rest],
    optional: !holds && !mayRule(scene),
  };
}

/** What to pick up is told once for each ruling. @type {(scene: Scene) => Message} */
const ofTheRuling = ({ match }) => ({
  id: `undone ${match.recent.filter(({ event }) => event.choice === "take-back").pop()?.id}`,
  kind: "note",
  passing: true,
  once: true,
});

/** @type {(scene: Scene, call: Call) => Message} */
function takenBack(scene, { undone }) {
  const text = t("ruling.undone", { events: listed(undone.map(({ event }) => describe(scene, event))) });
  return { ...ofTheRuling(scene), lines: [text], says: text };
}

/** @type {(scene: Scene, slip: Slip) => Message} */
function hint(scene, { about, text, evidence, taken_back }) {
  const title = t(taken_back ? "slip.mended" : "slip");
  const says = `${title}. ${text}`;
  const again = button(drawing("speaker"), () => sayNow(says), "icon", {
    "aria-label": t("slip.say"),
    "data-id": "say",
  });
  const rulings = mayRule(scene) && [
    ruling([drawing("back"), t("slip.mend")], about, { choice: "take-back" }, "primary"),
    ruling([drawing("onward"), t("ruling.play-on")], about, { choice: "play-on" }),
  ];
  return {
    ...(taken_back ? ofTheRuling(scene) : { id: `slip ${about}`, kind: "slip" }),
    look: "hint",
    picture: drawing(taken_back ? "back" : "look"),
    title,
    lines: [text],
    says,
    ...proof(scene, evidence, false),
    answers: !taken_back && [again, rulings],
  };
}

/** @type {(scene: Scene) => Messages} */
export function calls(scene) {
  const { round } = scene.match;
  const open = round.calls.filter((call) => !call.ruling && call.doubt !== "deal");
  return [
    round.slips.map((slip) => hint(scene, slip)),
    round.calls
      .filter((call) => call.undone.length)
      .slice(-1)
      .map((call) => takenBack(scene, call)),
    open.filter((call) => !call.doubt).map((call) => verdict(scene, call)),
    open
      .filter((call) => call.doubt)
      .slice(0, 1)
      .map((call) => doubt(scene, call)),
  ];
}
