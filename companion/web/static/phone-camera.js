// The page of a phone that is the table's camera.
import { api } from "./api.js";
import { button, h } from "./dom.js";
import { t } from "./words.js";

const FRAME_GAP = 90;

export function phoneCamera() {
  const video = h("video", { playsinline: true, autoplay: true, "aria-label": t("camera.view") });
  const status = h("p", { role: "status" }, t("phone.help"));
  const canvas = document.createElement("canvas");
  video.muted = true;
  const open = async () => {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 1280, height: 720 } });
    await navigator.wakeLock?.request("screen").catch(() => {});
  };
  const send = async () => {
    if (!video.srcObject?.active) await open();
    if (!video.videoWidth || document.hidden) return;
    [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight];
    canvas.getContext("2d").drawImage(video, 0, 0);
    await api("POST", "camera/frame", await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85)));
    status.textContent = t("phone.sending");
  };
  const start = async ({ target }) => {
    if (!navigator.mediaDevices) throw new Error("phone.insecure");
    await open().catch(() => Promise.reject(new Error("phone.refused")));
    target.remove();
    document.addEventListener("visibilitychange", () => document.hidden || navigator.wakeLock?.request("screen"));
    for (;;) {
      const pause = new Promise((done) => setTimeout(done, FRAME_GAP));
      await send().catch((error) => (status.textContent = t(error.message, error.values)));
      await pause;
    }
  };
  return h(".stack", {}, status, button(t("phone.start"), start, "primary"), video);
}
