// Building elements. Text only ever goes in as text nodes, so no name can become markup.
import { app } from "./api.js";
import { t } from "./words.js";

// The second half of a double tap would repeat a change, or land on whatever has taken the button's place.
const DOUBLE_TAP_MS = 600;
addEventListener("click", (event) => {
  if (event.detail > 1 && Date.now() - app.sentAt < DOUBLE_TAP_MS && !event.target.closest(".repeats")) event.stopPropagation();
}, true);

const flat = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const drawn = ["svg", "polygon"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag || "div");
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), (event) => attempt(() => value(event)));
    else if (name === "style") Object.entries(value).forEach((rule) => node.style.setProperty(...rule));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...flat(children));
  return node;
}

export function button(label, action, kind = "", more = {}) {
  let busy = false;
  const onclick = async (event) => {
    if (busy) return;
    busy = !kind.includes("repeats");
    try {
      await action(event);
    } finally {
      busy = false;
    }
  };
  return h(`button.${kind}`, { type: "button", onclick, ...more }, label);
}

// Unchanged children stay, so that an update does not swallow a tap or move the focus.
export function fill(parent, ...children) {
  const fresh = flat(children);
  const focused = parent.contains(document.activeElement) && document.activeElement.textContent;
  fresh.forEach((child, index) => {
    while (child.parentNode === parent && parent.children[index] !== child) parent.children[index].remove();
    const old = parent.children[index];
    if (old?.querySelector("details[open]")) child.querySelector("details")?.setAttribute("open", "");
    if (!old) parent.append(child);
    else if (fresh.includes(old) && old !== child) old.before(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > fresh.length) parent.lastChild.remove();
  if (focused && !parent.contains(document.activeElement))
    [...parent.querySelectorAll("button")].find((node) => node.textContent === focused)?.focus();
}

let toastTimer;
export function toast(text) {
  const node = document.getElementById("toast") ?? h("", { id: "toast", role: "alert" });
  ([...document.querySelectorAll("dialog[open]")].pop() ?? document.body).append(node);
  node.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), 6000);
}

export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(t(error.message, error.values));
  }
}

// `build` gets the sheet, with `close()` and `show(...children)`.
export function sheet(title, build) {
  const body = h(".stack");
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const self = { close: () => dialog.close(), show: (...children) => body.replaceChildren(...flat(children)), dialog };
  dialog.append(h(".stack", {}, h(".row.tight", {}, h("h2.grow", {}, title), button(t("close"), self.close)), body));
  document.body.append(dialog);
  dialog.showModal();
  return attempt(async () => self.show((await build(self)) ?? [...body.children]));
}

let groups = 0;
export function chips(legend, choices, chosen, choose) {
  const name = `group-${groups++}`;
  const chip = ([value, ...label]) =>
    h("label.chip", {}, h("input", { type: "radio", name, checked: value === chosen, onchange: () => choose(value) }), label);
  return h("fieldset", {}, h("legend", {}, legend), h(".row", {}, choices.map(chip)));
}

export const tick = (label, checked, change) =>
  h("label.row.tight", {}, h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }), label);

export function filePicker(label, more, take) {
  const onchange = async ({ target }) => {
    const files = [...target.files];
    target.value = "";
    for (const file of files) await take(file);
  };
  return h("label.button", {}, label, h("input.unseen-text", { type: "file", onchange, ...more }));
}

// A marker that is dragged over `area`, or moved with the arrow keys. Places are fractions of the area.
export function draggable(node, area, place, moved, dropped) {
  const put = (x, y) => {
    place = [x, y].map((share) => Math.min(1, Math.max(0, share)));
    node.style.left = `${place[0] * 100}%`;
    node.style.top = `${place[1] * 100}%`;
  };
  node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
  node.onpointermove = (event) => {
    if (!node.hasPointerCapture(event.pointerId)) return;
    const box = area().getBoundingClientRect();
    put((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    moved(place);
  };
  node.onpointerup = () => attempt(() => dropped(place));
  node.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    put(place[0] + step[0] / 100, place[1] + step[1] / 100);
    moved(place);
    attempt(() => dropped(place));
  };
  put(...place);
  return node;
}
