// This phone's own cameras.
import { app } from "./api.js";
import { h } from "./dom.js";

/** @type {(facingMode: string, width: number, height: number) => Promise<MediaStream>} */
export async function openLens(facingMode, width, height) {
  if (!navigator.mediaDevices) throw new Error("phone.insecure");
  // Safari keeps the screen awake only if asked during the tap itself, so this comes before any waiting.
  stayAwake();
  return navigator.mediaDevices
    .getUserMedia({ video: { facingMode, width, height } })
    .catch(() => Promise.reject(new Error("phone.refused")));
}

/** Whether the phone has refused to stay on, or has no way to. */
export let mayLock = false;

function stayAwake() {
  const granted = !document.hidden && (navigator.wakeLock?.request("screen") ?? Promise.reject());
  if (granted)
    granted
      .then(
        () => false,
        () => true,
      )
      .then((refused) => ((mayLock = refused), app.render()));
  document.addEventListener("visibilitychange", stayAwake);
}

/** @type {(more: object) => HTMLVideoElement} */
export const silentVideo = (more) =>
  Object.assign(h("video", { playsinline: true, autoplay: true, ...more }), { muted: true });

/** Each call of what it returns draws the video's frame on the same canvas: iOS is slow to free them, and then
 * draws blank ones. @type {(video: HTMLVideoElement, longest: number) => () => HTMLCanvasElement} */
export function framer(video, longest) {
  const canvas = document.createElement("canvas");
  return () => {
    const scale = Math.min(1, longest / Math.max(video.videoWidth, video.videoHeight));
    const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.floor(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d")?.drawImage(video, 0, 0, width, height);
    return canvas;
  };
}

// The next frame is worth more than one that has stalled.
export const FRAME_PATIENCE_MS = 3000;

/** @type {(canvas: HTMLCanvasElement) => Promise<Blob>} */
export const jpeg = (canvas) =>
  new Promise((done) => canvas.toBlob((blob) => done(blob ?? new Blob()), "image/jpeg", 0.85));
/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
