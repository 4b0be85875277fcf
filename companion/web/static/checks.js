// Spot checks and whole hands: whose cards the referee waits for, and what came of it.
import { api, app } from "./api.js";
import { button, sheet } from "./dom.js";
import { challenge, showHand } from "./hand.js";
import { usesHoleCards } from "./hole-card.js";
import { describe, names } from "./pieces.js";
import { resultLine } from "./results.js";
import { t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Messages } from "./message.js" */
/** @import { Check, View } from "./state.js" */

/** @param {Scene} scene */
const roundOf = (scene) => /** @type {Scene["match"]["round"] & View} */ (scene.match.round);

/** Nobody need show whole hands to a referee who gets them card by card. @param {Scene} scene */
function level({ match: { options, policeman } }) {
  return options.checks === "full" && (policeman || usesHoleCards()) ? "table" : (options.checks ?? "table");
}

/** @type {(scene: Scene, check: Check) => Messages} */
function outcome(scene, { id, outcome, on_their_word }) {
  const word =
    outcome === "fair" && on_their_word.length > 0 && t("check.word", { players: names(scene, on_their_word) });
  const text = word || t(`check.${outcome}`);
  return (
    ["fair", "lapsed"].includes(outcome) && {
      id: `checked ${id}`,
      kind: "note",
      lines: [text],
      says: text,
      passing: true,
    }
  );
}

/** @type {(scene: Scene) => Messages} */
function waitingFor(scene) {
  const round = roundOf(scene);
  const { seated, winners } = scene.match;
  const { role } = app.state.me;
  const check = round.check?.outcome === "waiting" && round.check;
  const full = level(scene) === "full";
  const redealing = full && !check && Boolean(round.over || round.winners);
  const waiting = check ? check.waiting : !full ? [] : redealing || round.first_draw ? seated : round.to_show;
  if (!waiting.length || (redealing && winners.length)) return null;
  const key = redealing ? "check.new_deal" : round.first_draw && !check ? "check.first_draw" : "check.waiting";
  const mine = waiting.filter((player) => !role || role === "policeman" || role === String(player));
  const title = t(key, { players: names(scene, waiting) });
  return {
    id: `check ${key} ${waiting}`,
    kind: check ? "question" : "desk",
    look: "check",
    personal: !check,
    over: resultLine(scene),
    title,
    says: title,
    answers: [
      mine.length > 0 && button(t("hand.title"), () => showHand(scene, mine[0]), "primary", { "data-id": "show" }),
      check && button(t("check.cancel"), () => api("DELETE", `events/${check.id}`), "", { "data-id": "cancel" }),
    ],
  };
}

/** @type {(scene: Scene) => Messages} */
export function checks(scene) {
  const { round } = scene.match;
  const { hands, desk } = app.state.me;
  const warned = Object.entries(hands).filter(
    ([, { warning, passed }]) => warning && !desk && !passed && !usesHoleCards(),
  );
  const asked = t("hole.waiting", { players: names(scene, round.asked) });
  return [
    warned.map(([player, { warning }]) => ({
      id: `warning ${player} ${warning}`,
      kind: "alarm",
      personal: true,
      optional: true,
      over: t("desk.only_you"),
      title: warning,
    })),
    waitingFor(scene),
    round.check?.recent && outcome(scene, round.check),
    round.asked.length > 0 && { id: "asked", kind: "advice", lines: [asked], says: asked },
  ];
}

/** Null at a table that makes no checks. @type {(scene: Scene) => Child} */
export function challengeButton(scene) {
  if (level(scene) === "table") return null;
  const round = roundOf(scene);
  const plays = scene.match.recent.filter(
    ({ line }) => !round.over && round.challengeable.includes(line) && line !== round.check?.line,
  );
  const choose = () =>
    sheet(t("challenge"), (self) =>
      plays.map((play) => button(describe(scene, play.event), () => (self.close(), challenge(scene, play)))),
    );
  return button(t("challenge"), () => (plays.length > 1 ? choose() : challenge(scene, plays[0])), "", {
    disabled: !plays.length,
    "data-id": "challenge",
  });
}
