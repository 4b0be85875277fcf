// Spoken announcements and the whistle, on whichever screens ask for them.
// @ts-nocheck
import { preference } from "./api.js";
import { describe } from "./pieces.js";
import { language, listed, t } from "./words.js";

let audio, heard;

// Phones make no sound until a tap has asked for some.
export function wakeSound() {
  // Otherwise an iPhone's silent switch mutes the whistle.
  if (preference("whistle") && navigator.audioSession) navigator.audioSession.type = "playback";
  if (preference("whistle")) (audio ??= new AudioContext()).resume();
  if (preference("speak") && !wakeSound.spoken) wakeSound.spoken = speak(" ");
}
addEventListener("pointerup", wakeSound);

function speak(text) {
  // Some voices send their text to a server; only those on this device are used.
  const voices = window.speechSynthesis?.getVoices().filter((voice) => voice.localService);
  if (!voices || (!voices.length && speechSynthesis.getVoices().length)) return false;
  const voice = voices.find(({ lang }) => lang.startsWith(language)) ?? voices[0] ?? null;
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text.replace("→", ",")), { lang: language, voice }));
  return true;
}

function whistle() {
  audio ??= new AudioContext();
  const [tone, trill] = [2600, 32].map((frequency) => new OscillatorNode(audio, { frequency }));
  trill.connect(new GainNode(audio, { gain: 180 })).connect(tone.frequency);
  tone.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
  for (const node of [tone, trill]) node.start(), node.stop(audio.currentTime + 0.55);
}

export function announce(scene) {
  const { id, round, recent, winners, players, questions, options, policeman } = scene.match;
  const names = (some) => ({ players: listed(some.map((player) => players[player])) });
  const call = (one) => (options?.gentle ? [`hint ${one.about}`, t("gentle")] : one.doubt ? [`doubt ${one.about}`, t(`doubt.${one.doubt}`)] : [`call ${one.about}`, one.text]);
  const news = new Map([
    ...recent.filter(({ event }) => ["card", "family"].includes(event.event)).map((entry) => [entry.id, describe(scene, entry.event)]),
    ...(round?.calls ?? []).map(call),
    ...(round?.why ?? []).map((text) => [`why ${id} ${round.number - !round.started} ${text}`, text]),
    ...(round && scene.game.news?.(scene) || []).map((text) => [`news ${recent.length} ${text}`, text]),
    ...(policeman?.playing ? [["policeman", t("desk.playing", policeman)]] : []),
    ...questions.map((question) => [`question ${id} ${question.round}`, t("question.winner")]),
    ...(round?.winners?.length && !winners.length ? [[`round ${id} ${round.number} ${round.winners}`, t("won.round", names(round.winners))]] : []),
    ...(winners.length ? [[`match ${id} ${winners}`, t("won.match", names(winners))]] : []),
  ]);
  // What was there when the page opened is no news, and a phone that wakes up tells only the latest.
  const fresh = heard ? [...news].filter(([key]) => !heard.has(key)) : [];
  heard = new Set(news.keys());
  if (preference("whistle") && fresh.some(([key]) => key.startsWith("call "))) whistle();
  if (preference("speak")) fresh.slice(-4).forEach(([, text]) => speak(text));
}
