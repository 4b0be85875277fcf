// Spoken announcements, the whistle and the fanfare, on whichever screens ask for them.
import { preference } from "./api.js";
import { pressing } from "./doubts.js";
import { describe, names } from "./pieces.js";
import { language, t } from "./words.js";

/** @type {AudioContext | undefined} */
let audio;
/** @type {Set<string> | undefined} */
let heard;
let spoken = false;

// Phones make no sound until a tap has asked for some.
export function wakeSound() {
  const { audioSession } = /** @type {any} */ (navigator);
  // Otherwise an iPhone's silent switch mutes the whistle.
  if (preference("whistle") && audioSession) audioSession.type = "playback";
  if (preference("whistle")) (audio ??= new AudioContext()).resume();
  if (preference("speak") && !spoken) spoken = speak(" ");
}
addEventListener("pointerup", wakeSound);

/** @param {string} text */
function speak(text) {
  // Some voices send their text to a server; only those on this device are used.
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService);
  if (!voices || (!voices.length && speechSynthesis.getVoices().length)) return false;
  const voice = voices.find(({ lang }) => lang.startsWith(language)) ?? voices[0] ?? null;
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text.replace("→", ",")), { lang: language, voice }));
  return true;
}

/** Each note is a frequency, when it starts and how long it lasts. @type {(notes: number[][], trill: number) => void} */
function sound(notes, trill) {
  // A suspended context would keep every sound, and play them all when it wakes.
  const context = /** @type {AudioContext} */ (audio);
  if (audio?.state !== "running") return;
  for (const [frequency, start, length] of notes) {
    const tone = new OscillatorNode(context, { frequency, type: trill ? "sine" : "triangle" }), waver = new OscillatorNode(context, { frequency: 32 });
    waver.connect(new GainNode(context, { gain: trill })).connect(tone.frequency);
    tone.connect(new GainNode(context, { gain: 0.25 })).connect(context.destination);
    for (const node of [tone, waver]) node.start(context.currentTime + start), node.stop(context.currentTime + start + length);
  }
}
const whistle = () => sound([[2600, 0, 0.55]], 180);
const fanfare = () => sound([[523, 0, 0.14], [659, 0.15, 0.14], [784, 0.3, 0.14], [1047, 0.45, 0.5]], 0);

/** @param {import("./types.js").Scene} scene */
export function announce(scene) {
  const { id, round, recent, winners, questions, options, policeman } = scene.match;
  /** @type {Map<string, string>} */
  const news = new Map();
  for (const entry of recent.filter(({ event }) => scene.game.spoken.includes(event.event))) {
    const { event } = entry, text = describe(scene, event);
    // The camera enters a card anew when it comes to doubt it, and that is no new play.
    let key = `${scene.game.cheered === event.event ? "won" : "play"} ${event.source === "camera" ? `${event.t} ${text}` : entry.id}`;
    while (news.has(key)) key += "+";
    news.set(key, text);
  }
  for (const { about, doubt, text, unanswered } of round?.calls ?? []) {
    if (options?.gentle) news.set(`hint ${about}`, t("gentle"));
    else if (unanswered.length) news.set(`unanswered ${about}`, t("call.unanswered", { players: names(scene, unanswered) }));
    else if (doubt !== "deal") news.set(`${doubt ? "doubt" : "call"} ${about}`, doubt ? t(`doubt.${doubt}`) : (text ?? ""));
  }
  for (const text of round?.why ?? []) news.set(`why ${id} ${round.number - Number(!round.started)} ${text}`, text);
  for (const text of (round && scene.game.news?.(scene)) || []) news.set(`news ${recent.length} ${text}`, text);
  const doubt = pressing(scene);
  if (doubt) news.set(`question ${doubt.id}`, doubt.text);
  if (policeman?.playing) news.set("policeman", t("desk.playing", policeman));
  for (const question of questions) news.set(`question ${id} ${question.round}`, t("question.winner"));
  if (winners.length) news.set(`won ${id} ${winners}`, t("won.match", { players: names(scene, winners) }));
  else if (round?.winners?.length) news.set(`won ${id} ${round.number} ${round.winners}`, t("won.round", { players: names(scene, round.winners) }));
  // What was there when the page opened is no news, and a phone that wakes up tells only the latest.
  const fresh = [...news].filter(([key]) => heard && !heard.has(key));
  heard = new Set(news.keys());
  if (preference("whistle") && fresh.some(([key]) => key.startsWith("call "))) whistle();
  else if (preference("whistle") && fresh.some(([key]) => key.startsWith("won "))) fanfare();
  if (preference("speak")) fresh.slice(-4).forEach(([, text]) => speak(text));
}
