// A doubt about one event, which one tap answers.
import { api } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { shot } from "./pieces.js";
import { t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Message } from "./message.js" */
/** @import { Doubt } from "./state.js" */

/** @type {(doubt: Doubt, kind: string, then?: () => void) => Child} */
export const answersTo = ({ id, answers }, kind, then) =>
  answers.map((answer) =>
    button(t(answer), () => api("POST", `doubts/${id}`, { answer }).then(then), kind, { "data-id": answer }),
  );

/** @type {(scene: Scene, doubt: Doubt) => Child} */
const pictureOf = (scene, { id }) => scene.match.recent.filter((entry) => entry.id === id).map(shot)[0];

/** @type {(scene: Scene, doubt: Doubt) => unknown} */
export const askAbout = (scene, doubt) =>
  sheet(doubt.text, (self) => [pictureOf(scene, doubt), h(".answers", {}, answersTo(doubt, "primary", self.close))]);

/** @type {(scene: Scene, doubt: Doubt) => Message} */
export const pressing = (scene, doubt) => ({
  id: `doubt about ${doubt.id}`,
  kind: "question",
  picture: pictureOf(scene, doubt),
  title: doubt.text,
  says: doubt.text,
  marks: [doubt.line],
  answers: answersTo(doubt, "primary"),
});
