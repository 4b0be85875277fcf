// The match on one screen: the players, one message and a few buttons. Nothing on it scrolls.
import { app, preference, tell } from "./api.js";
import { board } from "./board.js";
import { calls } from "./calls.js";
import { cameraNotes } from "./camera.js";
import { challengeButton, checks } from "./checks.js";
import { button } from "./dom.js";
import { addEvent } from "./editing.js";
import { holeCardMessages, holeCardTool } from "./hole-card.js";
import { liveWarning } from "./live-picture.js";
import { inOrder } from "./message.js";
import { notes, problem, undo } from "./notes.js";
import { policing } from "./policeman.js";
import { questions } from "./questions.js";
import { results } from "./results.js";
import { lostRole } from "./role.js";
import { voiceNotes } from "./voice.js";
import { t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Message } from "./message.js" */

/** Within a kind, this order decides. @type {(scene: Scene) => Message[]} */
export const messages = (scene) =>
  inOrder([
    liveWarning(),
    holeCardMessages(scene),
    lostRole(scene),
    problem(),
    policing(scene),
    calls(scene),
    questions(scene),
    checks(scene),
    notes(scene),
    voiceNotes(),
    cameraNotes(scene.match.round.started),
    scene.game.messages(scene),
    results(scene),
  ]);

/** @type {(scene: Scene, layout: string) => Child} */
function bar(scene, layout) {
  const { moves, can_undo, options } = scene.match;
  const back = button(`↶ ${t("undo")}`, () => undo(scene), "", {
    disabled: !can_undo,
    "data-id": "undo",
  });
  if (options.score_only) return back;
  // A camera sees the piles gathered, and the asks count the pile down.
  const end =
    app.state.camera.status === "none" &&
    layout !== "asks" &&
    button(t("round_over"), () => tell({ event: "end" }), "", { disabled: !moves.includes("end"), "data-id": "end" });
  return [
    back,
    button(`+ ${t("add")}`, () => addEvent(scene), "primary", { "data-id": "add" }),
    challengeButton(scene) ?? end,
  ];
}

/** @type {(scene: Scene, message: Message) => { layout: string, players: Child, tool: Child, bar: Child }} */
export function screen(scene, message) {
  const own = scene.match.options.score_only ? { layout: "scores", content: null } : scene.game.tool(scene);
  const hole = holeCardTool(scene);
  const tappable = !preference("tv") && !["desk", "asks"].includes(own.layout);
  return {
    layout: hole ? "hole" : own.layout,
    players: board(scene, { tappable, marks: message.marks }),
    tool: [own.content, hole],
    bar: bar(scene, own.layout),
  };
}
