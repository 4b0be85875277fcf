// Each player has an animal and a colour, for those who cannot read a name.
import { api } from "./api.js";
import { button, chips, h, sheet } from "./dom.js";
import { t } from "./words.js";

/** @import { Look } from "./state.js" */

const ANIMALS = ["bear", "cat", "fox", "frog", "owl", "pig", "rabbit"];
export const COLOURS = ["#c2255c", "#1864ab", "#24753a", "#b04a00", "#6f3bc4", "#0b6f7d"];

/** @type {(chosen: Look | null | undefined, seat: number) => Look} */
export const lookOf = (chosen, seat) => ({ avatar: (chosen?.avatar ?? 2 + 2 * seat) % ANIMALS.length, colour: (chosen?.colour ?? seat) % COLOURS.length });
/** @param {Look} look */
export const avatarOf = ({ avatar }) => `/static/avatars/${avatar}.png`;
/** @param {Look} look */
export const badge = (look) => h("img.token", { alt: "", src: avatarOf(look), style: { "border-color": COLOURS[look.colour] } });

/** @type {(name: string, chosen: Look | null | undefined, done?: () => unknown) => void} */
export function chooseLook(name, chosen, done) {
  const look = lookOf(chosen, 0);
  sheet(t("look", { player: name }), (self) => [
    chips(t("look.animal"), ANIMALS.map((animal, avatar) => [avatar, badge({ ...look, avatar }), t(`surname.${animal}`)]), look.avatar, (avatar) => (look.avatar = avatar)),
    chips(t("look.colour"), COLOURS.map((background, colour) => [colour, h("span.swatch", { style: { background } }), t(`look.colour.${colour}`)]), look.colour, (colour) => (look.colour = colour)),
    button(t("save"), () => api("PUT", "regulars/look", { name, ...look }).then(self.close).then(done), "primary"),
  ]);
}
