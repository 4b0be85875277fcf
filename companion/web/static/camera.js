// The camera's view with its seats, and choosing the camera.
import { api, app } from "./api.js";
import { learnThese } from "./boxes.js";
import { button, chips, draggable, fill, h, sheet, toast } from "./dom.js";
import { liveChoice, seesAll } from "./live-picture.js";
import { COLOURS, lookOf } from "./looks.js";
import { drawn } from "./message.js";
import { remark } from "./notes.js";
import { t } from "./words.js";

/** @import { Message } from "./message.js" */

/** @type {() => [number, string][]} */
const names = () =>
  app.state.match?.seated.map((p) => [p, app.state.match?.players[p] ?? ""]) ?? [...app.state.setup.players.entries()];

const LOSES_CARDS = ["dazzled", "slow"];
const GLARE = ["dazzled", "glare", "reflection"];

/** Why there is no picture. A spare phone has no cable to check. */
function absence() {
  const { status, name } = app.state.camera;
  return t(status === "lost" && name === "phone" ? "camera.lost.phone" : `camera.${status}`);
}

/** Once a round is under way, only what loses cards is worth the interruption. @type {(playing?: boolean) => Message[]} */
function advice(playing = false) {
  const { camera, demo } = app.state;
  if (demo || !camera.ready) return [];
  const blinded = names().filter(([player]) => camera.blinded.includes(player));
  const notes = camera.advice.filter(
    (note) => !(blinded.length && GLARE.includes(note)) && (!playing || LOSES_CARDS.includes(note)),
  );
  const teach = button(t("teach"), learnThese, "primary");
  return [
    ...blinded.map(([, player]) => remark("advice", t("advice.blinded", { player }), { optional: true })),
    ...notes.map((note) =>
      remark(
        "advice",
        t(`advice.${note}`),
        note === "untaught" ? { answers: teach, optional: true } : { passing: true },
      ),
    ),
  ];
}

/** @type {(playing: boolean) => Message[]} */
export const cameraNotes = (playing) =>
  ["lost", "awaited"].includes(app.state.camera.status)
    ? [remark("advice", absence(), { says: t(`status.${app.state.camera.status}`), optional: true })]
    : advice(playing);

/** A ring that leaves the pile in sight, and its name outside the picture.
 * @type {(player: number, name: string, view: Element, dragging: (on: boolean) => unknown) => HTMLElement[]} */
function seat(player, name, view, dragging) {
  const style = { "--own": COLOURS[lookOf(app.state.match?.looks[player], player).colour] };
  const label = h("span.seat-name", { "aria-hidden": "true", style }, name);
  /** @param {number[]} place */
  const follow = ([x, y]) => {
    label.style.left = `${100 * x}%`;
    label.style.transform = `translateX(${-100 * x}%)`;
    label.classList.toggle("above", y < 0.499);
  };
  follow(app.state.seats[player]);
  const ring = draggable(
    h("button.seat", { type: "button", "aria-label": name, style }),
    () => view,
    app.state.seats[player],
    (place) => (follow(place), dragging(true)),
    async (place) => {
      const seats = app.state.seats.map((old, other) => (other === player ? place : old));
      await api("PUT", "seats", { seats }).finally(() => dragging(false));
    },
  );
  return [ring, label];
}

// It keeps itself up to date for as long as it is on the page.
export function cameraView() {
  const picture = h("img", { alt: t("camera.view"), draggable: "false" });
  const markers = h("");
  const notes = h(".stack");
  const view = h(app.state.demo ? ".view" : ".view.seated", {}, picture, markers);
  const whole = h(".stack", {}, view, notes);
  let loaded = "";
  let seated = "";
  let dragging = false;
  const refresh = () => {
    const { camera, seats, demo } = app.state;
    const wanted = seesAll() ? String(Date.now()) : `table-${camera.pictures}`;
    view.hidden = !camera.ready;
    if (!camera.ready) loaded = "";
    if (camera.ready && picture.complete && wanted !== loaded && !document.hidden)
      picture.src = `/api/camera.jpg?${(loaded = wanted)}`;
    // A ring that is being moved with the keys must keep the focus.
    const isInHand = dragging || markers.contains(document.activeElement);
    if (!demo && !isInHand && seated !== (seated = JSON.stringify([seats, names()])))
      markers.replaceChildren(
        ...names()
          .filter(([player]) => seats[player])
          .flatMap(([player, name]) => seat(player, name, view, (on) => (dragging = on))),
      );
    const note = demo ? t("camera.demo") : !camera.ready ? absence() : t(seesAll() ? "camera.drag" : "camera.discreet");
    fill(
      notes,
      h("p.soft", {}, note),
      liveChoice(),
      advice().map((one) => drawn(one, false)),
    );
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
    fill(
      invitation,
      link && [
        h("p", {}, t("camera.scan")),
        h("img.qr", { src: link.qr, alt: t("invite.qr") }),
        h("a", { href: link.link }, t("camera.this_phone")),
        h("p.soft", {}, t("camera.warning")),
      ],
    );
  };
  /** @type {(number: number) => HTMLElement} */
  const thumbnail = (number) =>
    h("img", {
      alt: "",
      src: `/api/cameras/${number}.jpg`,
      onerror: (/** @type {any} */ { target }) => target.remove(),
    });
  /** @type {[string, ...any[]][]} */
  const choices = [
    ...webcams.map((/** @type {string} */ name, /** @type {number} */ number) => [name, thumbnail(number), name]),
    ["phone", t("camera.choose.phone")],
    ["none", t("camera.choose.none")],
  ];
  if (!choices.some(([name]) => name === current)) choices.unshift([current, current]);
  await invite(current);
  return [
    chips(t("camera.choose"), choices, current, (name) => api("PUT", "camera", { name }).then(() => invite(name))),
    invitation,
  ];
}

export const mounts = () =>
  h(
    ".mounts",
    {},
    ["lamp", "shelf", "books", "piles"].map((way) =>
      h(
        "figure",
        {},
        h("img", { alt: "", src: `/static/drawings/${way}.svg` }),
        h("figcaption.soft", {}, t(`mount.${way}`)),
      ),
    ),
  );

export async function saveMisread() {
  toast(t("misread.saved", await api("POST", "misread")));
}

export const cameraSheet = () =>
  sheet(t("camera"), async () => {
    // First, as a view that is not soon on the page stops following the camera.
    const choice = !app.state.demo && (await cameraChoice());
    return [cameraView(), choice];
  });
