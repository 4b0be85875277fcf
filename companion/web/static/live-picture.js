// The camera's own picture, which phones get only after every screen has warned the table.
import { api, app } from "./api.js";
import { button } from "./dom.js";
import { t } from "./words.js";

/** @import { Message } from "./message.js" */

export const seesAll = () => ["open", "live"].includes(app.state.camera.picture);
/** @param {boolean} on */
const askForLive = (on) => api("PUT", "camera/live", { on });

/** Every screen shows this, so that nobody is holding a card in view when the picture comes. @type {() => Message | false} */
export function liveWarning() {
  const { picture } = app.state.camera;
  if (!["warning", "live"].includes(picture)) return false;
  const title = t(`camera.live.${picture}`);
  return {
    id: "live",
    kind: "alarm",
    title,
    says: title,
    answers: button(t("camera.live.stop"), () => askForLive(false), "primary"),
  };
}

export const liveChoice = () =>
  app.state.camera.ready &&
  app.state.camera.picture === "discreet" &&
  button(t("camera.live.ask"), () => askForLive(true));
