// What only the policeman's phone shows: calls before the table hears of them, and each hand as it is known.
import { api, app, tell } from "./api.js";
import { button, h } from "./dom.js";
import { evidence } from "./notices.js";
import { cardPicture, notice, token, unknownCard } from "./pieces.js";
import { t } from "./words.js";

/** @import { Call, Child, Hands, Scene } from "./types.js" */

const HERE_EVERY_MS = 4000;

// A policeman whose page has gone silent holds up no call.
setInterval(() => app.state?.me.role === "policeman" && !document.hidden && api("GET", "here").catch(() => {}), HERE_EVERY_MS);

/** @type {(scene: Scene, hands: Hands, fix?: (player: number, card: string) => unknown) => Child} */
export const handsOf = (scene, hands, fix) =>
  h(".hands", {}, Object.entries(hands).map(([seat, cards]) => {
    const player = Number(seat), name = scene.match.players[player];
    /** @param {string | null} card */
    const held = (card) => (!card ? unknownCard(t("desk.unknown")) : fix ? button(cardPicture(scene, card), () => fix(player, card), "plain") : cardPicture(scene, card));
    return h(".hand", { role: "group", "aria-label": t("desk.hand", { player: name }) }, h(".row.tight", {}, token(scene, player), h("b", {}, name)), h(".row.pile", {}, cards.map(held)));
  }));

/** @type {(scene: Scene, call: Call) => Child} */
function warning(scene, call) {
  const about = { about: call.about, edits: null };
  return notice("call", call.about, h("h2", {}, t("desk.only_you")), h("p", {}, call.unanswered.length > 0 && `${t("call.if_read")} `, call.text), evidence(scene, call),
    h(".row", {}, button(t("desk.whistle"), () => tell({ event: "confirm" }, about), "primary"),
      button(t("desk.let_go"), () => tell({ event: "ruling", choice: "play-on" }, about))));
}

/** @param {Scene} scene */
export function desk(scene) {
  const { desk: known, calls, let_go } = app.state.me;
  return known && [calls?.map((call) => warning(scene, call)),
    let_go && notice("hint", let_go, h("p", {}, t("desk.was_let_go")), button(t("desk.whistle"), () => tell({ event: "confirm" }, { about: let_go, edits: null }))),
    scene.game.desk(scene, known)];
}
