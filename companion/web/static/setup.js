// Set-up, one step a screen. After the first time it opens on the players, with everything remembered.
import { api, app, prefer, preference } from "./api.js";
import { boxChoice } from "./boxes.js";
import { cameraChoice, cameraView, mounts } from "./camera.js";
import { attempt, button, chips, fill, h, tick } from "./dom.js";
import { loadGame } from "./games.js";
import { invite } from "./invitation.js";
import { filled, nameList, same } from "./names.js";

import { takeTheVoice } from "./voice.js";
import { t } from "./words.js";

/** @import { Shelf } from "./boxes.js" */
/** @import { Game } from "./games.js" */
/** @import { Choices, Standings } from "./state.js" */

const POLICEMEN = ["nobody", "person", "phones"];

const [BOX, CAMERA, PLAYERS, SEATS] = [0, 1, 2, 3];

/** A regular may be renamed, or another box chosen, while the set-up page is open. */
export let followTheTable = () => {};

export function setupPage() {
  const page = h(".stack");
  /** @type {Choices & { deck: string }} */
  const setup = JSON.parse(JSON.stringify(app.state.setup));
  let step = !app.state.has_a_box ? BOX : setup.players.length ? PLAYERS : CAMERA;
  if (!setup.players.length) setup.options.guide ??= true;
  while (setup.players.length < 2) setup.players.push("");
  /** A head start is a person's, wherever they come to sit. @type {{ name: string, points: number }[]} */
  const headStarts = [];
  /** @param {string} name */
  const headStart = (name) =>
    headStarts.find((one) => same(one.name, name)) ?? headStarts[headStarts.push({ name, points: 0 }) - 1];
  const chosen = () => ({
    ...setup,
    players: filled(setup.players),
    scores: filled(setup.players).map((name) => headStart(name).points),
    seats: app.state.seats.length === setup.players.length ? app.state.seats : [],
  });
  /** @param {number} to */
  const go = (to) => ((step = to), draw().then(() => scrollTo(0, 0)));
  /** @param {object} changes */
  const pick = (changes) => (Object.assign(setup, changes), draw());
  /** @type {(name: string, value: unknown) => unknown} */
  const set = (name, value) => (setup.options[name] = value);
  const back = () => button(t("back"), () => go(step - 1));
  // The voice is offered to the first device that sets a match up, until that device has turned it down.
  /** @type {boolean | undefined} */
  let voiceChosen;
  const wantsVoice = () => voiceChosen ?? (app.state.speaks || !(app.state.has_voice || preference("quiet")));
  const begin = async () => {
    if (wantsVoice() !== app.state.speaks) await takeTheVoice(wantsVoice());
    await api("POST", "match", chosen());
  };
  const start = () => button(t("setup.start"), begin, "primary.grow");

  /** @type {(game: Game) => HTMLElement} */
  function hosting(game) {
    const { options } = setup;
    options.gentle ??= Boolean(game.isForChildren);
    const voice = app.state.has_voice && !app.state.speaks ? "voice.take_over" : "voice";
    /** @type {[string, ...any[]][]} */
    const policemen = POLICEMEN.map((who) => [
      who,
      t(`policeman.${who}`),
      h("small", {}, t(`policeman.${who}.${setup.game}`)),
    ]);
    return h(
      ".panel.stack",
      {},
      tick([t(voice), h("small", {}, t("voice.help"))], wantsVoice(), (on) => prefer("quiet", !(voiceChosen = on))),
      tick([t("option.gentle"), h("small", {}, t("option.gentle.help"))], Boolean(options.gentle), (on) =>
        set("gentle", on),
      ),
      tick(t("option.guide"), Boolean(options.guide), (on) => set("guide", on)),
      h(
        ".wide-chips",
        {},
        chips(t("policeman"), policemen, options.policeman ?? "nobody", (who) => set("policeman", who)),
      ),
    );
  }

  const boxStep = async () => [
    await boxChoice(() => go(app.state.setup.players.length ? PLAYERS : CAMERA)),
    button(t("invite"), invite),
  ];

  const cameraStep = async () => [
    h(".panel.stack", {}, await cameraChoice(), cameraView()),
    h(".panel.stack", {}, h("h3", {}, t("mount")), mounts()),
    h(
      ".row.onward",
      {},
      back(),
      button(t("next"), () => go(PLAYERS), "primary.grow"),
    ),
  ];

  const headStartRows = () => [
    h("legend", {}, t("setup.scores")),
    ...filled(setup.players).map((name, seat) =>
      h(
        ".row.tight",
        {},
        h("span.grow", {}, name),
        h("input", {
          type: "number",
          inputmode: "numeric",
          min: 0,
          max: 99,
          value: headStart(name).points,
          "aria-label": t("setup.score", { number: seat + 1 }),
          oninput: (/** @type {any} */ { target }) => (headStart(name).points = Number(target.value)),
        }),
      ),
    ),
  ];

  async function playerStep() {
    /** @type {[Shelf, Game, Standings]} */
    const [{ games, decks }, game, all] = await Promise.all([
      api("GET", "decks"),
      loadGame(setup.game),
      api("GET", "standings"),
    ]);
    const deck = decks.find(({ name }) => name === setup.deck);
    const ruleSets = [...new Set([...(deck?.games[setup.game] ?? []), setup.rules])];
    const note = game.setupNote(setup, ruleSets),
      level = setup.options.checks ?? "table",
      watched = app.state.camera.status !== "none";
    if (watched) delete setup.options.score_only;
    const scores = h("fieldset.stack", {}, headStartRows()),
      list = nameList(setup.players, games[setup.game].rules[setup.rules], all, draw);
    list.addEventListener("input", () => scores.replaceChildren(...headStartRows()));
    return [
      h(
        ".panel.stack",
        {},
        h(
          ".row.tight",
          {},
          h("h3.grow", {}, deck?.bundled ? t("box.printed", { game: t(`game.${setup.game}`) }) : setup.deck),
          button(t("setup.other_box"), () => go(BOX)),
        ),
        h("p.soft", {}, t("setup.players")),
        list,
      ),
      h(
        ".panel.stack",
        {},
        chips(
          t("setup.rules"),
          ruleSets.map((name) => [name, t(`rules.${name}`)]),
          setup.rules,
          (rules) => pick({ rules }),
        ),
        game.printedRules?.(setup, (name, value) => (set(name, value), draw())),
        note && h("p.soft", {}, note),
      ),
      hosting(game),
      h(
        ".panel.stack",
        {},
        !watched &&
          tick(t("option.score_only"), Boolean(setup.options.score_only), (on) => set("score_only", on || undefined)),
        h(
          "details",
          {},
          h("summary", {}, t("setup.house")),
          h(
            ".stack",
            {},
            game.options(setup, set),
            chips(
              t("option.checks"),
              game.levels.map((/** @type {string} */ one) => [
                one,
                t(`option.checks.${one}`),
                h("small", {}, t(`option.checks.${one}.help`)),
              ]),
              level,
              (one) => set("checks", one),
            ),
            scores,
          ),
        ),
      ),
      h(
        ".row.onward",
        {},
        back(),
        watched && button(t("setup.trial"), () => api("PUT", "setup", chosen()).then(() => go(SEATS))),
        start(),
      ),
    ];
  }

  function seatStep() {
    const prompt = h(".stack", { "aria-live": "polite" });
    const say = () => {
      const player = app.state.setup.players[app.state.trial ?? 0];
      fill(prompt, h("p.panel.notice", {}, player ? t("setup.lay", { player }) : t("setup.laid")));
    };
    const timer = setInterval(() => (prompt.isConnected ? say() : clearInterval(timer)), 200);
    say();
    return [prompt, cameraView(), h(".row", {}, back(), start())];
  }

  let draws = 0;
  /** @type {() => Promise<void>} */
  const draw = () =>
    attempt(async () => {
      const asked = ++draws;
      const parts = await [boxStep, cameraStep, playerStep, seatStep][step]();
      if (asked !== draws) return;
      const controls = () => /** @type {HTMLElement[]} */ ([...page.querySelectorAll("input, button")]);
      const focused = controls().findIndex((one) => one === document.activeElement);
      const unfolded = page.querySelector("details")?.open;
      page.replaceChildren(h(".stack", {}, h("h2", {}, t(`setup.step.${step}`)), parts));
      page.querySelector("details")?.toggleAttribute("open", Boolean(unfolded));
      controls()[focused]?.focus({ preventScroll: true });
    });
  let last = app.state.setup.players;
  const followRenames = () => {
    const was = last,
      now = (last = app.state.setup.players),
      changed = [...now.keys()].filter((seat) => now[seat] !== was[seat]);
    if (was.length !== now.length || changed.length !== 1 || setup.players.includes(now[changed[0]])) return;
    const [old, name] = [was[changed[0]], now[changed[0]]];
    setup.players = setup.players.map((one) => (same(one, old) ? name : one));
    headStart(old).name = name;
    draw();
  };
  let shelf = app.state.shelf_version;
  const followTheBox = () => {
    const { game, rules, deck, options } = app.state.setup;
    const isAnother = game !== setup.game || deck !== setup.deck;
    if (isAnother) Object.assign(setup, { game, rules, deck, options: { guide: setup.options.guide, ...options } });
    if (!app.state.has_a_box) step = BOX; // Its deck has been deleted.
    if (isAnother || shelf !== app.state.shelf_version) draw();
    shelf = app.state.shelf_version;
  };
  followTheTable = () => page.isConnected && (followRenames(), followTheBox());
  draw();
  return page;
}
