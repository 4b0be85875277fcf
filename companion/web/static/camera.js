// The camera's view with its seats, and choosing the camera.
import { api, app } from "./api.js";
import { button, chips, draggable, fill, h, sheet, toast } from "./dom.js";
import { notice } from "./pieces.js";
import { t } from "./words.js";

/** @type {() => [number, string][]} */
const names = () => app.state.match?.seated.map((p) => [p, app.state.match?.players[p] ?? ""]) ?? [...app.state.setup.players.entries()];

// Once a round is under way, only what loses cards is worth the interruption. A deck is taught from the set-up page.
export function advice(playing = false) {
  const { camera, match } = app.state, blinded = names().filter(([player]) => camera.blinded.includes(player));
  const notes = camera.advice.filter((note) => (["dazzled", "glare", "reflection"].includes(note) && blinded.length ? false : !playing || ["dazzled", "slow"].includes(note)));
  return [
    blinded.map(([, player]) => h("p.panel.notice", {}, t("advice.blinded", { player }))),
    notes.map((note) => h(".panel.notice.stack", {}, h("p", {}, t(`advice.${note}`)),
      note === "untaught" && match && button(t("teach"), () => (sessionStorage.setItem("teach", "now"), api("DELETE", "match")), "primary"))),
  ];
}

export const seesAll = () => ["open", "live"].includes(app.state.camera.picture);
/** @param {boolean} on */
const askForLive = (on) => api("PUT", "camera/live", { on });

/** Every screen shows this, so that nobody is holding a card in view when the picture comes. */
export function liveWarning() {
  const { picture } = app.state.camera;
  return ["warning", "live"].includes(picture) && notice("call.live", "live", h("h2", { role: "alert" }, t(`camera.live.${picture}`)), button(t("camera.live.stop"), () => askForLive(false), "primary"));
}

export const liveChoice = () => app.state.camera.ready && app.state.camera.picture === "discreet" && button(t("camera.live.ask"), () => askForLive(true));

// It keeps itself up to date for as long as it is on the page.
export function cameraView() {
  const picture = h("img", { alt: t("camera.view"), draggable: "false" });
  const markers = h("");
  const notes = h(".stack");
  const view = h(".view", {}, picture, markers);
  const whole = h(".stack", {}, view, notes);
  let loaded = "", seated = "", dragging = false;
  /** @type {(player: number, name: string) => HTMLElement} */
  const marker = (player, name) =>
    draggable(h("button.seat", { type: "button" }, name), () => view, app.state.seats[player], () => (dragging = true), async (place) => {
      const seats = app.state.seats.map((old, seat) => (seat === player ? place : old));
      seated = JSON.stringify([seats, names()]);
      await api("PUT", "seats", { seats }).finally(() => (dragging = false));
    });
  const refresh = () => {
    const { camera, seats, demo } = app.state;
    const wanted = seesAll() ? String(Date.now()) : `table-${camera.pictures}`;
    view.hidden = !camera.ready;
    if (camera.ready && picture.complete && wanted !== loaded && !document.hidden) picture.src = `/api/camera.jpg?${(loaded = wanted)}`;
    if (!demo && !dragging && seated !== (seated = JSON.stringify([seats, names()])))
      markers.replaceChildren(...names().filter(([player]) => seats[player]).map((one) => marker(...one)));
    const note = demo ? "camera.demo" : !camera.ready ? `camera.${camera.status}` : seesAll() ? "camera.drag" : "camera.discreet";
    fill(notes, h("p.soft", {}, t(note)), liveChoice(), !demo && advice());
  };
  const timer = setInterval(() => (whole.isConnected ? refresh() : clearInterval(timer)), app.state.demo ? 90 : 250);
  refresh();
  return whole;
}

export async function cameraChoice() {
  const [webcams, current] = [await api("GET", "cameras"), app.state.camera.name];
  const invitation = h(".stack");
  /** @type {(name: string) => Promise<void>} */
  const invite = async (name) => {
    const link = name === "phone" && (await api("GET", "invitation?camera=true"));
    fill(invitation, link && [
      h("p", {}, t("camera.scan")),
      h("img.qr", { src: link.qr, alt: t("invite.qr") }),
      h("a", { href: link.link }, t("camera.this_phone")),
      h("p.soft", {}, t("camera.warning")),
    ]);
  };
  /** @type {(number: number) => HTMLElement} */
  const thumbnail = (number) => h("img", { alt: "", src: `/api/cameras/${number}.jpg`, onerror: (/** @type {any} */ { target }) => target.remove() });
  /** @type {[string, ...any[]][]} */
  const choices = [...webcams.map((/** @type {string} */ name, /** @type {number} */ number) => [name, thumbnail(number), name]), ["phone", t("camera.choose.phone")], ["none", t("camera.choose.none")]];
  if (!choices.some(([name]) => name === current)) choices.unshift([current, current]);
  await invite(current);
  return [chips(t("camera.choose"), choices, current, (name) => api("PUT", "camera", { name }).then(() => invite(name))), invitation];
}

export const mounts = () =>
  h(".mounts", {}, ["lamp", "shelf", "books", "piles"].map((way) =>
    h("figure", {}, h("img", { alt: "", src: `/static/drawings/${way}.svg` }), h("figcaption.soft", {}, t(`mount.${way}`)))));

export async function saveMisread() {
  toast(t("misread.saved", await api("POST", "misread")));
}

export const cameraSheet = () => sheet(t("camera"), async () => [cameraView(), !app.state.demo && (await cameraChoice())]);
