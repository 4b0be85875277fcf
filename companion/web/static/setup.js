// Set-up, in three steps the first time. Afterwards it opens on the last, with everything remembered.
// @ts-nocheck
import { api, app } from "./api.js";
import { cameraChoice, cameraView, mounts } from "./camera.js";
import { attempt, button, chips, fill, h } from "./dom.js";
import { invite } from "./menu.js";
import { token } from "./pieces.js";
import { teach } from "./teach.js";
import { t } from "./words.js";

export function nameList(names, most, changed = () => {}) {
  const box = h(".stack");
  const row = (name, seat) =>
    h(".row.tight", {}, token(seat),
      h("input.grow", { value: name, maxlength: 40, "aria-label": t("setup.player", { number: seat + 1 }), oninput: ({ target }) => (names[seat] = target.value) }),
      seat > 0 && button("↑", () => edit(seat - 1, 2, names[seat], names[seat - 1]), "", { "aria-label": t("setup.earlier", { number: seat + 1 }) }),
      names.length > 2 && button("✗", () => edit(seat, 1), "", { "aria-label": t("setup.remove", { number: seat + 1 }) }));
  const draw = () =>
    box.replaceChildren(...names.map(row), button(t("setup.add"), () => edit(names.length, 0, ""), "", { disabled: names.length >= most }));
  const edit = (...change) => (names.splice(...change), draw(), changed());
  draw();
  return box;
}

export const filled = (names) => names.map((name, seat) => name.trim() || t("setup.player", { number: seat + 1 }));

export function setupPage(loadGame) {
  const page = h(".stack");
  const setup = JSON.parse(JSON.stringify(app.state.setup));
  let step = setup.players.length ? 1 : 0;
  while (setup.players.length < 2) setup.players.push("");
  const chosen = () => ({ ...setup, players: filled(setup.players), scores: setup.players.map((_, seat) => setup.scores[seat] ?? 0), seats: app.state.seats.length === setup.players.length ? app.state.seats : [] });
  const go = (to) => ((step = to), draw().then(() => scrollTo(0, 0)));
  const start = () => api("POST", "match", chosen());

  const headStarts = () =>
    h("fieldset.stack", {}, h("legend", {}, t("setup.scores")), setup.players.map((_, seat) =>
      h(".row.tight", {}, token(seat), h("input", { type: "number", min: 0, max: 99, value: setup.scores[seat] ?? 0,
        "aria-label": t("setup.score", { number: seat + 1 }), oninput: ({ target }) => (setup.scores[seat] = Number(target.value)) }))));

  async function gameStep() {
    const [{ games, decks }, game] = await Promise.all([api("GET", "decks"), loadGame(setup.game)]);
    const own = Object.keys(decks).filter((name) => decks[name][setup.game]);
    if (!own.includes(setup.deck)) setup.deck = games[setup.game].deck;
    const ruleSets = decks[setup.deck][setup.game];
    if (!ruleSets.includes(setup.rules)) setup.rules = ruleSets[0];
    const pick = (changes) => (Object.assign(setup, changes), draw());
    const set = (name, value) => (setup.options[name] = value);
    const note = game.setupNote(setup, ruleSets);
    if (sessionStorage.getItem("teach")) sessionStorage.removeItem("teach"), teach(setup.game, game, (deck) => pick({ deck }));
    const trial = () => api("PUT", "setup", chosen()).then(() => go(2));
    return [
      h(".panel.stack", {},
        chips(t("setup.game"), Object.keys(games).map((name) => [name, t(`game.${name}`)]), setup.game, (name) => pick({ game: name, options: {} })),
        chips(t("setup.deck"), own.map((name) => [name, name === games[setup.game].deck ? t("setup.bundled") : name]), setup.deck, (deck) => pick({ deck })),
        button(t("teach"), () => teach(setup.game, game, (deck) => pick({ deck }))),
        chips(t("setup.rules"), ruleSets.map((name) => [name, t(`rules.${name}`)]), setup.rules, (rules) => pick({ rules })),
        note && h("p.soft", {}, note)),
      h(".panel.stack", {}, h("h3", {}, t("setup.players")), nameList(setup.players, games[setup.game].rules[setup.rules], draw)),
      h(".panel.stack", {},
        chips(t("option.checks"), game.levels.map((level) => [level, t(`option.checks.${level}`)]), setup.options.checks ?? "table", (level) => (set("checks", level), draw())),
        h("p.soft", {}, t(`option.checks.${setup.options.checks ?? "table"}.help`)),
        h("details", {}, h("summary", {}, t("setup.house")), h(".stack", {}, game.options(setup, set), headStarts()))),
      h(".row", {}, button(t("camera"), () => go(0)), app.state.camera.status !== "none" && button(t("setup.trial"), trial), button(t("setup.start"), start, "primary.grow")),
    ];
  }

  function seatStep() {
    const prompt = h(".stack", { "aria-live": "polite" });
    const say = () => {
      const player = app.state.setup.players[app.state.trial];
      fill(prompt, h("p.panel.notice", {}, player ? t("setup.lay", { player }) : t("setup.laid")));
    };
    const timer = setInterval(() => (prompt.isConnected ? say() : clearInterval(timer)), 200);
    say();
    return [prompt, cameraView(), h(".row", {}, button(t("back"), () => go(1)), button(t("setup.start"), start, "primary.grow"))];
  }

  const cameraStep = async () => [
    h(".panel.stack", {}, await cameraChoice(), cameraView()),
    h(".panel.stack", {}, h("h3", {}, t("mount")), mounts()),
    h(".row", {}, button(t("invite"), invite), button(t("next"), () => go(1), "primary.grow")),
  ];

  const draw = () =>
    attempt(async () => {
      const parts = await [cameraStep, gameStep, seatStep][step]();
      const focused = [...page.querySelectorAll("input, button")].indexOf(document.activeElement);
      page.replaceChildren(h("h2", {}, t(`setup.step.${step}`)), ...parts);
      page.querySelectorAll("input, button")[focused]?.focus({ preventScroll: true });
    });
  draw();
  return page;
}
