// Boxes of the match screen have fixed sizes, so that nothing moves. It is their text that gives way.

const STEP = 0.05;

/** @type {(box: HTMLElement, wrap: string, most: number, least: number) => boolean} */
function shrink(box, wrap, most, least) {
  box.style.setProperty("--wrap", wrap);
  for (let scale = most; scale > least - STEP / 2; scale -= STEP) {
    box.style.setProperty("--fit", scale.toFixed(2));
    if (box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1) return true;
  }
  return false;
}

/** Sets `--fit` on each box as large as its content allows. `data-fit` has the least and the most, as "0.6 1". */
export function fitAll() {
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-fit]"))) {
    const [least, most] = String(box.dataset.fit).split(" ").map(Number);
    // A word is broken only where it would otherwise be very small.
    if (!shrink(box, "normal", most, least + 2 * STEP)) shrink(box, "anywhere", most, least);
  }
}
addEventListener("resize", fitAll);
