// Building and updating elements. Text only ever goes in as text nodes, so no name can become markup.
import { app } from "./api.js";
import { fitAll } from "./fit.js";
import { sentence, t } from "./words.js";

/** @typedef {Node | string | number | false | null | undefined | any[]} Child */
/** @typedef {(event: any) => unknown} Handler */

/** @type {WeakMap<Node, Record<string, Handler>>} */
const handlers = new WeakMap();
const busy = new WeakSet();
/** @type {WeakMap<Element, number>} */
const holds = new WeakMap();
const DOUBLE_TAP_MS = 400;

/** For a moment, no tap lands on it. iPhones do not tell a page that a tap is the second of two. @param {Element} node */
export function holdTaps(node) {
  node.classList.add("settling");
  clearTimeout(holds.get(node));
  holds.set(
    node,
    setTimeout(() => node.classList.remove("settling"), DOUBLE_TAP_MS),
  );
}

/** @param {Event} event */
async function dispatch(event) {
  const node = /** @type {Element} */ (event.currentTarget),
    once = event.type === "click" && !node.matches(".repeats");
  if (once && busy.has(node)) return;
  if (once) busy.add(node);
  const sent = app.changesSent;
  const handled = attempt(() => handlers.get(node)?.[event.type]?.(event));
  // The second half of a double tap would repeat a change, or land on whatever has taken the button's place.
  if (once && app.changesSent > sent) {
    holdTaps(document.body);
    document.getElementById("toast")?.replaceChildren();
  }
  await handled;
  if (once) busy.delete(node);
}

/** @type {(node: Node, own: Record<string, Handler>) => void} */
function listen(node, own) {
  handlers.set(node, own);
  for (const type of Object.keys(own)) node.addEventListener(type, dispatch);
}

/** @type {(children: Child[]) => Node[]} */
const nodes = (children) =>
  children.flatMap((child) =>
    Array.isArray(child)
      ? nodes(child)
      : child instanceof Node
        ? [child]
        : child || child === 0
          ? [new Text(String(child))]
          : [],
  );

/** @type {(selector: string, properties?: Record<string, any>, ...children: Child[]) => any} */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const drawn = ["svg", "polygon"].includes(tag);
  const node = drawn
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag || "div");
  /** @type {Record<string, Handler>} */
  const own = {};
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) own[name.slice(2)] = value;
    else if (name === "style")
      Object.entries(value).forEach(([rule, setting]) => node.style.setProperty(rule, setting));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  listen(node, own);
  node.append(...nodes(children));
  return node;
}

/** @type {(label: Child, onclick: Handler, kind?: string, more?: object) => HTMLButtonElement} */
export const button = (label, onclick, kind = "", more = {}) =>
  h(`button.${kind}`, { type: "button", onclick, ...more }, label);

/** @type {(old: Node, fresh: Node) => void} */
function patch(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value ?? "";
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) old.checked = fresh.checked;
  listen(old, handlers.get(fresh) ?? {});
  fill(old, [...fresh.childNodes]);
}

/** An element with the class `own` looks after itself, and one with another `data-id` is another thing. @param {Node} node */
const identity = (node) =>
  node instanceof Element ? (node.matches(".own") ? node : `${node.tagName} ${node.getAttribute("data-id")}`) : "text";

/**
 * What is there already is brought up to date in place, so that an update swallows no tap and moves no focus.
 * @type {(parent: Element, ...children: Child[]) => void}
 */
export function fill(parent, ...children) {
  const fresh = nodes(children),
    left = [...parent.childNodes];
  const kept = fresh.map((child) => {
    const at = left.findIndex((old) => old === child || identity(old) === identity(child));
    const [old] = at < 0 ? [child] : left.splice(at, 1);
    if (old !== child) patch(old, child);
    return old;
  });
  left.forEach((old) => old.remove());
  kept.forEach(
    (child, index) =>
      parent.childNodes[index] === child || parent.insertBefore(child, parent.childNodes[index] ?? null),
  );
}

const openSheets = () => [...document.querySelectorAll("dialog[open]")];
let toastTimer = 0;
/** @param {string} text */
export function toast(text) {
  const node = document.getElementById("toast") ?? h("", { id: "toast", role: "alert" });
  (openSheets().pop() ?? document.body).append(node);
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), 6000);
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (/** @type {any} */ error) {
    toast(sentence(t(error.message, error.values)));
  }
}

/** @typedef {{ close: () => void, show: (...children: Child[]) => void, follow: (draw: () => unknown) => void }} Sheet */
/** @type {Map<Element, () => unknown>} */
const following = new Map();
/** Open sheets that show the match are drawn again. */
export const refreshSheets = () => following.forEach((draw) => attempt(draw));

let warning = /** @type {() => Child} */ (() => null);
/** A sheet covers the page, so it repeats what nobody may miss. @param {() => Child} draw */
export function warnInSheets(draw) {
  warning = draw;
  document.querySelectorAll("dialog .warnings").forEach((box) => fill(box, draw()));
}

/** The scores move up, to stay in sight above a sheet. @param {boolean} isCovered */
function makeRoom(isCovered) {
  document.body.classList.toggle("covered", isCovered);
  document.querySelector("main")?.toggleAttribute("inert", isCovered);
  fitAll();
}

/** @param {Element} dialog */
function dismiss(dialog) {
  following.delete(dialog);
  // First, so that closing can give the focus back.
  makeRoom(openSheets().some((other) => other !== dialog));
  /** @type {HTMLDialogElement} */ (dialog).close?.();
  dialog.remove();
}

// While a sheet is open the page has one more step in its history, so that Back closes the sheet.
const holdBack = () => history.state?.sheet || history.pushState({ sheet: true }, "");
addEventListener("popstate", () => {
  const top = openSheets().pop();
  if (top) dismiss(top);
  if (openSheets().length) holdBack();
});

/** @type {(title: string, build: (sheet: Sheet) => Child | void | Promise<Child | void>) => Promise<void>} */
export function sheet(title, build) {
  const body = h(".stack");
  const dialog = h("dialog", { "aria-label": title, onclose: () => dismiss(dialog) });
  /** @type {Sheet} */
  const self = {
    close: () => dismiss(dialog),
    show: (...children) => body.replaceChildren(...nodes(children)),
    follow: (draw) => following.set(dialog, draw),
  };
  dialog.append(
    h(
      ".stack",
      {},
      h(".row.tight.head", {}, h("h2.grow", {}, title), button(t("close"), self.close)),
      h(".warnings", {}, warning()),
      body,
    ),
  );
  document.body.append(dialog);
  if (dialog.showModal) dialog.showModal();
  else dialog.setAttribute("open", ""); // Safari before 15.4.
  holdBack();
  holdTaps(dialog);
  makeRoom(true);
  return attempt(async () => {
    const built = await build(self);
    if (built) self.show(built);
  });
}

/** A part of a sheet that follows the match. @type {(self: Sheet, draw: () => Child | Promise<Child>) => HTMLElement} */
export function live(self, draw) {
  const box = h(".stack.own");
  const again = async () => fill(box, await draw());
  self.follow(again);
  attempt(again);
  return box;
}

/** @type {<T>(legend: string, choices: [T, ...Child[]][], chosen: T, choose: (value: T) => unknown) => HTMLElement} */
export function chips(legend, choices, chosen, choose) {
  const name = `${openSheets().length} ${legend}`;
  return h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h(
      ".row",
      {},
      choices.map(([value, ...label]) =>
        h(
          "label.chip",
          {},
          h("input", { type: "radio", name, checked: value === chosen, onchange: () => choose(value) }),
          h("span", {}, label),
        ),
      ),
    ),
  );
}

/** @type {(label: Child, checked: boolean, change: (on: boolean) => unknown) => HTMLElement} */
export const tick = (label, checked, change) =>
  h(
    "label.row.tight.tick",
    {},
    h("input", { type: "checkbox", checked, onchange: (/** @type {any} */ event) => change(event.target.checked) }),
    h("span", {}, label),
  );

/** @type {(label: string, more: object, take: (file: File) => unknown) => HTMLElement} */
export function filePicker(label, more, take) {
  const onchange = async (/** @type {any} */ { target }) => {
    const files = [...target.files];
    target.value = "";
    for (const file of files) await take(file);
  };
  return h("label.button", {}, label, h("input.unseen-text", { type: "file", onchange, ...more }));
}

/**
 * A marker that is dragged over `area`, or moved with the arrow keys. Places are fractions of the area.
 * @typedef {(place: number[]) => unknown} Mover
 * @type {(node: HTMLElement, area: () => Element, place: number[], moved: Mover, dropped: Mover) => HTMLElement}
 */
export function draggable(node, area, place, moved, dropped) {
  /** @param {number[]} to */
  const put = (to) => {
    place = to.map((share) => Math.min(1, Math.max(0, share)));
    node.style.left = `${place[0] * 100}%`;
    node.style.top = `${place[1] * 100}%`;
  };
  node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
  node.onpointermove = (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    const box = area().getBoundingClientRect();
    put([(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]);
    moved(place);
  };
  node.onpointerup = () => attempt(() => dropped(place));
  node.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    put([place[0] + step[0] / 100, place[1] + step[1] / 100]);
    moved(place);
    attempt(() => dropped(place));
  };
  put(place);
  return node;
}
