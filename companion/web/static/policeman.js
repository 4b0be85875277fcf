// The policeman's part: the offer of it, and the calls that only the policeman's phone shows.
import { api, app, tell } from "./api.js";
import { proof } from "./calls.js";
import { button } from "./dom.js";
import { offerHoleCards, usesHoleCards } from "./hole-card.js";
import { remark } from "./notes.js";
import { drawing } from "./pieces.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */
/** @import { Call } from "./state.js" */

const HERE_EVERY_MS = 4000;

// A policeman whose page has gone silent holds up no call.
setInterval(
  () => app.state?.me.role === "policeman" && !document.hidden && api("GET", "here").catch(() => {}),
  HERE_EVERY_MS,
);

/** @param {string} about */
const whistle = (about) =>
  button(t("desk.whistle"), () => tell({ event: "confirm" }, { about, edits: null }), "primary");

/** @type {(scene: Scene, call: Call) => Message} */
const warning = (scene, { about, unanswered, text, evidence }) => ({
  id: `policeman's call ${about}`,
  kind: "call",
  look: "called",
  personal: true,
  title: [drawing("whistle"), t("desk.only_you")],
  lines: [[unanswered.length > 0 && `${t("call.if_read")} `, text]],
  ...proof(scene, evidence),
  answers: [
    whistle(about),
    button(t("desk.let_go"), () => tell({ event: "ruling", choice: "play-on" }, { about, edits: null })),
  ],
});

/** What the set-up chose, on each phone that could take it up. @type {(scene: Scene) => Messages} */
function offer(scene) {
  const { id, options, policeman, round, winners } = scene.match;
  const wanted =
    options.policeman === "person"
      ? !app.state.me.role
      : options.policeman === "phones" && scene.game.holeCards && !usesHoleCards();
  if (!wanted || policeman || options.score_only || winners.length) return null;
  const take =
    options.policeman === "person" ? () => api("PUT", "role", { role: "policeman" }) : () => offerHoleCards(scene);
  return {
    id: `offer ${id}`,
    kind: round.started || round.number > 1 ? "past" : "note",
    personal: true,
    optional: true,
    title: t(`offer.${options.policeman}`),
    lines: [t(`offer.${options.policeman}.help`)],
    answers: button(t(`offer.${options.policeman}.take`), take, "primary"),
  };
}

/** @type {(scene: Scene) => Messages} */
export function policing(scene) {
  const { policeman } = scene.match;
  const { calls = [], let_go, role } = app.state.me;
  const alsoPlays = policeman?.playing && role !== "policeman" && t("desk.playing", { name: policeman.name });
  return [
    calls.map((call) => warning(scene, call)),
    let_go &&
      remark("note", t("desk.was_let_go"), { personal: true, passing: true, optional: true, answers: whistle(let_go) }),
    alsoPlays && remark("note", alsoPlays, { says: alsoPlays, passing: true }),
    offer(scene),
  ];
}
