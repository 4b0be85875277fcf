// Speaks the script, on the one device that has the voice. Each line is taken from the newest script as its turn
// comes, so the voice cannot fall behind: what has stopped being true is never said.
import { api, app, preference } from "./api.js";
import { remark } from "./notes.js";
import { sounds, wakeSounds } from "./sounds.js";
import { leads } from "./stream.js";
import { language, t } from "./words.js";

/** @import { Messages } from "./message.js" */
/** @import { Line } from "./script.js" */

// Safari does not always report the end of a line. No voice is slower than this.
const LONGEST_START_MS = 1500;
const LONGEST_LETTER_MS = 110;
const NO_VOICE = ["synthesis-unavailable", "synthesis-failed", "voice-unavailable", "language-unavailable"];

/** The detail with which each line was said or passed over. @type {Map<string, string | undefined>} */
const done = new Map();
/** @type {Line[] | undefined} */
let lines;
/** @type {{ id: string, utterance: SpeechSynthesisUtterance } | undefined} */
let current;
let tapped = false;
let primed = false;
let voiceless = false;

const wantsSound = () => leads() && Boolean(app.state?.speaks || preference("whistle"));
const speaks = () => leads() && app.state?.speaks && tapped && !voiceless;

/** @param {boolean} lacking */
function setVoiceless(lacking) {
  if (voiceless !== lacking) setTimeout(app.render);
  voiceless = lacking;
}

function hush() {
  if (!current) return;
  current = undefined;
  speechSynthesis.cancel();
}

/** @type {(id: string, text: string) => void} */
function utter(id, text) {
  const all = window.speechSynthesis?.getVoices();
  // Some voices send their text to a server; only those on this device are used.
  const local = all?.filter((voice) => voice.localService);
  if (!all || (all.length && !local.length)) return setVoiceless(true);
  const voice = local.find(({ lang }) => lang.startsWith(language)) ?? local[0] ?? null;
  const utterance = Object.assign(new SpeechSynthesisUtterance(text.replace(/→/g, ",")), { lang: language, voice });
  const ended = () => {
    if (current?.utterance !== utterance) return;
    current = undefined;
    goOn();
  };
  utterance.onend = ended;
  utterance.onerror = ({ error }) => {
    if (NO_VOICE.includes(error)) setVoiceless(true);
    ended();
  };
  setTimeout(
    () => current?.utterance === utterance && (hush(), goOn()),
    LONGEST_START_MS + LONGEST_LETTER_MS * text.length,
  );
  current = { id, utterance };
  speechSynthesis.speak(utterance);
}

/** @param {Line} line */
const isDue = ({ id, detail }) => !done.has(id) || (detail !== undefined && detail !== done.get(id));

function goOn() {
  const line = !current && speaks() && lines?.find(isDue);
  if (!line) return;
  done.set(line.id, line.detail);
  utter(line.id, line.text);
}

/** @param {Line[]} script */
export function announce(script) {
  const before = lines;
  lines = script;
  for (const id of done.keys()) if (!script.some((line) => line.id === id)) done.delete(id);
  // What was there when the page opened is no news.
  for (const line of script) if (line.stale || !speaks() || !(before || line.prompt)) done.set(line.id, line.detail);
  const heard = script
    .filter(({ id, stale }) => before && !stale && !before.some((line) => line.id === id))
    .map(({ sound }) => sound);
  const sound = heard.find((one) => one === "whistle") ?? heard.find(Boolean);
  if (sound && wantsSound()) sounds[sound]();
  if (current?.id && !(speaks() && script.some(({ id, stale }) => id === current?.id && !stale))) hush();
  goOn();
}

/** On this device, whichever has the voice. @param {string} text */
export function sayNow(text) {
  hush();
  utter("", text);
}

/** An iPhone speaks only once it has been made to during a tap. */
function prime() {
  wakeSounds();
  if (!primed) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  primed = true;
}

addEventListener(
  "click",
  () => {
    if (!tapped) setTimeout(app.render);
    tapped = true;
    if (wantsSound()) prime();
  },
  true,
);

/** @param {boolean} on */
export function takeTheVoice(on) {
  if (on) prime();
  setVoiceless(false);
  return api("PUT", "voice", { on });
}

/** @type {() => Messages} */
export const voiceNotes = () => [
  wantsSound() && !tapped && remark("advice", t("voice.tap")),
  app.state.speaks && voiceless && remark("advice", t("voice.none"), { passing: true }),
];
