// Each game's part of the pages is loaded when it is first needed, with its look.
import { h } from "./dom.js";
import { fitAll } from "./fit.js";

/** @import { Child } from "./dom.js" */
/** @import { Messages } from "./message.js" */
/** @import { Line } from "./script.js" */
/** @import { Choices, Match, Play, Round, Shown } from "./state.js" */

/**
 * What a game's `page.js` exports.
 * @typedef {object} Game
 * @property {(scene: Scene) => string[]} kinds The events that can be entered.
 * @property {string[]} levels Of checks.
 * @property {string[]} preferences
 * @property {number} mostInHand
 * @property {boolean} [holeCards]
 * @property {boolean} [putsPlayersOut]
 * @property {boolean} [isForChildren]
 * @property {{ colours: Record<string, string>, mark: (points: number) => string, moments: string[] }} recap
 * @property {() => Child} prize What a point looks like.
 * @property {(scene: Scene) => string[]} inPlay
 * @property {(scene: Scene, player: number) => (string | false)[]} states
 * @property {(scene: Scene, player: number) => { line: number, picture: Child }[]} pile
 * @property {(scene: Scene) => (Line & { event?: Play })[]} plays Those of this round, in words.
 * @property {(scene: Scene) => string | false} prompt Who is next.
 * @property {(scene: Scene) => (string | false)[]} guide
 * @property {(scene: Scene) => string | false} [afterword] What a result needs saying with it.
 * @property {(scene: Scene) => Messages} messages
 * @property {(scene: Scene) => { layout: string, content: Child }} tool What stands between the players and the message.
 * @property {(scene: Scene, event: Play) => Child} picture
 * @property {(scene: Scene, event: Play) => string | undefined} describe
 * @property {(scene: Scene, kind?: string) => Play} blank
 * @property {(event: Play) => Play} [corrected]
 * @property {(scene: Scene, event: Play, save: (event: Play) => unknown) => Child} form
 * @property {(scene: Scene, entry: Shown, send: (said: object) => unknown) => Child} challengeForm
 * @property {(scene: Scene, card: string) => Child} [rule]
 * @property {(scene: Scene) => string[]} [rulesText] Where options change what the printed sheet says.
 * @property {(scene: Scene) => Child} rulesCard
 * @property {(setup: Choices, set: (name: string, value: unknown) => void) => Child} options Its house rules.
 * @property {(setup: Choices, set: (name: string, value: unknown) => void) => Child} [printedRules] Those that boxes differ in.
 * @property {(setup: Choices, ruleSets: string[]) => Child} setupNote
 * @property {(used: (string | null)[]) => string[]} [teachable] Names for a new deck's cards, where no box fixes them.
 */
/** @typedef {{ match: Match & { round: Round }, cards: string[], deck: string, game: Game }} Scene */

/** @type {Map<string, Game>} */
export const games = new Map();

/** @param {string} name */
export async function loadGame(name) {
  if (!games.has(name)) {
    const game = await import(`./${name}/page.js`).catch(() => Promise.reject(new Error("error.offline")));
    if (!games.has(name))
      document.head.append(h("link", { rel: "stylesheet", href: `/static/${name}/look.css`, onload: fitAll }));
    games.set(name, game);
  }
  return /** @type {Game} */ (games.get(name));
}
