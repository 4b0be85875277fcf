// Everything that is not needed at every turn.
// @ts-nocheck
import { api, app, prefer, preference, tell } from "./api.js";
import { saveMisread } from "./camera.js";
import { button, h, sheet, tick } from "./dom.js";
import { timeline } from "./editing.js";
import { claimSeat, showHand } from "./hand.js";
import { pastMatches } from "./history.js";
import { useHoleCards } from "./hole-card.js";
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
    const save = async (renamed) => {
      const same = (a, b) => a.localeCompare(b, undefined, { sensitivity: "accent" }) === 0;
      const wanted = filled(names);
      // A name that was typed over may be the same player or a new one, and only the table knows.
      const [old, name] = [...typedOver].map(([was, row]) => [was, row.value.trim()]).find(([was, now]) =>
        !(was in renamed) && wanted.includes(now) && !players.some((one) => same(one, now)) && !wanted.some((one) => same(one, was))) ?? [];
      if (!old) return api("PUT", "players", { players: wanted, renamed }).then(self.close);
      self.show(h("p", {}, t("reseat.same", { old, name })),
        button(t("reseat.yes"), () => save({ ...renamed, [old]: name }), "primary"), button(t("reseat.no"), () => save({ ...renamed, [old]: old })));
    };
    const typedOver = new Map();
    const list = nameList(names, most);
    list.addEventListener("input", ({ target }) => players.includes(target.defaultValue) && typedOver.set(target.defaultValue, target));
    return [list, button(t("save"), () => save({}), "primary")];
  });

function holeCardCamera(scene) {
  if (app.state.me.owes === undefined) return claimSeat(scene, () => /^\d/.test(app.state.me.role) && explain());
  return explain();
}
const explain = () =>
  sheet(t("hole"), (self) => [h("p", {}, t("hole.help")), !isSecureContext && h("p.soft", {}, t("camera.warning")),
    button(t("hole.use"), () => (self.close(), useHoleCards()), "primary")]);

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
        match && scene.game.holeCards && item("hole", () => holeCardCamera(scene)),
        match && !app.state.demo && [
          item(match.paused ? "resume" : "pause", () => api("PUT", "paused", { paused: !match.paused })),
          match.moves.includes("redeal") && item("redeal", () => tell({ event: "end", abandoned: true })),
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
