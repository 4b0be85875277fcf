// The cards that were found in a photo, and correcting one of them.
import { button, draggable, h, sheet } from "./dom.js";
import { t } from "./words.js";

/** @import { Outline, Photo } from "./draft.js" */

/** @type {(corners: number[][], quarters: number) => number[][]} */
export const turned = (corners, quarters) => [...corners.slice(quarters), ...corners.slice(0, quarters)];

/** @type {(card: { photo: string, corners: number[][] }, alt?: string) => HTMLElement} */
export const cutOut = ({ photo, corners }, alt = "") =>
  h("img.card", { alt, src: `/api/teaching/photos/${photo}?corners=${corners.flat().map(Math.round)}` });

/** @type {(card: Outline, onclick?: () => unknown) => SVGElement} */
export const outline = (card, onclick) =>
  h(card.card ? "polygon" : "polygon.left-out", { points: card.corners.join(" "), ...(onclick && { onclick }) });

/** `tapped` is given a place beside the outlines, in the photo's pixels.
 * @type {(photo: Photo, outlines: SVGElement[], tapped?: (at: number[]) => unknown) => HTMLElement} */
export function photoView({ photo, width, height }, outlines, tapped) {
  /** @param {MouseEvent} event */
  const onclick = ({ target, currentTarget, clientX, clientY }) => {
    const box = view.getBoundingClientRect();
    return (
      target === currentTarget &&
      tapped?.([((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height])
    );
  };
  /** @type {HTMLElement} */
  const view = h(
    ".view",
    {},
    h("img", { alt: t("teach.photo"), draggable: "false", src: `/api/teaching/photos/${photo}` }),
    h("svg", { viewBox: `0 0 ${width} ${height}`, onclick }, outlines),
  );
  return view;
}

/** The size of one that was found. @type {(photo: Photo, like: Outline | undefined, at: number[]) => Outline} */
export function outlineAt({ photo, width }, like, at) {
  const corners = like?.corners ?? [
    [0, 0],
    [width / 6, 0],
    [width / 6, width / 4.3],
    [0, width / 4.3],
  ];
  const middle = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
  return { photo, card: null, corners: corners.map((corner) => corner.map((v, axis) => v - middle[axis] + at[axis])) };
}

/** @type {(photo: Photo, card: Outline, choices: [name: string, label: string][], changed: () => unknown) => unknown} */
export const editOutline = (photo, card, choices, changed) =>
  sheet(t("teach.which"), (self) => {
    const large = h(".stack.large", {}, cutOut(card));
    const shape = outline(card);
    const view = photoView(photo, [shape]);
    const reshaped = () => (large.replaceChildren(cutOut(card)), changed());
    shape.setAttribute("class", "chosen");
    card.corners.forEach((corner, index) => {
      const handle = h("button.corner", { type: "button", "aria-label": t("teach.corner", { number: index + 1 }) });
      /** @param {number[]} at */
      const moved = ([x, y]) => {
        corner.splice(0, 2, x * photo.width, y * photo.height);
        shape.setAttribute("points", card.corners.join(" "));
      };
      view.append(draggable(handle, () => view, [corner[0] / photo.width, corner[1] / photo.height], moved, reshaped));
    });
    /** @param {{ target: HTMLSelectElement }} event */
    const onchange = ({ target: { value } }) => (
      Object.assign(card, { card: value || null, named: true, leftOut: !value }),
      changed()
    );
    const options = [["", t("teach.leave_out")], ...choices].map(([value, label]) =>
      h("option", { value, selected: value === (card.card ?? "") }, label),
    );
    return [
      h(
        ".row",
        {},
        h("select.grow", { "aria-label": t("teach.which"), onchange }, options),
        button(t("teach.turn"), () => ((card.corners = turned(card.corners, 1)), reshaped())),
        button(t("teach.done"), self.close, "primary"),
      ),
      large,
      view,
    ];
  });
