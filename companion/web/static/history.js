// Past matches: replays, resuming, and records in and out.
import { api } from "./api.js";
import { board } from "./board.js";
import { button, filePicker, fill, h, sheet, toast } from "./dom.js";
import { fitAll } from "./fit.js";
import { loadGame } from "./games.js";
import { describe, shot } from "./pieces.js";
import { recap } from "./recap.js";
import { language, t, withNaming } from "./words.js";

/** @typedef {{ id: number, game: string, events: number, started: string, playing: boolean, players: string[], scores: number[], winners: number[] }} Past */

const AT_A_TIME = 50;

/** @type {(match: Past, list: import("./dom.js").Sheet, changed: () => unknown) => void} */
function replay({ id, game: name, events, playing, winners }, list, changed) {
  sheet(t(`game.${name}`), async (self) => {
    const game = await loadGame(name), view = h(".stack", { "data-game": name }), lacks = h("p.soft");
    const show = async () => {
      const upto = Number(slider.value), scene = { ...(await api("GET", `matches/${id}?events=${upto}`)), game };
      if (upto !== Number(slider.value)) return;
      const until = scene.withheld?.until && new Date(scene.withheld.until).toLocaleTimeString(language, { timeStyle: "short" });
      fill(lacks, scene.withheld && t(until ? "history.withheld.until" : "history.withheld", { until }));
      const entry = scene.timeline[upto - 1];
      const calls = (scene.match.round?.calls ?? []).map((/** @type {{ text?: string }} */ { text }) => text && h("p.panel.notice.call", {}, text));
      withNaming(scene.naming, () => fill(view, h(".row.tight.entry", {}, shot(entry), h("p", {}, describe(scene, entry.event))), calls, scene.match.round && board(scene)));
      fitAll();
    };
    /** @type {HTMLInputElement} */
    const slider = h("input.grow", { type: "range", min: 1, max: events, value: events, "aria-label": t("history.replay"), oninput: show });
    /** @type {(label: string, by: number, key: string) => HTMLElement} */
    const step = (label, by, key) => button(label, () => (slider.stepUp(by), show()), "repeats", { "aria-label": t(key) });
    await show();
    return [h(".row.tight", {}, step("‹", -1, "back"), slider, step("›", 1, "next")), view, h(".mounts", {},
      winners.length > 0 && button(t("recap"), () => recap(id)),
      !playing && button(t("history.resume"), () => api("POST", `matches/${id}/resume`).then(self.close).then(list.close)),
      h("a.button", { href: `/api/matches/${id}/record` }, t("history.export")),
      !playing && button(t("history.delete"), () => confirm(t("history.sure")) && api("DELETE", `matches/${id}`).then(self.close).then(changed))), lacks];
  });
}

export const pastMatches = () =>
  sheet(t("history"), (self) => {
    let shown = AT_A_TIME;
    const draw = async () => {
      /** @type {{ matches: Past[], damaged: number[] }} */
      const { matches, damaged } = await api("GET", "matches");
      /** @param {Past} match */
      const row = (match) => {
        const when = new Date(match.started).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
        const scores = match.players.map((name, p) => `${match.winners.includes(p) ? "♛ " : ""}${name} ${match.scores[p]}`).join(" · ");
        return h(".row.entry", {}, button(h("", {}, h("b", {}, scores), h("p.soft", {}, `${t(`game.${match.game}`)}, ${when}`)), () => replay(match, self, draw), "grow"));
      };
      self.show(
        matches.length ? matches.slice(0, shown).map(row) : h("p", {}, t("history.none")),
        matches.length > shown && button(t("history.more"), () => ((shown += AT_A_TIME), draw())),
        damaged.map((match) => h(".panel.notice.row", {}, h("p.grow", {}, t("error.damaged", { match })), button(t("history.delete"), () => api("DELETE", `matches/${match}`).then(draw)))),
        filePicker(t("history.import"), {}, (file) => api("POST", "matches", file).then(({ outcome }) => (toast(t(`history.import.${outcome}`)), draw()))),
      );
    };
    return draw();
  });
