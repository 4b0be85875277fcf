// The page of a phone that is the table's camera.
import { api } from "./api.js";
import { button, h } from "./dom.js";
import { FRAME_PATIENCE_MS, framer, jpeg, mayLock, openLens, pause, silentVideo } from "./lens.js";
import { t } from "./words.js";

const FRAME_GAP_MS = 90;

export function phoneCamera() {
  const video = silentVideo({ "aria-label": t("camera.view") });
  const status = h("p", { role: "status" }, t("phone.help"));
  const lock = h("p.panel.notice", { hidden: true }, t("phone.locks"));
  const frame = framer(video, 1920);
  const open = async () => (video.srcObject = await openLens("environment", 1280, 720));
  const send = async () => {
    lock.hidden = !mayLock;
    if (!(/** @type {MediaStream} */ (video.srcObject).active)) await open();
    // A call or a notification can pause the video, which would then repeat its last frame.
    if (video.paused) await video.play();
    if (!video.videoWidth || document.hidden) return;
    await api("POST", "camera/frame", await jpeg(frame()), FRAME_PATIENCE_MS);
    status.textContent = t("phone.sending");
  };
  const start = button(t("phone.start"), async () => {
    await open();
    start.remove();
    for (;;) await Promise.all([pause(FRAME_GAP_MS), send().catch((error) => (status.textContent = t(error.message, error.values)))]);
  }, "primary");
  return h(".stack", {}, status, lock, start, video);
}
