// Claiming a seat, showing a hand to the referee alone, and challenging a play.
import { api, app, tell } from "./api.js";
import { button, filePicker, h, sheet } from "./dom.js";
import { cardGrid, cardPicture, describe, playerChips, token } from "./pieces.js";
import { giveUp } from "./role.js";
import { cardName, t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Shown } from "./state.js" */

/** @type {(scene: Scene, then?: () => unknown) => void} */
export function claimSeat(scene, then = () => {}) {
  sheet(t("seat.title"), (self) => {
    const { claimed, me } = app.state;
    const name = h("input", { maxlength: 40 });
    /** @type {(role: string | null, free?: boolean) => Promise<void>} */
    const take = async (role, free) => {
      if (free) await api("DELETE", `role/${role}`);
      await api("PUT", "role", { role, name: name.value });
      app.state.me.role = role;
      if (!role) giveUp();
      self.close();
      then();
    };
    /** @type {(role: string, ...label: any[]) => HTMLElement} */
    const place = (role, ...label) => {
      const taken = claimed.includes(role) && me.role !== role;
      const sure = () => (!taken || confirm(t("seat.sure"))) && take(role, taken);
      return button([label, taken && h("span.soft", {}, t("seat.taken"))], sure, me.role === role ? "primary" : "");
    };
    return [
      scene.match.seated.map((player) => place(String(player), token(scene, player), scene.match.players[player])),
      h(".panel.stack", {}, place("policeman", t("seat.policeman")), h("label.stack", {}, t("desk.name"), name)),
      me.role && button(t("seat.leave"), () => take(null)),
    ];
  });
}

/** @type {(scene: Scene, player?: number) => void} */
export function showHand(scene, player) {
  const role = app.state.me.role;
  if (!role) return claimSeat(scene, () => app.state.me.role && showHand(scene, player));
  player = role === "policeman" ? (player ?? scene.match.round?.now.turn ?? scene.match.seated[0]) : Number(role);
  sheet(t("hand.title"), (self) => {
    let cards = /** @type {string[]} */ ([]), doubted = "";
    const isNextDeal = () => Boolean(scene.match.round?.winners) && scene.match.round.check?.outcome !== "waiting";
    const send = async () => {
      const sure = doubted === `${player} ${cards}`;
      doubted = `${player} ${cards}`;
      await api("POST", "hand", { player, cards, sure });
      self.close();
    };
    /** @type {(photo: File) => Promise<void>} */
    const read = async (photo) => {
      cards = (await api("POST", "hand/photo", photo)).cards;
      draw();
      if (!cards.length) throw new Error("hand.nothing");
    };
    /** @type {(card: string) => void} */
    const tap = (card) => {
      const unique = scene.match.members && cards.includes(card);
      cards = unique ? cards.filter((held) => held !== card) : [...cards, card].slice(-scene.game.mostInHand);
      draw();
    };
    /** @type {(card: string, index: number) => HTMLElement} */
    const drop = (card, index) =>
      button(cardPicture(scene, card, ""), () => (cards.splice(index, 1), draw()), "plain", { "aria-label": `${t("remove")}: ${cardName(card)}` });
    /** @type {() => void} */
    const draw = () =>
      self.show(
        h("p.soft", {}, t("hand.help")),
        isNextDeal() && h("p.panel.notice", {}, t("hand.next_deal")),
        role === "policeman" && playerChips(scene, t("who"), player, (chosen) => (player = chosen)),
        filePicker(t("hand.photo"), { accept: "image/*", capture: "environment" }, read),
        cardGrid(scene, scene.game.inPlay(scene), (card) => cards.includes(card), tap),
        h(".row.held", {}, cards.map(drop)),
        button(t(isNextDeal() ? "hand.send.new" : "hand.send"), send, "primary", { disabled: !cards.length }),
      );
    draw();
  });
}

/** @type {(scene: Scene, entry: Shown) => void} */
export function challenge(scene, entry) {
  sheet(`${t("challenge")}: ${describe(scene, entry.event)}`, (self) =>
    scene.game.challengeForm(scene, entry, async (/** @type {object} */ said) => {
      await tell({ event: "challenge", ...said }, { about: entry.id });
      self.close();
    }));
}
