// After a round: stepping through what each player held and did.
import { api } from "./api.js";
import { button, h, live, refreshSheets, sheet } from "./dom.js";
import { describe, handsOf } from "./pieces.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Desk, Shown } from "./state.js" */

/** @param {Scene} scene */
export function reveal(scene) {
  let at = 0;
  sheet(t("reveal"), (self) => live(self, async () => {
    if (!scene.match?.can_reveal) return h("p", {}, t("error.no_reveal"));
    /** @type {{ steps: (Shown & Desk)[], may_allow: number[] }} */
    const { steps, may_allow } = await api("GET", "reveal");
    const step = steps[(at = Math.min(at, steps.length - 1))];
    /** @type {(label: string, to: number, key: string) => HTMLElement} */
    const go = (label, to, key) => button(label, () => ((at = to), refreshSheets()), "", { "aria-label": t(key), disabled: !steps[to] });
    return [
      may_allow.map((player) => button(t("reveal.allow", { player: scene.match.players[player] }), () => api("PUT", "reveal", { player }), "primary", { "data-id": player })),
      step && [
        h(".row.tight", {}, go("‹", at - 1, "back"), h("p.grow.middle", {}, t("reveal.step", { number: at + 1, of: steps.length })), go("›", at + 1, "next")),
        Object.keys(step.hands).length ? handsOf(scene, step.hands) : h("p.soft", {}, t("reveal.none")),
        h(".panel.row.tight", { "aria-live": "polite" }, scene.game.picture(scene, step.event), h("b.grow", {}, describe(scene, step.event))),
      ],
      at >= steps.length - 1 && scene.match.round.why.map((text) => h("p", {}, text)),
    ];
  }));
}
