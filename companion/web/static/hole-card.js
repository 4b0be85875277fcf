// The hole-card camera's part of the page. The phone lies face up, so it shows a card only under its owner's finger.
import { api, app, prefer, preference, PREFERENCES } from "./api.js";
import { button, h, live, sheet } from "./dom.js";
import { claimSeat } from "./hand.js";
import { mayLock } from "./lens.js";
import { remark } from "./notes.js";
import { watchPasses } from "./passes.js";
import { cardGrid, cardPicture } from "./pieces.js";
import { cardName, t } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Scene } from "./games.js" */
/** @import { Message, Messages } from "./message.js" */
/** @import { OwnersQuestion } from "./state.js" */

const SHOWN_FOR_MS = 1500;
/** @type {(() => void) | undefined} */
let stop;
let outcome = "",
  peeking = false,
  timer = 0;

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
async function useHoleCards() {
  if (!isSecureContext) {
    const { link } = await api("GET", "invitation?secure=true");
    return location.assign(`${link}#prefer,hole-cards,${PREFERENCES.filter((name) => preference(name))}`);
  }
  prefer("hole-cards", true);
  stop ??= await watchPasses(hear);
  app.render();
}

/** It needs a seat first. @param {Scene} scene */
export function offerHoleCards(scene) {
  const explain = () =>
    sheet(t("hole"), (self) => [
      h("p", {}, t("hole.help")),
      !isSecureContext && h("p.soft", {}, t("camera.warning")),
      button(t("hole.use"), () => (self.close(), useHoleCards()), "primary"),
    ]);
  const isSeated = () => /^\d/.test(app.state.me.role ?? "");
  return isSeated() ? explain() : claimSeat(scene, () => isSeated() && explain());
}

export const usesHoleCards = () => preference("hole-cards") && app.state.me.owes !== undefined;

/** @type {(scene: Scene, send: (card: string) => Promise<unknown>) => unknown} */
const pick = (scene, send) =>
  sheet(t("hole.which"), (self) => [
    h("p.soft", {}, t("hole.private")),
    cardGrid(
      scene,
      scene.game.inPlay(scene),
      () => false,
      (card) => send(card).then(self.close),
    ),
  ]);

/** @type {(scene: Scene, was: string, entry?: string) => unknown} */
const fix = (scene, was, entry) =>
  pick(scene, (card) => api("PUT", "hand/card", { player: Number(app.state.me.role), was, card, entry }));

/** It follows the question, which a tap on another phone can change or settle. @param {Scene} scene */
const checkReadings = (scene) =>
  sheet(t("hole.look"), (self) =>
    live(self, () => {
      if (!app.state.me.asked) return self.close() ?? null;
      const { about, readings } = app.state.me.asked;
      return [
        h("p", {}, t("hole.readings")),
        h(
          ".cards",
          {},
          readings.map(({ id, card }) =>
            button(
              [cardPicture(scene, card, ""), cardName(card)],
              () => (self.close(), fix(scene, card, id)),
              "plain",
              {
                "data-id": id,
              },
            ),
          ),
        ),
        button(t("hole.right"), () => api("POST", "hand/agree", { about }).then(self.close), "primary"),
      ];
    }),
  );

/** It stays when the camera is switched off. @type {(scene: Scene, asked: OwnersQuestion) => Message} */
function question(scene, { about }) {
  return {
    id: `owner ${about}`,
    kind: "alarm",
    look: "owner",
    personal: true,
    title: t("hole.asked"),
    lines: [t("hole.private")],
    answers: button(t("hole.look"), () => checkReadings(scene), "primary"),
  };
}

const lastPassed = () => app.state.me.hands[app.state.me.role ?? ""];
/** @param {Scene} scene */
const isOn = (scene) => scene.game.holeCards && usesHoleCards() && !preference("tv");

/** @type {(scene: Scene) => Messages} */
export function holeCardMessages(scene) {
  const { asked } = app.state.me;
  const last = peeking && isOn(scene) && lastPassed();
  return [
    last && {
      id: "peek",
      kind: "own",
      look: "peek",
      personal: true,
      picture: last.cards.map((card) => cardPicture(scene, card)),
      title: last.warning,
    },
    asked && question(scene, asked),
    isOn(scene) && stop && mayLock && remark("advice", t("phone.locks"), { personal: true, passing: true }),
  ];
}

/** @type {(scene: Scene) => Child} */
export function holeCardTool(scene) {
  if (!isOn(scene)) return null;
  const last = lastPassed();
  const state = outcome || app.state.me.owes || "ready";
  // Not at once: a blur also comes while the page is being drawn without this button.
  /** @param {boolean} on */
  const peek = (on) => () => ((peeking = on), setTimeout(app.render));
  const hold = {
    onpointerdown: peek(true),
    onpointerup: peek(false),
    onpointerleave: peek(false),
    onpointercancel: peek(false),
    onkeydown: peek(true),
    onkeyup: peek(false),
    onblur: peek(false),
    oncontextmenu: (/** @type {Event} */ event) => event.preventDefault(),
  };
  const others = () =>
    sheet(t("hole"), (self) => [
      button(
        t("hole.tap"),
        () => (self.close(), pick(scene, (card) => api("POST", "hand/card", { card }).then(() => hear("read")))),
      ),
      button(t("hole.fix"), () => (self.close(), fix(scene, lastPassed().cards[0])), "", { disabled: !last }),
      button(t("hole.stop"), () => (self.close(), stop?.(), prefer("hole-cards", false))),
    ]);
  const isTrouble = state.includes(".");
  return h(
    `section.hole.${isTrouble ? "again" : state}`,
    { "data-id": "hole", "aria-label": t("hole") },
    h(
      "h2",
      { role: "status", "data-fit": "0.6 1" },
      h("span", {}, t(isTrouble ? state : state === "new" && !last ? "hole.all" : `hole.${state}`)),
    ),
    stop
      ? button(t("hole.peek"), () => {}, "hold", { disabled: !last, ...hold, "data-id": "peek" })
      : button(t("phone.start"), useHoleCards, "primary", { "data-id": "start" }),
    button("⋯", others, "", { "aria-label": t("hole.more"), "data-id": "more" }),
  );
}
