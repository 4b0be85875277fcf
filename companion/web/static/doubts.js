// What the referee does not know: one question, which one tap answers.
import { api, app } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { notice, shot } from "./pieces.js";
import { t } from "./words.js";

/** @import { Child, Doubt, Scene } from "./types.js" */

/** @type {(scene: Scene, doubt: Doubt, then?: () => void) => Child} */
function answers(scene, { id, answers }, then) {
  const entry = scene.match.recent.find((one) => one.id === id);
  return h(".row", {}, entry && shot(entry), answers.map((answer) => button(t(answer), () => api("POST", `doubts/${id}`, { answer }).then(then), "primary.grow")));
}

/** The one that matters now. The desk can ask nothing else until it is answered. @param {Scene} scene */
export const pressing = (scene) => scene.match.round?.now.doubts.find((doubt) => doubt.pressing || app.state.me.desk?.step?.kind === "waits");

/** @type {(scene: Scene) => Child} */
export function doubtNotice(scene) {
  const doubt = pressing(scene);
  return doubt && notice("question", doubt.id, h("h2", {}, doubt.text), answers(scene, doubt));
}

/** @type {(scene: Scene, doubt: Doubt) => unknown} */
export const askAbout = (scene, doubt) => sheet(doubt.text, (self) => answers(scene, doubt, self.close));
