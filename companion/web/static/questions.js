// What the referee does not know: each is one question, which one tap answers.
import { api, app, tell } from "./api.js";
import { proof } from "./calls.js";
import { button, h, sheet, tick } from "./dom.js";
import { pressing } from "./doubts.js";
import { names, people } from "./pieces.js";
import { resultLine } from "./results.js";
import { t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */
/** @import { Question, Repair } from "./state.js" */

/** @typedef {(winners: number[]) => Promise<unknown>} Award */

/** @type {(scene: Scene, send: Award) => unknown} */
const share = (scene, send) =>
  sheet(t("tie.who"), (self) => {
    const chosen = /** @type {Set<number>} */ (new Set());
    const save = () => {
      if (chosen.size < 2) throw new Error("error.tie");
      return send([...chosen].sort()).then(self.close);
    };
    const ticks = scene.match.seated.map((player) =>
      tick(scene.match.players[player], false, (on) => (on ? chosen.add(player) : chosen.delete(player))),
    );
    return [ticks, button(t("save"), save, "primary")];
  });

/** Every result that a round can have. @type {(scene: Scene, send: Award) => Child} */
const anyResult = (scene, send) => [
  people(scene, scene.match.seated, (player) => send([player])),
  button(t("tie"), () => (scene.match.seated.length < 3 ? send(scene.match.seated) : share(scene, send)), "", {
    "data-id": "tie",
  }),
  button(t("nobody"), () => send([]), "", { "data-id": "nobody" }),
];

const MOST_CHOICES = 6;

/** @type {(scene: Scene, question: Question) => Message} */
function whoWon(scene, { round, after, choices, to_show, contested }) {
  const title = t("question.round", { number: round });
  /** @type {(winners: number[], spy?: number | null) => Promise<void>} */
  const tellOf = (winners, spy) => tell({ event: "answer", winners, spy: spy ?? undefined }, { after });
  /** Where those winners leave the Spy's heart open, that is a second question. @type {Award} */
  const send = (winners) => {
    const spies = choices.filter((choice) => `${choice.winners}` === `${winners}`).map(({ spy }) => spy);
    if (spies.length < 2) return tellOf(winners, spies[0]);
    return sheet(t("question.spy"), (self) =>
      h(
        ".answers",
        {},
        spies.map((spy) =>
          button(
            spy === null ? t("nobody") : scene.match.players[spy],
            () => tellOf(winners, spy).then(self.close),
            "primary",
          ),
        ),
      ),
    );
  };
  const likely = [...new Map(choices.map(({ winners }) => [`${winners}`, winners])).values()].slice(0, MOST_CHOICES);
  const offered = likely.map((winners) =>
    button(names(scene, winners) || t("nobody"), () => send(winners), "primary", { "data-id": `${winners}` }),
  );
  const other = () =>
    sheet(title, (self) =>
      h(
        ".answers",
        {},
        anyResult(scene, (winners) => (self.close(), send(winners))),
      ),
    );
  return {
    id: `who won ${scene.match.id} ${round}`,
    kind: "question",
    title,
    says: title,
    lines: [
      contested.length > 0 && t("question.contested"),
      to_show.length > 0 && t("question.to_show", { players: names(scene, to_show) }),
    ],
    ...proof(scene, contested),
    optional: round < scene.match.round.number,
    answers: scene.match.options.score_only
      ? anyResult(scene, send)
      : [offered, button(t("question.other"), other, "", { "data-id": "other" })],
  };
}

/** A whole round in one tap. @type {(scene: Scene) => Message} */
function award(scene) {
  const number = scene.match.round.number + Number(scene.match.round.over);
  return {
    id: `award ${number}`,
    kind: "desk",
    look: "award",
    personal: true,
    over: resultLine(scene),
    title: t("question.round", { number }),
    answers: anyResult(scene, (winners) => api("POST", "award", { winners, edits: app.state.edits })),
  };
}

/** @type {(repair: Repair) => Message} */
function repair({ id, text }) {
  /** @param {boolean} accept */
  const mend = (accept) => () => api("POST", `repairs/${id}`, { accept });
  return {
    id: `repair ${id}`,
    kind: "question",
    title: text,
    says: text,
    answers: [button(t("yes"), mend(true), "primary"), button(t("no"), mend(false))],
  };
}

/** @type {(scene: Scene) => Message} */
function atGoal(scene) {
  const { at_goal, players, goal } = scene.match;
  /** @param {number} player */
  const wins = (player) =>
    button(t("goal.end", { player: players[player] }), () => tell({ event: "adjust", player, by: 0 }), "primary", {
      "data-id": player,
    });
  const text = t("goal", { goal, players: names(scene, at_goal) });
  return { id: "at goal", kind: "question", lines: [text], says: text, answers: at_goal.map(wins), optional: true };
}

/** @type {(scene: Scene) => Messages} */
export function questions(scene) {
  const { round, repairs, options, winners, moves, at_goal } = scene.match;
  // The desk can ask nothing else until a doubt is answered.
  const doubt = round.now.doubts.find((one) => one.pressing || app.state.me.desk);
  const mayAward = !scene.match.questions.length && (!winners.length || moves.includes("next_round"));
  return [
    doubt && pressing(scene, doubt),
    repairs.map(repair),
    scene.match.questions.map((question) => whoWon(scene, question)),
    at_goal.length > 0 && !round.started && atGoal(scene),
    Boolean(options.score_only) && mayAward && award(scene),
  ];
}
