// Everything that is not needed at every turn.
import { api, app, prefer, preference, tell } from "./api.js";
import { saveMisread } from "./camera.js";
import { button, h, sheet, tick } from "./dom.js";
import { timeline } from "./editing.js";
import { claimSeat, showHand } from "./hand.js";
import { pastMatches } from "./history.js";
import { useHoleCards } from "./hole-card.js";
import { filled, kitLink, nameList, same } from "./setup.js";
import { standings } from "./standings.js";
import { wakeSound } from "./voice.js";
import { t } from "./words.js";

/** @import { Scene } from "./types.js" */

export async function invitation() {
  const { qr, code, address } = await api("GET", "invitation");
  return [h("img.qr", { src: qr, alt: t("invite.qr") }), h("p", {}, t("invite.type", { address })), h("p.code", {}, code)];
}
export const invite = () => sheet(t("invite"), async () => [await invitation(), h("p.soft", {}, t("invite.nobody"), " ", t("invite.causes"))]);

/** @param {Scene} scene */
const rulesCard = (scene) =>
  sheet(t("rules"), () => [t(`rules.${scene.match.game}`).split("\n").map((line) => h("p", {}, line)), scene.game.rulesCard(scene), kitLink(scene.match.game)]);

/** @param {Scene} scene */
const reseat = (scene) =>
  sheet(t("reseat"), async (self) => {
    const { game, rules, seated, players } = scene.match, names = seated.map((player) => players[player]);
    const [{ games }, all] = await Promise.all([api("GET", "decks"), api("GET", "standings")]);
    /** @type {Map<string, HTMLInputElement>} */
    const typedOver = new Map();
    /** @type {(renamed: Record<string, string>) => Promise<void>} */
    const save = async (renamed) => {
      const wanted = filled(names);
      // A name that was typed over may be the same player or a new one, and only the table knows.
      const [old, name] = [...typedOver].map(([was, row]) => [was, row.value.trim()]).find(([was, now]) =>
        !(was in renamed) && wanted.includes(now) && !players.some((one) => same(one, now)) && !wanted.some((one) => same(one, was))) ?? [];
      if (!old || !name) return api("PUT", "players", { players: wanted, renamed }).then(self.close);
      return self.show(h("p", {}, t("reseat.same", { old, name })),
        button(t("reseat.yes"), () => save({ ...renamed, [old]: name }), "primary"), button(t("reseat.no"), () => save({ ...renamed, [old]: old })));
    };
    const list = nameList(names, games[game].rules[rules], all);
    list.addEventListener("input", (/** @type {any} */ { target }) => players.includes(target.defaultValue) && typedOver.set(target.defaultValue, target));
    return [list, button(t("save"), () => save({}), "primary")];
  });

/** @param {Scene} scene */
function holeCardCamera(scene) {
  const explain = () => sheet(t("hole"), (self) => [h("p", {}, t("hole.help")), !isSecureContext && h("p.soft", {}, t("camera.warning")),
    button(t("hole.use"), () => (self.close(), useHoleCards()), "primary")]);
  const seated = () => /^\d/.test(app.state.me.role ?? "");
  return seated() ? explain() : claimSeat(scene, () => seated() && explain());
}

/** @param {Scene | null} scene */
export function menu(scene) {
  sheet(t("menu"), (self) => {
    /** @type {(key: string, action: () => unknown) => HTMLElement} */
    const item = (key, action) => button(t(key), () => (self.close(), action()));
    /** @param {string} name */
    const toggle = (name) => tick(t(`prefer.${name}`), preference(name), (on) => (prefer(name, on), wakeSound()));
    return [
      h(".mounts", {},
        scene && [
          item("timeline", () => timeline(scene)), item("rules", () => rulesCard(scene)),
          item("seat.title", () => claimSeat(scene)), item("hand.title", () => showHand(scene)),
          scene.game.holeCards && item("hole", () => holeCardCamera(scene)),
          !app.state.demo && [
            item(scene.match.paused ? "resume" : "pause", () => api("PUT", "paused", { paused: !scene.match.paused })),
            scene.match.moves.includes("redeal") && item("redeal", () => tell({ event: "end", abandoned: true })),
            item("reseat", () => reseat(scene)),
            item("new_match", () => (scene.match.winners.length || confirm(t("new_match.sure"))) && api("DELETE", "match")),
          ],
          app.state.camera.ready && item("misread", saveMisread),
        ],
        item("standings", standings), item("history", pastMatches), item("invite", invite)),
      ["speak", "whistle", "tv", ...(scene?.game.preferences ?? [])].map(toggle),
    ];
  });
}
