// Everything that is not needed at every turn.
import { api, app, prefer, preference, tell } from "./api.js";
import { saveMisread } from "./camera.js";
import { button, h, sheet, tick } from "./dom.js";
import { timeline } from "./editing.js";
import { claimSeat, showHand } from "./hand.js";
import { pastMatches } from "./history.js";
import { filled, nameList } from "./setup.js";
import { wakeSound } from "./voice.js";
import { t } from "./words.js";

export const invite = () =>
  sheet(t("invite"), async () => {
    const { qr, code, address } = await api("GET", "invitation");
    return [
      h("img.qr", { src: qr, alt: t("invite.qr") }),
      h("p", {}, t("invite.type", { address })),
      h("p.code", {}, code),
      h("p.soft", {}, t("invite.nobody"), " ", t("invite.causes")),
    ];
  });

const rulesCard = (scene) =>
  sheet(t("rules"), () => [t(`rules.${scene.match.game}`).split("\n").map((line) => h("p", {}, line)), scene.game.rulesCard(scene)]);

const reseat = (scene) =>
  sheet(t("reseat"), async (self) => {
    const { game, rules, seated, players } = scene.match;
    const names = seated.map((player) => players[player]);
    const most = (await api("GET", "decks")).games[game].rules[rules];
    return [nameList(names, most), button(t("save"), () => api("PUT", "players", { players: filled(names) }).then(self.close), "primary")];
  });

export function menu(scene, loadGame) {
  sheet(t("menu"), (self) => {
    const item = (key, action) => button(t(key), () => (self.close(), action()));
    const toggle = (name) => tick(t(`prefer.${name}`), preference(name), (on) => (prefer(name, on), wakeSound()));
    const match = scene?.match;
    const finish = () => (match.winners.length || confirm(t("new_match.sure"))) && api("DELETE", "match");
    return [
      h(".mounts", {},
        match && [item("timeline", () => timeline(scene)), item("rules", () => rulesCard(scene))],
        match && [item("seat.title", () => claimSeat(scene)), item("hand.title", () => showHand(scene))],
        match && !app.state.demo && [
          item(match.paused ? "resume" : "pause", () => api("PUT", "paused", { paused: !match.paused })),
          match.round && !match.round.over && item("redeal", () => tell({ event: "end", abandoned: true })),
          item("reseat", () => reseat(scene)),
          item("new_match", finish),
        ],
        match && app.state.camera.ready && item("misread", saveMisread),
        item("history", () => pastMatches(loadGame)),
        item("invite", invite)),
      ["speak", "whistle", "tv", ...(scene?.game.preferences ?? [])].map(toggle),
    ];
  });
}
