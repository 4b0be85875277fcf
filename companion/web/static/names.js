// The list of players, as it is typed at set-up or changed between rounds.
import { api } from "./api.js";
import { button, h, holdTaps, sheet } from "./dom.js";
import { badge, chooseLook, lookOf } from "./looks.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Regular, Standings } from "./state.js" */

const MOST_OFFERED = 12;

/** @type {(a: string, b: string) => boolean} */
export const same = (a, b) => a.trim().localeCompare(b.trim(), undefined, { sensitivity: "accent" }) === 0;

/** @type {(names: string[], most: number, all: Standings, changed?: () => unknown) => HTMLElement} */
export function nameList(names, most, { regulars, known }, changed = () => {}) {
  /** @type {HTMLElement} */
  const box = h(".stack");
  /** @param {string} name */
  const regular = (name) => regulars.find((one) => same(one.name, name));
  /** Newcomers get the next looks in turn. @param {number} seat */
  const lookAt = (seat) =>
    lookOf(
      regular(filled(names)[seat])?.look,
      known +
        filled(names)
          .slice(0, seat)
          .filter((name) => !regular(name)).length,
    );
  /** @type {(seat: number, name: string) => void} */
  const type = (seat, name) => {
    names[seat] = name;
    box.querySelectorAll("img.token").forEach((old, at) => old.replaceWith(badge(lookAt(at))));
  };
  /** @type {(name: string, seat: number) => HTMLElement} */
  const row = (name, seat) => {
    const number = seat + 1;
    return h(
      ".row.tight",
      {},
      button(badge(lookAt(seat)), () => chooseLook(filled(names)[seat], lookAt(seat), changed), "plain", {
        "aria-label": t("setup.look", { number }),
      }),
      h("input.grow", {
        value: name,
        maxlength: 40,
        "aria-label": t("setup.player", { number }),
        oninput: (/** @type {any} */ { target }) => type(seat, target.value),
      }),
      seat > 0 &&
        button("↑", () => edit(seat - 1, 2, names[seat], names[seat - 1]), "", {
          "aria-label": t("setup.earlier", { number }),
        }),
      names.length > 2 && button("✗", () => edit(seat, 1), "", { "aria-label": t("setup.remove", { number }) }),
    );
  };
  /** @param {Regular} regular */
  const offer = ({ name }) =>
    button(`+ ${name}`, () => edit(names.includes("") ? names.indexOf("") : names.length, 1, name), "", {
      disabled: names.length >= most && !names.includes(""),
    });
  const draw = () =>
    box.replaceChildren(
      ...names.map(row),
      h(
        ".row",
        {},
        regulars
          .filter(({ name, played }) => played && !names.some((one) => same(one, name)))
          .slice(0, MOST_OFFERED)
          .map(offer),
        button(t("setup.add"), () => edit(names.length, 0, ""), "", { disabled: names.length >= most }),
      ),
    );
  /** @type {(start: number, count: number, ...added: string[]) => unknown} */
  const edit = (...change) => (names.splice(...change), draw(), holdTaps(document.body), changed());
  draw();
  return box;
}

/** @param {string[]} names */
export const filled = (names) => names.map((name, seat) => name.trim() || t("setup.player", { number: seat + 1 }));

/** @param {Scene} scene */
export const reseat = (scene) =>
  sheet(t("reseat"), async (self) => {
    const { game, rules, seated, players } = scene.match,
      names = seated.map((player) => players[player]);
    const [{ games }, all] = await Promise.all([api("GET", "decks"), api("GET", "standings")]);
    /** @type {Map<string, HTMLInputElement>} */
    const typedOver = new Map();
    /** @type {(renamed: Record<string, string>) => Promise<void>} */
    const save = async (renamed) => {
      const wanted = filled(names);
      // A name that was typed over may be the same player or a new one, and only the table knows.
      const [old, name] =
        [...typedOver]
          .map(([was, row]) => [was, row.value.trim()])
          .find(
            ([was, now]) =>
              !(was in renamed) &&
              wanted.includes(now) &&
              !players.some((one) => same(one, now)) &&
              !wanted.some((one) => same(one, was)),
          ) ?? [];
      if (!old || !name) return api("PUT", "players", { players: wanted, renamed }).then(self.close);
      return self.show(
        h("p", {}, t("reseat.same", { old, name })),
        button(t("reseat.yes"), () => save({ ...renamed, [old]: name }), "primary"),
        button(t("reseat.no"), () => save({ ...renamed, [old]: old })),
      );
    };
    const list = nameList(names, games[game].rules[rules], all);
    list.addEventListener(
      "input",
      (/** @type {any} */ { target }) =>
        players.includes(target.defaultValue) && typedOver.set(target.defaultValue, target),
    );
    return [list, button(t("save"), () => save({}), "primary")];
  });
