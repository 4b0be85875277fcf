// All that the voice may say at this moment, in order. It is made only from what every phone is shown.
import { names } from "./pieces.js";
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

/** @type {(scene: Scene) => Line[]} */
function outcome(scene) {
  const { id, round, winners, seated, scores, players } = scene.match;
  const about = `${id} ${round.number - Number(!round.started && !round.over)}`;
  const won = winners.length ? winners : round.abandoned ? null : (round.winners ?? round.last_winners);
  const text =
    won && t(winners.length ? "won.match" : won.length ? "won.round" : "won.nobody", { players: names(scene, won) });
  const scorers = seated.filter((player) => scores[player]).sort((a, b) => scores[b] - scores[a]);
  const standing = listed(scorers.map((player) => `${players[player]} ${scores[player]}`));
  /** @type {(Line | "" | null)[]} */
  const lines = [
    ...round.why.map((why) => ({ id: `why ${about} ${why}`, text: why })),
    text && { id: `won ${about} ${text}`, text, sound: won?.length ? "fanfare" : undefined },
    standing && { id: `score ${id} ${scores}`, text: t("say.score", { scores: standing }) },
  ];
  return lines.filter((line) => !!line);
}

/** @type {(scene: Scene, messages: Message[]) => Line[]} */
export function script(scene, messages) {
  const { id, round, options, winners } = scene.match;
  const deal = `${id} ${round.number}`;
  const plays = scene.game.plays(scene);
  const common = messages.filter(({ says, personal }) => says && !personal);
  // A question about an earlier round holds nobody up.
  const isHeldUp =
    winners.length ||
    options.score_only ||
    common.some(({ kind, optional, passing }) => HOLDS_UP_PLAY.includes(kind) && !optional && !passing);
  const next =
    options.guide && !round.dealt_out ? scene.game.guide(scene).filter(Boolean).join(" ") : scene.game.prompt(scene);
  return [
    ...plays.map((play, at) => ({
      ...play,
      id: `play ${deal} ${play.id}`,
      stale: at < plays.length - PLAYS_WORTH_SAYING,
    })),
    ...outcome(scene),
    ...common.map(({ id, kind, says = "" }) => ({
      id,
      text: says,
      stale: kind === "past",
      ...(kind === "call" && { sound: /** @type {const} */ ("whistle") }),
    })),
    ...(next && !isHeldUp
      ? [{ id: `next ${deal} ${plays.filter(({ event }) => event).length} ${next}`, text: next, prompt: true }]
      : []),
  ];
}
