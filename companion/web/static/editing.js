// Entering an event by hand, and the timeline where any event can be corrected.
import { api, app, tell } from "./api.js";
import { button, chips, h, live, refreshSheets, sheet, tick } from "./dom.js";
import { describe, names, shot } from "./pieces.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Play, Shown, Story } from "./state.js" */

const ROUNDS_AT_A_TIME = 10;

/** @type {(scene: Scene, after?: string, player?: number | null) => void} */
export function addEvent(scene, after, player = null) {
  let edits = app.state.edits;
  const ofTheGame = scene.game.kinds(scene);
  const kinds = after ? [...ofTheGame, "end", "round"] : ofTheGame;
  sheet(t(after ? "insert" : "add"), (self) => {
    const form = h(".stack");
    // If somebody else got in first, the refusal says so, and a second tap then means it.
    /** @param {Play} event */
    const save = (event) => tell(event, { after, edits }).finally(() => (edits = app.state.edits)).then(self.close);
    /** @param {string} kind */
    const draw = (kind) =>
      form.replaceChildren(h(".stack", {}, ofTheGame.includes(kind)
        ? scene.game.form(scene, { ...scene.game.blank(scene, kind), ...(player !== null && kind === kinds[0] && { player }) }, save)
        : button(t("save"), () => save({ event: kind }), "primary")));
    draw(kinds[0]);
    const kind = chips(t("kind"), kinds.map((one) => [one, t(`kind.${one}`)]), kinds[0], draw);
    // A whole deck of families would push the other kinds off the screen.
    return scene.match.members ? [kind, form] : [form, kind];
  });
}

/** @type {(scene: Scene, entry: Shown) => void} */
export function editEvent(scene, entry) {
  sheet(describe(scene, entry.event), (self) => {
    let learn = false;
    const draft = { ...(scene.game.corrected?.(entry.event) ?? entry.event) };
    /** @type {(method: string, body?: object) => Promise<void>} */
    const change = (method, body) => api(method, `events/${entry.id}`, body).then(self.close);
    return [
      entry.event.card && scene.game.rule?.(scene, entry.event.card),
      entry.event.family ? scene.game.picture(scene, entry.event) : shot(entry),
      entry.picture && entry.event.card && tick(t("learn"), false, (on) => (learn = on)),
      scene.game.kinds(scene).includes(draft.event) && scene.game.form(scene, draft, (/** @type {Play} */ event) => change("PUT", { event, learn })),
      button(t("remove"), () => change("DELETE")),
    ];
  });
}

/** @param {Scene} scene */
export function timeline(scene) {
  let draws = false, shown = ROUNDS_AT_A_TIME;
  sheet(t("timeline"), (self) => live(self, async () => {
    if (!scene.match) return null;
    /** @type {{ timeline: Shown[], rounds: Story[], earlier: number }} */
    const { timeline: entries, rounds, earlier } = await api("GET", `timeline?rounds=${shown}`);
    /** @type {Record<number, string>} */
    const calls = Object.assign({}, ...rounds.map((one) => one.calls));
    let round = earlier, seated = rounds[0]?.seated ?? scene.match.seated;
    /** @param {Shown} entry */
    const row = (entry) => {
      const deal = entry.event.event === "round", winners = rounds.find(({ line }) => line === entry.line)?.winners;
      seated = (deal && entry.event.players) || seated;
      const then = { ...scene, match: { ...scene.match, seated } }, said = deal ? t("round", { number: ++round }) : describe(scene, entry.event);
      // A call can be ruled on after the next deal.
      const about = entry.event.event === "ruling" ? earlier + rounds.filter(({ start }) => start <= Number(entry.event.line)).length : round;
      const text = about < round ? t("ruling.earlier", { number: about, ruling: said }) : said;
      return h(".stack", { "data-id": entry.id },
        winners?.length ? h("p.panel.won", {}, t("won.round", { players: names(scene, winners) })) : null,
        calls[entry.line] && h("p.panel.notice.call.past", {}, calls[entry.line]),
        h(deal ? ".row.tight.entry.deal" : ".row.tight.entry", {}, button([shot(entry), text], () => editEvent(then, entry), "grow"),
          button("+", () => addEvent(then, entry.id), "", { "aria-label": t("insert.after", { event: text }) })));
    };
    return [h("p.soft", {}, t("timeline.help")), tick(t("timeline.draws"), draws, (on) => ((draws = on), refreshSheets())),
      entries.filter(({ event }) => draws || event.event !== "draw").map(row).reverse(),
      earlier > 0 && button(t("timeline.earlier"), () => ((shown += ROUNDS_AT_A_TIME), refreshSheets()))];
  }));
}
