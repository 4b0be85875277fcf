// Past matches: wins, replays, and records in and out.
// @ts-nocheck
import { api } from "./api.js";
import { board } from "./board.js";
import { button, filePicker, h, sheet } from "./dom.js";
import { describe, shot } from "./pieces.js";
import { language, t } from "./words.js";

function replay({ id, game: name, events }, loadGame) {
  sheet(t(`game.${name}`), async () => {
    const [game, view] = [await loadGame(name), h(".stack")];
    const show = async () => {
      const upto = Number(slider.value);
      const scene = { ...(await api("GET", `matches/${id}?events=${upto}`)), game };
      if (upto !== Number(slider.value)) return;
      const entry = scene.timeline[upto - 1];
      const calls = (scene.match.round?.calls ?? []).map(({ text }) => text && h("p.panel.notice.call", {}, text));
      view.replaceChildren(h(".stack", {}, h(".row.tight.entry", {}, shot(entry), h("p", {}, describe(scene, entry.event))), calls, board(scene)));
    };
    const slider = h("input.grow", { type: "range", min: 1, max: events, value: events, "aria-label": t("history.replay"), oninput: show });
    const step = (label, by, key) => button(label, () => (slider.stepUp(by), show()), "", { "aria-label": t(key) });
    await show();
    return [h(".row.tight", {}, step("‹", -1, "back"), slider, step("›", 1, "next")), view, h("a.button", { href: `/api/matches/${id}/record` }, t("history.export"))];
  });
}

export function pastMatches(loadGame) {
  sheet(t("history"), async (self) => {
    const draw = async () => {
      const { matches, wins, damaged } = await api("GET", "matches");
      const row = (match) => {
        const when = new Date(match.started).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
        const scores = match.players.map((name, p) => `${match.winners.includes(p) ? "♛ " : ""}${name} ${match.scores[p]}`).join(" · ");
        const label = h("", {}, h("b", {}, scores), h("p.soft", {}, `${t(`game.${match.game}`)}, ${when}`));
        return h(".row.entry", {}, button(label, () => replay(match, loadGame), "grow"));
      };
      self.show(
        wins.length > 0 && h(".panel.stack", {}, h("h3", {}, t("history.wins")), h(".row", {}, wins.map(([name, count]) => h("span.badge", {}, `${name}: ${count}`)))),
        matches.length ? matches.map(row) : h("p", {}, t("history.none")),
        damaged.map((match) => h("p.panel.notice", {}, t("error.damaged", { match }))),
        filePicker(t("history.import"), {}, (file) => api("POST", "matches", file).then(draw)),
      );
    };
    await draw();
  });
}
