// This phone's own cameras.
import { h } from "./dom.js";

/** @type {(facingMode: string, width: number, height: number) => Promise<MediaStream>} */
export async function openLens(facingMode, width, height) {
  if (!navigator.mediaDevices) throw new Error("phone.insecure");
  // Safari keeps the screen awake only if asked during the tap itself, so this comes before any waiting.
  stayAwake();
  return navigator.mediaDevices.getUserMedia({ video: { facingMode, width, height } }).catch(() => Promise.reject(new Error("phone.refused")));
}

function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
}

/** @type {(more: object) => HTMLVideoElement} */
export const silentVideo = (more) => Object.assign(h("video", { playsinline: true, autoplay: true, ...more }), { muted: true });

/** @type {(video: HTMLVideoElement, longest: number) => HTMLCanvasElement} */
export function frameOf(video, longest) {
  const canvas = document.createElement("canvas"), scale = Math.min(1, longest / Math.max(video.videoWidth, video.videoHeight));
  [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/** @type {(canvas: HTMLCanvasElement) => Promise<Blob>} */
export const jpeg = (canvas) => new Promise((done) => canvas.toBlob((blob) => done(blob ?? new Blob()), "image/jpeg", 0.85));
/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
