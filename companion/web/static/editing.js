// Entering an event by hand, and the timeline where any event can be corrected.
// @ts-nocheck
import { api, app, tell } from "./api.js";
import { button, chips, h, sheet, tick } from "./dom.js";
import { describe, shot } from "./pieces.js";
import { t } from "./words.js";

export function addEvent(scene, after, done = () => {}, player = null) {
  let edits = app.state.edits;
  const kinds = after ? [...scene.game.kinds, "end", "round"] : scene.game.kinds;
  sheet(t(after ? "insert" : "add"), (self) => {
    const form = h(".stack");
    const save = async (event) => {
      // If somebody else got in first, the refusal says so, and a second tap then means it.
      await tell(event, { after, edits }).finally(() => (edits = app.state.edits));
      self.close();
      done();
    };
    const draw = (kind) =>
      form.replaceChildren(h(".stack", {}, scene.game.kinds.includes(kind)
        ? scene.game.form(scene, { ...scene.game.blank(scene, kind), ...(player !== null && kind === kinds[0] && { player }) }, save)
        : button(t("save"), () => save({ event: kind }), "primary")));
    draw(kinds[0]);
    return [chips(t("kind"), kinds.map((kind) => [kind, t(`kind.${kind}`)]), kinds[0], draw), form];
  });
}

export function editEvent(scene, entry, done = () => {}) {
  sheet(describe(scene, entry.event), (self) => {
    let learn = false;
    const draft = { ...(scene.game.corrected?.(entry.event) ?? entry.event) };
    const change = async (method, body) => {
      await api(method, `events/${entry.id}`, body);
      self.close();
      done();
    };
    return [
      shot(entry),
      entry.picture && entry.event.card && tick(t("learn"), false, (on) => (learn = on)),
      scene.game.kinds.includes(draft.event) && scene.game.form(scene, draft, (event) => change("PUT", { event, learn })),
      button(t("remove"), () => change("DELETE")),
    ];
  });
}

export function timeline(scene) {
  sheet(t("timeline"), async (self) => {
    let draws = false;
    const draw = async () => {
      const entries = (await api("GET", `matches/${scene.match.id}`)).timeline;
      let round = 0, seated = [...scene.match.players.keys()];
      const row = (entry) => {
        const deal = entry.event.event === "round";
        seated = (deal && entry.event.players) || seated;
        const then = { ...scene, match: { ...scene.match, seated } };
        const text = deal ? t("round", { number: ++round }) : describe(scene, entry.event);
        return h(deal ? ".row.tight.entry.deal" : ".row.tight.entry", {},
          button([shot(entry), text], () => editEvent(then, entry, draw), "grow"),
          button("+", () => addEvent(then, entry.id, draw), "", { "aria-label": t("insert.after", { event: text }) }));
      };
      const rows = entries.filter(({ event }) => draws || event.event !== "draw").map(row).reverse();
      self.show(h("p.soft", {}, t("timeline.help")), tick(t("timeline.draws"), draws, (on) => ((draws = on), draw())), rows);
    };
    await draw();
  });
}
