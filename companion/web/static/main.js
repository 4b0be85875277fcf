// Puts the page together from the table's state.
import { api, app, connect, preference, tell } from "./api.js";
import { board } from "./board.js";
import { advice, cameraSheet, cameraView, liveWarning } from "./camera.js";
import { attempt, button, fill, h, refreshSheets, warnInSheets } from "./dom.js";
import { addEvent, editEvent } from "./editing.js";
import { games, loadGame } from "./games.js";
import { holeCards } from "./hole-card.js";
import { invitation, invite, menu } from "./menu.js";
import { notices } from "./notices.js";
import { phoneCamera } from "./phone-camera.js";
import { desk } from "./policeman.js";
import { lostRole } from "./role.js";
import { followRenames, setupPage } from "./setup.js";
import { tables } from "./standings.js";
import { announce } from "./voice.js";
import { loadWords, t } from "./words.js";

const [top, noticeBoard, page, side, bar, trouble] = ["top", "notices", "page", "side", "bar", "trouble"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const TRY_AGAIN_MS = 3000, ROWS_ON_A_TV = 8;
let showing = "", pressing = "";

// Its getters always give the newest state, so a button that outlives an update does not act on an old one.
/** @type {import("./types.js").Scene} */
const scene = {
  get match() { return /** @type {import("./types.js").Match} */ (app.state.match); },
  get cards() { return app.state.cards; },
  get deck() { return app.state.setup.deck; },
  get game() { return games.get(this.match.game); },
};

/** Pages that hold what the user is typing are built once. @type {(name: string, build: () => Node) => void} */
function once(name, build) {
  if (showing !== name) page.replaceChildren(build());
  showing = name;
}

function joinForm() {
  const code = h("input.code", { inputmode: "numeric", autocomplete: "off", maxlength: 12 });
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), api("POST", "join", { code: code.value }).then(connect));
  return h("form.panel.stack", { onsubmit }, h("p", {}, t("join.help")), h("label.stack", {}, t("join.code"), code), h("button.primary", {}, t("join")));
}

/** The big screen between matches. */
function lobby() {
  const box = h(".lobby");
  attempt(async () => fill(box, h(".stack", {}, tables(await api("GET", "standings"), undefined, ROWS_ON_A_TV)), h(".panel.stack.middle", {}, await invitation())));
  return box;
}

function heading() {
  const match = app.state?.match, status = !app.online ? "offline" : match?.paused ? "paused" : app.state?.camera.status;
  return [
    h(".grow", {}, h("h1", {}, match ? t(`game.${match.game}`) : "tablecop"), match?.round && h("p", {}, t(match.round.now.in_doubt ? "round.in_doubt" : "round", { number: match.round.number + Number(Boolean(match.options?.score_only) && match.round.over && !match.winners.length) }))),
    app.state && app.admitted && [
      button([h(`span.light.${status}`), h("span", {}, t(`status.${status}`))], cameraSheet, `status.${status}`),
      button("☰", () => menu(app.state.match && scene), "", { "aria-label": t("menu") }),
    ],
  ];
}

function actions() {
  const { moves, can_undo, options } = scene.match;
  return [
    button(`↶ ${t("undo")}`, () => api("POST", "undo", { version: scene.match.version }), "", { disabled: !can_undo }),
    !options?.score_only && [button(`+ ${t("add")}`, () => addEvent(scene), "primary"), button(t("round_over"), () => tell({ event: "end" }), "", { disabled: !moves.includes("end") })],
  ];
}

function play() {
  if (showing !== (showing = "board")) page.replaceChildren();
  fill(page, board(scene, (entry) => editEvent(scene, entry)));
  announce(scene);
  const urgent = noticeBoard.querySelector(".call:not(.past), .doubt, .question");
  if (urgent && urgent.textContent !== pressing) urgent.scrollIntoView({ block: "center" });
  pressing = urgent?.textContent ?? "";
}

app.render = () => {
  const match = app.admitted && location.pathname !== "/camera" && app.state?.match, tv = preference("tv");
  if (match && !games.has(match.game)) return void attempt(() => loadGame(match.game).then(app.render, () => setTimeout(() => location.reload(), TRY_AGAIN_MS)));
  document.documentElement.classList.toggle("tv", tv);
  document.body.classList.toggle("board", Boolean(match));
  document.body.dataset.game = match ? match.game : "";
  fill(top, heading());
  fill(bar, match && actions());
  fill(noticeBoard,
    app.state && app.admitted && liveWarning(),
    app.state?.problem && h("p.panel.notice.call", {}, app.state.problem),
    match && app.state.camera.status === "lost" && h("p.panel.notice", {}, t("camera.lost")),
    match && [lostRole(scene), holeCards(scene), desk(scene), notices(scene), !app.state.demo && advice(Boolean(match.round?.started))]);
  const beside = match && app.state.camera.ready && (app.state.demo || tv);
  document.body.classList.toggle("beside", Boolean(beside));
  if (!beside) side.replaceChildren();
  else if (!side.children.length) side.append(cameraView());
  if (!app.admitted) once("join", joinForm);
  else if (location.pathname === "/camera") once("camera", phoneCamera);
  else if (match) play();
  else if (app.state) once(tv ? `lobby ${app.state.history}` : "setup", tv ? lobby : setupPage);
  if (app.state) followRenames();
  warnInSheets(() => app.state && liveWarning());
  refreshSheets();
};

if (location.hash === "#hole-cards") localStorage.setItem("hole-cards", "on");
const wantsInvitation = location.hash === "#invite";
history.replaceState(null, "", location.pathname); // The key has become a cookie, and need not stay in the address bar.

function begin() {
  trouble.hidden = true;
  app.render();
  connect();
  if (wantsInvitation) invite();
}
/** @type {() => unknown} */
const load = () => loadWords().then(begin, () => ((trouble.hidden = false), setTimeout(load, TRY_AGAIN_MS)));
load();
