// Watches the front camera of a phone that lies face up, and sends the frames in which something passes over it.
import { api } from "./api.js";
import { FRAME_PATIENCE_MS, framer, jpeg, openLens, pause, silentVideo } from "./lens.js";

const LOOK_EVERY_MS = 50;
// Every card is confirmed this long after it came into view, so that the wait tells nothing about it.
const CONFIRM_AFTER_MS = 550;
// What stays this long is no card, but a lamp switched or a player leaning in.
const LONGEST_PASS_MS = 3000;
// The change of level, out of 255, that marks a spot as covered; and the share of spots that a card covers at least.
const COVERED = 22, NEAR = 0.05;

/** @typedef {Record<"small" | "frame" | "best", () => HTMLCanvasElement>} Frames */

/** @param {Frames} frames */
function thumbnail(frames) {
  const canvas = frames.small();
  const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
  return Array.from(pixels).filter((_, index) => index % 4 === 1);
}

/** @type {(a: number[], b: number[]) => number} */
const changed = (a, b) => a.filter((level, index) => !(Math.abs(level - b[index]) < COVERED)).length / a.length;

/** @type {(frames: Frames, clear: number[], tell: (outcome: string) => void) => Promise<void>} */
async function follow(frames, clear, tell) {
  const began = Date.now();
  /** @type {(frame: HTMLCanvasElement, last: boolean) => Promise<{ read: boolean, again: boolean }>} */
  const send = async (frame, last) => api("POST", `hand/frame?number=${began}&last=${last}`, await jpeg(frame), FRAME_PATIENCE_MS);
  let answer = { read: false, again: false }, before = clear, best = frames.best(), steadiest = -Infinity, sending = false;
  /** @type {Promise<unknown>} */
  let reading = Promise.resolve();
  /** @param {typeof answer} heard */
  const hear = (heard) => {
    if (heard.read && !answer.read) pause(began + CONFIRM_AFTER_MS - Date.now()).then(() => tell("read"));
    answer = heard;
  };
  for (let now = thumbnail(frames); changed(now, clear) > NEAR && Date.now() - began < LONGEST_PASS_MS; now = thumbnail(frames)) {
    const steadiness = changed(now, clear) - 2 * changed(now, before);
    if (steadiness > steadiest) [best, steadiest] = [frames.best(), steadiness];
    if (!sending && !answer.read && before !== clear) {
      sending = true;
      reading = send(frames.frame(), false).then(hear, () => {}).then(() => (sending = false));
    }
    before = now;
    await pause(LOOK_EVERY_MS);
  }
  await reading;
  if (!answer.read) hear(await send(best, true));
  if (answer.again) tell("again");
}

/**
 * @param {(outcome: string) => void} tell Hears "read", "again", or the key of an error.
 * @returns {Promise<() => void>} What stops it.
 */
export async function watchPasses(tell) {
  const video = silentVideo({}), stream = (video.srcObject = await openLens("user", 640, 480));
  const frames = { small: framer(video, 24), frame: framer(video, 320), best: framer(video, 320) };
  await video.play();
  (async () => {
    let clear = thumbnail(frames);
    while (stream.active) {
      await pause(LOOK_EVERY_MS);
      if (video.paused) await video.play().catch(() => {});
      if (changed(thumbnail(frames), clear) > NEAR) await follow(frames, clear, tell).catch((error) => tell(error.message));
      const now = thumbnail(frames);
      clear = changed(now, clear) > NEAR ? now : clear.map((level, index) => 0.9 * level + 0.1 * now[index]);
    }
    tell("hole.stopped");
  })();
  return () => stream.getTracks().forEach((track) => track.stop());
}
