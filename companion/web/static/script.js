// All that the voice may say at this moment, in order. It is made only from what every phone is shown.
import { app } from "./api.js";
import { resultLine } from "./results.js";
import { listed, t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Message } from "./message.js" */

/**
 * @typedef {object} Line
 * @property {string} id It is said once for as long as this stays in the script.
 * @property {string} text
 * @property {string} [detail] It is said again if this changes.
 * @property {boolean} [stale] The table has moved on, so it is no longer worth saying.
 * @property {boolean} [prompt] It is said even if it stood there before the page was opened.
 * @property {"whistle" | "fanfare"} [sound]
 */

// A Prince's discard follows within a second or two, and should not cut the Prince off.
const PLAYS_WORTH_SAYING = 2;
const HOLDS_UP_PLAY = ["call", "slip", "doubt", "question"];

let last = { id: 0, version: "", events: 0, edits: "", wentBack: false, byHand: false };

/** Whether the last change shortened the record or went to another match: what then comes to the top is no news.
 * @param {Scene} scene */
function lastChange({ match: { id, version, events, round } }) {
  const { edits } = app.state;
  if (id !== last.id || version !== last.version) {
    const wentBack = id === last.id ? events < last.events : round.number > 1 || Boolean(round.winners);
    last = { id, version, events, edits, wentBack, byHand: id === last.id && edits !== last.edits };
  }
  last.edits = edits;
  return last;
}

/** @type {(scene: Scene) => Line[]} */
function outcome(scene) {
  const { id, round, winners, seated, scores, players } = scene.match;
  const about = `${id} ${round.number - Number(!round.started && !round.over)}`;
  const text = resultLine(scene, true);
  const hasWinner = winners.length > 0 || (round.winners ?? round.last_winners ?? []).length > 0;
  const scorers = seated.filter((player) => scores[player]).sort((a, b) => scores[b] - scores[a]);
  const standing = listed(scorers.map((player) => `${players[player]} ${scores[player]}`));
  /** @type {(Line | "")[]} */
  const lines = [
    ...round.why.map((why) => ({ id: `why ${about} ${why}`, text: why })),
    text && { id: `won ${about} ${text}`, text, sound: hasWinner ? "fanfare" : undefined },
    standing && { id: `score ${id} ${scores}`, text: t("say.score", { scores: standing }) },
  ];
  return lines.filter((line) => !!line);
}

/** Who is next, or how to deal. @type {(scene: Scene, messages: Message[], plays: number) => Line[]} */
function onward(scene, messages, plays) {
  const { id, round, options, winners } = scene.match;
  // A question about an earlier round holds nobody up.
  const isHeldUp = messages.some(({ kind, optional }) => HOLDS_UP_PLAY.includes(kind) && !optional);
  if (isHeldUp || winners.length || options.score_only) return [];
  const isDealing = options.guide && !plays && !round.over;
  const texts = (isDealing ? scene.game.guide(scene) : [scene.game.prompt(scene)]).filter((text) => text !== false);
  return texts.map((text) => ({ id: `next ${id} ${round.number} ${plays} ${text}`, text, prompt: true }));
}

/** @type {(scene: Scene, messages: Message[]) => Line[]} */
export function script(scene, messages) {
  const { id, round, options } = scene.match;
  const { events, wentBack, byHand } = lastChange(scene);
  const deal = `${id} ${round.number}`;
  const plays = scene.game.plays(scene);
  const common = messages.filter(({ says, personal }) => says && !personal);
  const isNewRound = round.number > 1 && !options.score_only;
  const named = isNewRound
    ? [{ id: `round ${deal}`, text: t("say.round", { number: round.number }), stale: wentBack }]
    : [];
  return [
    ...(wentBack && byHand ? [{ id: `undone ${deal} ${events}`, text: t("say.undone") }] : []),
    ...(round.started ? named : []),
    ...plays.map((play, at) => ({
      ...play,
      id: `play ${deal} ${play.id}`,
      stale: wentBack || at < plays.length - PLAYS_WORTH_SAYING,
    })),
    ...outcome(scene),
    ...(round.started ? [] : named),
    ...common.map(({ id, kind, says = "" }) => ({
      id,
      text: says,
      stale: kind === "past",
      ...(kind === "call" && { sound: /** @type {const} */ ("whistle") }),
    })),
    ...onward(scene, common, plays.filter(({ event }) => event).length),
  ];
}
