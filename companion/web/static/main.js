// Puts the page together from the table's state.
import { api, app, preference, PREFERENCES } from "./api.js";
import { cameraSheet, cameraView } from "./camera.js";
import { attempt, button, fill, h, holdTaps, refreshSheets, warnInSheets } from "./dom.js";
import { fitAll } from "./fit.js";
import { games, loadGame } from "./games.js";
import { invite } from "./invitation.js";
import { liveWarning } from "./live-picture.js";
import { lobby, wideStandings } from "./lobby.js";
import { menu } from "./menu.js";
import { drawn, inOrder, more } from "./message.js";
import { problem } from "./notes.js";
import { phoneCamera } from "./phone-camera.js";
import { isOnlyLed } from "./results.js";
import { messages, screen } from "./screen.js";
import { script } from "./script.js";
import { followTheTable, setupPage } from "./setup.js";
import { connect } from "./stream.js";
import { announce } from "./voice.js";
import { loadWords, t, useNaming } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Game, Scene } from "./games.js" */
/** @import { Message } from "./message.js" */

const [top, page, side, tool, place, bar, trouble] = ["top", "page", "side", "tool", "message", "bar", "trouble"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);
const TRY_AGAIN_MS = 3000;
const ON_SHOW_EVERY_MS = 20_000;
/** @type {Message[]} */
let waiting = [];

// Its getters always give the newest state, so a button that outlives an update does not act on an old one.
/** @type {Scene} */
const scene = {
  get match() {
    return /** @type {Scene["match"]} */ (app.state.match);
  },
  get cards() {
    return app.state.cards;
  },
  get deck() {
    return app.state.setup.deck ?? "";
  },
  get game() {
    return /** @type {Game} */ (games.get(this.match.game));
  },
};

/** What looks after itself, or holds what the user is typing, is built once for each name.
 * @type {(box: HTMLElement, name: string, build?: () => Node) => void} */
function once(box, name, build) {
  if (box.dataset.showing !== name) box.replaceChildren(...(build ? [build()] : []));
  box.dataset.showing = name;
}

function joinForm() {
  const code = h("input.code", { inputmode: "numeric", autocomplete: "off", maxlength: 12 });
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    api("POST", "join", { code: code.value }).then(connect)
  );
  return h(
    "form.panel.stack",
    { onsubmit },
    h("p", {}, t("join.help")),
    h("label.stack", {}, t("join.code"), code),
    h("button.primary", {}, t("join")),
  );
}

function subtitle() {
  const { round, options, winners, policeman, goal } = scene.match;
  const number =
    round.number + Number(Boolean(options.score_only) && round.over && (!winners.length || isOnlyLed(scene)));
  const named = policeman
    ? t(policeman.name ? "desk.named" : "desk.nameless", { name: policeman.name })
    : goal && t("to_win", { goal });
  return [t(round.now.in_doubt ? "round.in_doubt" : "round", { number }), named && ` · ${named}`];
}

/** @type {(playing: boolean) => Child} */
function heading(playing) {
  const status = !app.online ? "offline" : playing && scene.match.paused ? "paused" : app.state?.camera.status;
  return [
    h(
      ".grow",
      {},
      h("h1", {}, playing ? t(`game.${scene.match.game}`) : "tablecop"),
      playing && h("p", {}, subtitle()),
    ),
    app.state &&
      app.admitted && [
        playing && more(() => waiting),
        button([h(`span.light.${status}`), h("span", {}, t(`status.${status}`))], cameraSheet, `status.${status}`, {
          "data-id": "status",
        }),
        button("☰", () => menu(playing ? scene : null), "", { "aria-label": t("menu"), "data-id": "menu" }),
      ],
  ];
}

function showTheMatch() {
  const before = waiting[0];
  const [message] = (waiting = messages(scene));
  const parts = screen(scene, message);
  // A finger that is on its way was meant for the last message.
  if (message.id !== before?.id && message.kind !== "own") holdTaps(place);
  document.body.dataset.layout = parts.layout;
  once(page, "board");
  fill(page, parts.players);
  fill(tool, parts.tool);
  fill(place, drawn(message));
  fill(bar, parts.bar);
  const { demo, camera, history } = app.state;
  if (preference("tv") && scene.match.winners.length)
    once(side, `standings ${history} ${scene.match.scores}`, () => wideStandings(scene.match.game));
  else if (demo && camera.ready && !preference("tv")) once(side, "camera", cameraView);
  else once(side, "");
  announce(script(scene, waiting));
}

function showAnotherPage() {
  waiting = [];
  delete document.body.dataset.layout;
  once(side, "");
  fill(tool);
  fill(bar);
  fill(place, app.state && app.admitted && inOrder([liveWarning(), problem()]).map((one) => drawn(one, false)));
  if (!app.admitted) once(page, "join", joinForm);
  else if (location.pathname === "/camera") once(page, "camera", phoneCamera);
  else if (app.state && preference("tv")) once(page, `lobby ${app.state.history}`, lobby);
  else if (app.state) once(page, "setup", setupPage);
  if (app.state) announce([]);
}

app.render = () => {
  const match = app.admitted && location.pathname !== "/camera" && app.state?.match;
  if (match && !games.has(match.game))
    return void attempt(() =>
      loadGame(match.game).then(app.render, () => setTimeout(() => location.reload(), TRY_AGAIN_MS)),
    );
  useNaming(app.state?.naming ?? "");
  document.documentElement.classList.toggle("tv", preference("tv"));
  document.body.dataset.game = match ? match.game : "";
  if (match) showTheMatch();
  else showAnotherPage();
  document.body.dataset.beside = side.dataset.showing?.split(" ")[0];
  fill(top, heading(Boolean(match)));
  if (app.state) followTheTable();
  warnInSheets(() => {
    const warning = app.state && liveWarning();
    return warning && drawn(warning);
  });
  refreshSheets();
  fitAll();
};

// A page that has moved to the secure address brings its preferences along.
const [asked, ...preferred] = location.hash.slice(1).split(",");
for (const name of asked === "prefer" ? preferred : [])
  if (PREFERENCES.includes(name)) localStorage.setItem(name, "on");
history.replaceState(null, "", location.pathname); // The key has become a cookie, and need not stay in the address bar.

// The computer keeps its display on for as long as it drives the big screen.
setInterval(() => preference("tv") && !document.hidden && api("GET", "big-screen").catch(() => {}), ON_SHOW_EVERY_MS);

function begin() {
  trouble.hidden = true;
  app.render();
  connect();
  if (asked === "invite") invite();
}
/** @type {() => unknown} */
const load = () => loadWords().then(begin, () => ((trouble.hidden = false), setTimeout(load, TRY_AGAIN_MS)));
load();
