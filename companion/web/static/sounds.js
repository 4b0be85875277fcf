// The whistle and the fanfare.

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow this only during a tap. */
export function wakeSounds() {
  const { audioSession } = /** @type {any} */ (navigator);
  // Otherwise an iPhone's silent switch mutes them.
  if (audioSession) audioSession.type = "playback";
  (audio ??= new AudioContext()).resume();
}

/** Each note is a frequency, when it starts and how long it lasts. @type {(notes: number[][], trill: number) => void} */
function sound(notes, trill) {
  // A suspended context would keep every sound, and play them all when it wakes.
  if (audio?.state !== "running") return;
  for (const [frequency, start, length] of notes) {
    const tone = new OscillatorNode(audio, { frequency, type: trill ? "sine" : "triangle" });
    const waver = new OscillatorNode(audio, { frequency: 32 });
    waver.connect(new GainNode(audio, { gain: trill })).connect(tone.frequency);
    tone.connect(new GainNode(audio, { gain: 0.25 })).connect(audio.destination);
    for (const node of [tone, waver]) {
      node.start(audio.currentTime + start);
      node.stop(audio.currentTime + start + length);
    }
  }
}

export const sounds = {
  whistle: () => sound([[2600, 0, 0.55]], 180),
  fanfare: () =>
    sound(
      [523, 659, 784, 1047].map((frequency, at) => [frequency, 0.15 * at, at < 3 ? 0.14 : 0.5]),
      0,
    ),
};
