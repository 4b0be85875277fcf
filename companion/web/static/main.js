// Puts the page together from the table's state.
// @ts-nocheck
import { api, app, connect, preference, tell } from "./api.js";
import { board } from "./board.js";
import { advice, cameraSheet, cameraView } from "./camera.js";
import { button, fill, h, refreshSheets } from "./dom.js";
import { addEvent, editEvent } from "./editing.js";
import { holeCards } from "./hole-card.js";
import { invite, menu } from "./menu.js";
import { notices } from "./notices.js";
import { phoneCamera } from "./phone-camera.js";
import { desk } from "./policeman.js";
import { setupPage } from "./setup.js";
import { announce } from "./voice.js";
import { loadWords, t } from "./words.js";

const [top, noticeBoard, page, side, bar] = ["top", "notices", "page", "side", "bar"].map((id) => document.getElementById(id));
const games = new Map();
let showing, pressing;

async function loadGame(name) {
  if (!games.has(name)) games.set(name, await import(`./${name}/page.js`));
  return games.get(name);
}

// Its getters always give the newest state, so a button that outlives an update does not act on an old one.
const scene = {
  get match() { return app.state.match; },
  get cards() { return app.state.cards; },
  get deck() { return app.state.setup.deck; },
  get game() { return games.get(app.state.match.game); },
};

// Pages that hold what the user is typing are built once.
function once(name, build) {
  if (showing !== name) page.replaceChildren(build());
  showing = name;
}

function joinForm() {
  const code = h("input.code", { inputmode: "numeric", autocomplete: "off", maxlength: 12 });
  const onsubmit = (event) => (event.preventDefault(), api("POST", "join", { code: code.value }).then(connect));
  return h("form.panel.stack", { onsubmit }, h("p", {}, t("join.help")), h("label.stack", {}, t("join.code"), code), h("button.primary", {}, t("join")));
}

function heading() {
  const match = app.state?.match;
  const status = !app.online ? "offline" : match?.paused ? "paused" : app.state?.camera.status;
  return [
    h(".grow", {}, h("h1", {}, match ? t(`game.${match.game}`) : "tablecop"), match?.round && h("p", {}, t("round", { number: match.round.number }))),
    app.state && app.admitted && [
      button([h(`span.light.${status}`), t(`status.${status}`)], cameraSheet, "status"),
      button("☰", () => menu(app.state.match && scene, loadGame), "", { "aria-label": t("menu") }),
    ],
  ];
}

function actions() {
  const { moves, can_undo } = scene.match;
  return [
    button(`↶ ${t("undo")}`, () => api("POST", "undo", { version: scene.match.version }), "", { disabled: !can_undo }),
    button(`+ ${t("add")}`, () => addEvent(scene), "primary"),
    button(t("round_over"), () => tell({ event: "end" }), "", { disabled: !moves.includes("end") }),
  ];
}

app.render = () => {
  const match = app.admitted && location.pathname !== "/camera" && app.state?.match;
  if (match && !games.has(match.game)) return void loadGame(match.game).then(app.render);
  document.documentElement.classList.toggle("tv", preference("tv"));
  document.body.classList.toggle("board", Boolean(match));
  fill(top, heading());
  fill(bar, match && actions());
  fill(noticeBoard,
    app.state?.problem && h("p.panel.notice.call", {}, app.state.problem),
    match && app.state.camera.status === "lost" && h("p.panel.notice", {}, t("camera.lost")),
    match && [holeCards(scene), desk(scene), notices(scene), !app.state.demo && !match.round?.started && advice()]);
  const beside = match && app.state.camera.ready && (app.state.demo || preference("tv"));
  if (!beside) side.replaceChildren();
  else if (!side.children.length) side.append(cameraView());
  if (!app.admitted) once("join", joinForm);
  else if (location.pathname === "/camera") once("camera", phoneCamera);
  else if (!match) app.state && once("setup", () => setupPage(loadGame));
  else {
    if (showing !== (showing = "board")) page.replaceChildren();
    fill(page, board(scene, (entry) => editEvent(scene, entry)));
    announce(scene);
    refreshSheets();
    const urgent = noticeBoard.querySelector(".call:not(.past), .doubt, .question");
    if (urgent && urgent.textContent !== pressing) urgent.scrollIntoView({ block: "center" });
    pressing = urgent?.textContent;
  }
};

if (location.hash === "#hole-cards") localStorage.setItem("hole-cards", "on");
const wantsInvitation = location.hash === "#invite";
history.replaceState(null, "", location.pathname); // The key has become a cookie, and need not stay in the address bar.
loadWords().then(() => {
  app.render();
  connect();
  if (wantsInvitation) invite();
});
