// The hole-card camera's part of the page. The phone lies face up, so it shows a card only under its owner's finger.
import { api, app, prefer, preference } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { watchPasses } from "./passes.js";
import { cardGrid, cardPicture, notice } from "./pieces.js";
import { cardName, t } from "./words.js";

/** @import { Child, Me, Scene } from "./types.js" */

const SHOWN_FOR_MS = 1500;
/** @type {(() => void) | undefined} */
let stop;
let outcome = "", peeking = false, timer = 0;

/** @param {string} heard */
function hear(heard) {
  if (heard === "hole.stopped") stop = undefined;
  if (heard === "read") navigator.vibrate?.(60);
  outcome = heard;
  clearTimeout(timer);
  timer = setTimeout(() => ((outcome = ""), app.render()), heard === "read" ? SHOWN_FOR_MS : 4 * SHOWN_FOR_MS);
  app.render();
}

// Browsers lend the camera only to a secure page, so this one may have to move first.
export async function useHoleCards() {
  if (!isSecureContext) return location.assign(`${(await api("GET", "invitation?secure=true")).link}#hole-cards`);
  prefer("hole-cards", true);
  stop ??= await watchPasses(hear);
  app.render();
}

export const usesHoleCards = () => preference("hole-cards") && app.state.me.owes !== undefined;

/** @type {(scene: Scene, send: (card: string) => Promise<unknown>) => unknown} */
const pick = (scene, send) =>
  sheet(t("hole.which"), (self) => [h("p.soft", {}, t("hole.private")), cardGrid(scene, scene.game.inPlay(scene), () => false, (card) => send(card).then(self.close))]);

/** @type {(scene: Scene, was: string, entry?: string) => unknown} */
const fix = (scene, was, entry) => pick(scene, (card) => api("PUT", "hand/card", { player: Number(app.state.me.role), was, card, entry }));

/** It stays when the camera is switched off. @type {(scene: Scene, asked: NonNullable<Me["asked"]>) => Child} */
function question(scene, { about, readings }) {
  const look = () => sheet(t("hole.look"), (self) => [
    h("p", {}, t("hole.readings")),
    h(".cards", {}, readings.map(({ id, card }) => button([cardPicture(scene, card, ""), cardName(card)], () => (self.close(), fix(scene, card, id)), "plain", { "data-id": id }))),
    button(t("hole.right"), () => api("POST", "hand/agree", { about }).then(self.close), "primary"),
  ]);
  return notice("question", about, h("h2", { role: "status" }, t("hole.asked")), h("p.soft", {}, t("hole.private")), button(t("hole.look"), look, "primary"));
}

/** @param {Scene} scene */
export const holeCards = (scene) => [app.state.me.asked && question(scene, app.state.me.asked), scene.game.holeCards && usesHoleCards() && camera(scene)];

/** @param {Scene} scene */
function camera(scene) {
  const { role, hands, owes } = app.state.me;
  const last = hands[role ?? ""], state = outcome || owes || "ready";
  // Not at once: a blur also comes while the page is being drawn without this button.
  /** @param {boolean} on */
  const peek = (on) => () => ((peeking = on), setTimeout(app.render));
  const hold = { onpointerdown: peek(true), onpointerup: peek(false), onpointerleave: peek(false), onpointercancel: peek(false),
    onkeydown: peek(true), onkeyup: peek(false), onblur: peek(false), oncontextmenu: (/** @type {Event} */ event) => event.preventDefault() };
  return h(`section.panel.stack.hole.${state.includes(".") ? "again" : state}`, { "data-id": "hole", "aria-label": t("hole") },
    h("h2", { role: "status" }, t(state.includes(".") ? state : state === "new" && !last ? "hole.all" : `hole.${state}`)),
    h(".row.peek", {}, peeking && last && [last.cards.map((card) => cardPicture(scene, card)), h("b.grow", {}, last.warning)]),
    h(".row", {},
      !stop && button(t("phone.start"), useHoleCards, "primary"),
      button(t("hole.peek"), () => {}, "hold", { disabled: !last, ...hold }),
      button(t("hole.fix"), () => fix(scene, last.cards[0]), "", { disabled: !last }),
      button(t("hole.tap"), () => pick(scene, (card) => api("POST", "hand/card", { card }).then(() => hear("read")))),
      button(t("hole.stop"), () => (stop?.(), prefer("hole-cards", false)))));
}
