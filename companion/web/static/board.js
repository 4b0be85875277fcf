// The players with their piles and scores, live or replayed.
import { tell } from "./api.js";
import { button, h, live, sheet } from "./dom.js";
import { askAbout } from "./doubts.js";
import { editEvent } from "./editing.js";
import { chooseLook, COLOURS, lookOf } from "./looks.js";
import { token } from "./pieces.js";

import { t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */

/** @typedef {{ tappable?: boolean, marks?: number[] }} Manner */

/** @type {(scene: Scene, who: number) => void} */
function adjust(scene, who) {
  /** @type {(by: number, label: string) => HTMLElement} */
  const step = (by, label) =>
    button(label, () => tell({ event: "adjust", player: who, by }, { edits: null }), "grow.repeats");
  sheet(t("adjust", { player: scene.match.players[who] }), (self) => [
    live(self, () =>
      h(
        ".row.tight",
        {},
        step(-1, "−1"),
        h("p.code", { "aria-live": "polite" }, scene.match?.scores[who]),
        step(1, "+1"),
      ),
    ),
    h("p.soft", {}, t("adjust.help")),
  ]);
}

// The least that a finger can hit, and about how much of a phone's width a pile has with few players and with many.
const FINGERTIP_PX = 25;
const PILE_SHARE = { few: 0.6, many: 0.31 };

/** @param {Scene} scene */
const crowd = (scene) => (scene.match.seated.length < 4 ? "few" : "many");

/** On the live scoreboard, tapping a card corrects it. A pile that is too tight for that spreads out first.
 * @type {(scene: Scene, cards: { line: number, picture: Child }[], manner: Manner) => HTMLElement} */
export function pile(scene, cards, { tappable, marks = [] }) {
  const isTight = cards.length * FINGERTIP_PX > PILE_SHARE[crowd(scene)] * Math.min(innerWidth, innerHeight);
  /** @param {number} line */
  const correct = (line) =>
    scene.match.recent.filter((one) => one.line === line).map((entry) => editEvent(scene, entry));
  const laid = cards.map(({ line, picture }, at) => {
    const isInReach = tappable && (!isTight || at === cards.length - 1);
    const kind = marks.includes(line) ? "laid.marked" : "laid";
    const id = { "data-id": line };
    return isInReach ? button(picture, () => correct(line), `plain.${kind}`, id) : h(`span.${kind}`, id, picture);
  });
  const spread = () =>
    sheet(t("which_card"), (self) =>
      h(
        ".cards",
        {},
        cards.map(({ line, picture }) =>
          button(picture instanceof Node && picture.cloneNode(true), () => (self.close(), correct(line)), "plain"),
        ),
      ),
    );
  const under =
    tappable && isTight && button("", spread, "plain.under", { "aria-label": t("which_card"), "data-id": "under" });
  return h(".pile", { "data-id": "pile" }, h(".fan", {}, under, laid));
}

/** The first is the one to name. @type {(scene: Scene, who: number) => string[]} */
function states(scene, who) {
  const { round, winners } = scene.match;
  const playing = !round.over && !round.winners;
  const won = winners.length ? winners : (round.winners ?? []);
  const all = [
    won.includes(who) && "winner",
    !round.abandoned && !won.includes(who) && round.now.out.includes(who) && "out",
    playing && round.now.turn === who && "turn",
    ...(playing ? scene.game.states(scene, who) : []),
  ];
  return all.filter((state) => state !== false);
}

/** @type {(scene: Scene, who: number, manner: Manner) => HTMLElement} */
function player(scene, who, manner) {
  const { round, scores, goal, players, seated, looks } = scene.match;
  const name = players[who];
  const mayBeOut = !round.over && !round.winners && !round.now.out.includes(who);
  const doubt = mayBeOut && round.now.doubts.find((one) => one.player === who);
  const own = [...(doubt ? ["maybe_out"] : []), ...states(scene, who)];
  const leads = seated.every((other) => other === who || scores[other] < scores[who]);
  const face = [token(scene, who), leads && h("span.leads", { role: "img", "aria-label": t("state.leads") }, "♛")];
  // Each score is another element, so that a new one is stamped on.
  const points = h(
    "span.points",
    { role: "img", "aria-label": t("score", { points: scores[who] }), "data-id": scores[who] },
    scene.game.prize(),
    h("b", {}, scores[who]),
    goal && h("small", {}, `/${goal}`),
  );
  const style = { "--own": COLOURS[lookOf(looks[who], who).colour] };
  return h(
    `section.player.${own.join(".")}`,
    { "aria-label": name, "data-id": who, style },
    manner.tappable
      ? button(face, () => chooseLook(name, looks[who]), "plain.face", {
          "aria-label": t("look", { player: name }),
          "data-id": "face",
        })
      : h("span.face", {}, face),
    h("h2.name", { "data-fit": "0.45 1" }, h("span", {}, name)),
    h("p.states", { "data-fit": "0.7 1" }, own.length > 0 && h(`span.badge.${own[0]}`, {}, t(`state.${own[0]}`))),
    doubt &&
      manner.tappable &&
      button("", () => askAbout(scene, doubt), "plain.ask", { "aria-label": t("state.maybe_out"), "data-id": "ask" }),
    pile(scene, scene.game.pile(scene, who), manner),
    manner.tappable
      ? button(points, () => adjust(scene, who), "plain.score", { "data-id": "score" })
      : h("span.score", { "data-id": "score" }, points),
  );
}

/** @type {(scene: Scene, manner?: Manner) => HTMLElement} */
export function board(scene, manner = {}) {
  const { seated } = scene.match;
  const isMarked = seated.some((who) => scene.game.pile(scene, who).some(({ line }) => manner.marks?.includes(line)));
  return h(
    `.players.${crowd(scene)}.${isMarked ? "proving" : ""}`,
    { "data-count": seated.length },
    seated.map((who) => player(scene, who, manner)),
  );
}
