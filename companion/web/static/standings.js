// Who has won what, over all evenings.
import { api } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { badge, chooseLook, lookOf } from "./looks.js";
import { t } from "./words.js";

/** @import { Regular, Standing, Standings } from "./state.js" */

/** @type {(rows: Standing[], most: number) => Standing[][]} */
function inColumns(rows, most) {
  const each = Math.ceil(rows.length / Math.max(1, Math.ceil(rows.length / most)));
  return rows.length ? [rows.slice(0, each), ...inColumns(rows.slice(each), most)] : [];
}

/** @type {(all: Standings, open?: (regular: Regular) => unknown, most?: number) => any[]} */
export const tables = ({ players, regulars }, open, most = Infinity) =>
  [...new Set(players.map(({ game }) => game))].flatMap((game) => inColumns(players.filter((row) => row.game === game), most)).map((rows) =>
    h("table.panel.standings", {}, h("caption", {}, t(`game.${rows[0].game}`)),
      h("tr", {}, ["who", "standings.won", "standings.played"].map((key) => h("th", { scope: "col" }, t(key)))),
      rows.map(({ name, won, played }) => {
        const at = regulars.findIndex((one) => one.name === name), label = [badge(lookOf(regulars[at].look, at)), name];
        return h("tr", {}, h("td", {}, open ? button(label, () => open(regulars[at]), "plain") : h("span.row.tight", {}, label)), h("td", {}, won), h("td", {}, played));
      })));

/** @type {(all: Standings, regular: Regular, changed: () => unknown) => void} */
function person({ head_to_head, regulars }, { name, look, merged, met }, changed) {
  const results = head_to_head.flatMap((row) =>
    row.name === name ? [row] : row.other === name && !row.lost ? [{ ...row, other: row.name, won: 0, lost: row.won }] : []);
  const field = h("input", { maxlength: 40, value: name, list: "regulars" });
  /** @type {(self: import("./dom.js").Sheet, merge?: boolean) => Promise<unknown>} */
  const rename = (self, merge) => api("PUT", "regulars/name", { old: name, new: field.value, merge }).then(self.close).then(changed).catch((error) => {
    if (error.message !== "error.name_taken") throw error;
    const other = error.values.name, rivals = met.includes(other);
    self.show(h("p", {}, t("reseat.same", { name: other, old: name })), rivals && h("p.panel.notice", {}, t("standings.rivals")), h("p.soft", {}, t("standings.merge")),
      button(t("standings.merge.yes"), () => rename(self, true), "primary"), button(t("standings.merge.no"), self.close));
  });
  sheet(name, (self) => [
    results.map((row) => h("p", {}, t("standings.against", { ...row, game: t(`game.${row.game}`) }))),
    button(t("look", { player: name }), () => chooseLook(name, look, changed)),
    h("label.stack", {}, t("standings.name"), field),
    h("datalist", { id: "regulars" }, regulars.map((one) => h("option", { value: one.name }))),
    button(t("save"), () => rename(self), "primary"),
    merged.map((other) => button(t("standings.part", { other: other.name, name }), () => api("DELETE", `merges/${other.id}`).then(self.close).then(changed))),
  ]);
}

export const standings = () =>
  sheet(t("standings"), (self) => {
    const draw = async () => {
      const all = await api("GET", "standings");
      self.show(all.players.length ? tables(all, (regular) => person(all, regular, draw)) : h("p", {}, t("standings.none")),
        h("a.button", { href: "/api/results.csv" }, t("standings.csv")));
    };
    return draw();
  });
