// Everything that is needed less than once a round.
import { api, app, prefer, preference, tell } from "./api.js";
import { kitLink } from "./boxes.js";
import { cameraSheet, saveMisread } from "./camera.js";
import { decks } from "./decks.js";
import { button, h, sheet, tick } from "./dom.js";
import { timeline } from "./editing.js";
import { claimSeat, showHand } from "./hand.js";
import { pastMatches } from "./history.js";
import { offerHoleCards } from "./hole-card.js";
import { invite } from "./invitation.js";
import { reseat } from "./names.js";
import { reveal } from "./reveal.js";
import { wakeSounds } from "./sounds.js";
import { standings } from "./standings.js";
import { sayNow, takeTheVoice } from "./voice.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @typedef {[key: string, action: () => unknown, offered?: unknown][]} Items */

/** @param {Scene} scene */
const rulesCard = (scene) =>
  sheet(t("rules"), () => [
    (scene.game.rulesText?.(scene) ?? t(`rules.${scene.match.game}`).split("\n")).map((line) => h("p", {}, line)),
    scene.game.rulesCard(scene),
    kitLink(scene.match.game),
  ]);

/** @type {(scene: Scene) => Items} */
function ofTheMatch(scene) {
  const { id, moves, paused, winners, can_reveal } = scene.match;
  const isReal = !app.state.demo;
  return [
    ["timeline", () => timeline(scene)],
    ["rules", () => rulesCard(scene)],
    ["round_over", () => tell({ event: "end" }), moves.includes("end")],
    ["redeal", () => tell({ event: "end", abandoned: true }), isReal && moves.includes("redeal")],
    ["reveal", () => reveal(scene), isReal && can_reveal],
    ["rematch", () => api("POST", "rematch", { match: id }), isReal && moves.includes("rematch")],
    ["seat.title", () => claimSeat(scene)],
    ["hand.title", () => showHand(scene)],
    ["hole", () => offerHoleCards(scene), Boolean(scene.game.holeCards)],
    [paused ? "resume" : "pause", () => api("PUT", "paused", { paused: !paused }), isReal],
    ["reseat", () => reseat(scene), isReal],
    ["new_match", () => (winners.length || confirm(t("new_match.sure"))) && api("DELETE", "match"), isReal],
    ["misread", saveMisread, app.state.camera.pictures > 0],
  ];
}

/** @param {Scene | null} scene */
function switches(scene) {
  const { speaks, has_voice } = app.state;
  /** @param {boolean} on */
  const speak = (on) => {
    prefer("quiet", !on);
    if (on) sayNow(t("voice.on"));
    return takeTheVoice(on);
  };
  /** @param {string} name */
  const toggle = (name) => {
    const isOn = preference(name, name === "asks" && app.state.match?.options.policeman === "phones");
    return tick(
      [t(`prefer.${name}`), name === "tv" && h("small", {}, t("tv.awake"))],
      isOn,
      (on) => (prefer(name, on), name === "whistle" && wakeSounds()),
    );
  };
  return [
    tick(t(has_voice && !speaks ? "voice.take_over" : "voice"), speaks, speak),
    ["whistle", "tv", ...(scene?.game.preferences ?? [])].map(toggle),
  ];
}

/** @param {Scene | null} scene */
export function menu(scene) {
  sheet(t("menu"), (self) => {
    /** @type {Items} */
    const items = [
      ...(scene ? ofTheMatch(scene) : []),
      ["camera", cameraSheet],
      ["decks", decks, !app.state.demo],
      ["standings", standings],
      ["history", pastMatches],
      ["invite", invite],
    ];
    const buttons = items.map(
      ([key, action, offered = true]) => Boolean(offered) && button(t(key), () => (self.close(), action())),
    );
    return [h(".mounts", {}, buttons), switches(scene)];
  });
}
