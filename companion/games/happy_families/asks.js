// Entering asks in two taps: the card, on a grid that never changes, and then the answer.
import { app, tell } from "../api.js";
import { button, h } from "../dom.js";
import { editEvent } from "../editing.js";
import { cardPicture, people, token } from "../pieces.js";
import { cardName, familyName, t, theCard } from "../words.js";
import { families, membersOf, roundOf } from "./cards.js";

/** @import { Child } from "../dom.js" */
/** @import { Scene } from "../games.js" */
/** @import { Messages } from "../message.js" */
/** @import { Play } from "../state.js" */

// A whole deck is fetched at once.
const GRID_PIXELS = 140;

/** @type {(scene: Scene, ask: Play, redraw: () => void) => Child} */
const askers = (scene, ask, redraw) =>
  h(
    ".askers",
    { role: "group", "aria-label": t("family.asker"), "data-id": "askers" },
    scene.match.seated.map((player) =>
      button(
        [token(scene, player), h("span", {}, scene.match.players[player])],
        () => ((ask.player = player), redraw()),
        "",
        { "aria-pressed": String(player === ask.player), "data-id": player },
      ),
    ),
  );

/** Once a round has its result, the grid is clear for the next deal. @param {Scene} scene */
function stillDown(scene) {
  const { down, now, winners } = roundOf(scene);
  return now.over && winners ? {} : down;
}

/** A column for each family. `lay` puts a button for the whole family at its head.
 * @type {(scene: Scene, ask: Play, redraw: () => void, lay?: (family: string) => unknown) => Child} */
function grid(scene, ask, redraw, lay) {
  const down = stillDown(scene);
  const holders = new Map(
    Object.entries(app.state.me.desk?.hands ?? {}).flatMap(([player, cards]) =>
      cards.map((card) => [card, Number(player)]),
    ),
  );
  /** @param {string} family */
  const column = (family) => {
    const laid = down[family];
    const head =
      lay &&
      button(laid ? token(scene, laid.player) : "★", () => lay(family), "head", {
        "aria-label": t("family.lay", { family: familyName(family) }),
        "data-id": family,
      });
    const cards = membersOf(scene, family).map((card) => {
      const holder = holders.get(card);
      const held =
        holder !== undefined &&
        h(
          "span.held-by",
          { role: "img", "aria-label": t("desk.hand", { player: scene.match.players[holder] }) },
          token(scene, holder),
        );
      const pick = () => (Object.assign(ask, { card, family: undefined }), redraw());
      return button([cardPicture(scene, card, "", GRID_PIXELS), held], pick, laid ? "plain.spent" : "plain", {
        "aria-label": cardName(card),
        "aria-pressed": String(card === ask.card),
        "data-id": card,
      });
    });
    return [head, cards];
  };
  return h(
    ".deck-grid",
    { "data-id": "grid", style: { "--rows": (scene.match.members ?? 6) + Number(Boolean(lay)) } },
    families(scene).map(column),
  );
}

/** @type {(scene: Scene, ask: Play, save: (ask: Play) => unknown) => Child} */
function answers(scene, ask, save) {
  const { seated, players } = scene.match;
  const { now } = roundOf(scene);
  /** @type {(target: number, given: boolean) => Child} */
  const answer = (target, given) =>
    button(
      given ? "✓" : "✗",
      () => save({ ...ask, target, given, lucky: given ? undefined : ask.lucky }),
      given ? "yes" : "no",
      {
        "aria-label": t(given ? "family.gave" : "family.denied", { player: players[target] }),
      },
    );
  const targets = (now.over ? seated : now.may_be_asked).filter((player) => player !== ask.player);
  return h(
    `.replies.${targets.length > 2 ? "many" : ""}`,
    { "data-id": "answer" },
    targets.map((target) =>
      h(
        ".reply",
        { "data-id": target },
        h("b", {}, token(scene, target), h("span", {}, players[target])),
        answer(target, true),
        answer(target, false),
      ),
    ),
  );
}

/** @type {(scene: Scene, ask: Play) => string} */
const asking = (scene, { player = 0, card = "" }) =>
  t("family.asks", { player: scene.match.players[player], card: theCard(card) });

/** In a sheet. @type {(scene: Scene, ask: Play, save: (ask: Play) => unknown, redraw: () => void) => Child} */
export const askForm = (scene, ask, save, redraw) => [
  askers(scene, ask, redraw),
  grid(scene, ask, redraw),
  h(
    ".reply-place",
    { "data-id": "reply" },
    ask.card ? [h("b", {}, asking(scene, ask)), answers(scene, ask, save)] : h("p.soft", {}, t("family.pick")),
  ),
];

let begun = { version: "", ask: /** @type {Play} */ ({ event: "ask" }) };

/** A first tap holds until somebody enters something. A draw that the camera sees does not undo it. @param {Scene} scene */
function draft(scene) {
  const { round, seated } = scene.match;
  const version = `${app.state.edits} ${round.number} ${round.now.next[0]?.player}`;
  if (begun.version !== version)
    begun = { version, ask: { event: "ask", player: round.now.next[0]?.player ?? seated[0] } };
  return begun.ask;
}

/** @type {(scene: Scene) => Child} */
export function askPad(scene) {
  const ask = draft(scene);
  /** @param {string} family */
  const lay = (family) => {
    const laid = stillDown(scene)[family];
    const entry = scene.match.recent.find(({ line }) => line === laid?.line);
    if (entry) return editEvent(scene, entry);
    Object.assign(ask, { family, card: undefined });
    return app.render();
  };
  return [askers(scene, ask, app.render), grid(scene, ask, app.render, lay)];
}

/** The second tap. @type {(scene: Scene) => Messages} */
export function secondTap(scene) {
  const ask = draft(scene);
  const { card, family } = ask;
  const common = {
    kind: /** @type {const} */ ("own"),
    personal: true,
    cancel: () => (Object.assign(ask, { card: undefined, family: undefined }), app.render()),
  };
  if (card) return { ...common, id: "ask", title: asking(scene, ask), answers: answers(scene, ask, tell) };
  const whose = people(scene, scene.match.seated, (player) => tell({ event: "family", player, family }));
  return (
    family && { ...common, id: "family", title: t("family.whose", { family: familyName(family) }), answers: whose }
  );
}
