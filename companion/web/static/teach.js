// Teaching a deck: photos, the cards found in them, and fixing any by hand. The draft outlives the sheet.
import { api, app } from "./api.js";
import { liveChoice, seesAll } from "./camera.js";
import { button, draggable, filePicker, fill, h, live, sheet, toast } from "./dom.js";
import { cardName, t } from "./words.js";

/**
 * @typedef {{ photo: string, width: number, height: number }} Photo
 * @typedef {{ photo: string, card: string | null, corners: number[][], named?: boolean, leftOut?: boolean }} Outline
 * @typedef {{ photos: Photo[], cards: Outline[], name: string, parts: Record<string, string> }} Draft
 */

/** @param {Outline} card */
const middle = ({ corners }) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
/** @type {(card: Outline, alt?: string) => HTMLElement} */
const cutOut = ({ photo, corners }, alt = "") => h("img.card", { alt, src: `/api/teaching/photos/${photo}?corners=${corners.flat().map(Math.round)}` });

/** @type {(gameName: string, game: any, done: (deck: string) => unknown) => void} */
export function teach(gameName, game, done) {
  /** @type {Draft} */
  const draft = JSON.parse(sessionStorage.getItem(`teaching ${gameName}`) ?? '{"photos": [], "cards": [], "name": "", "parts": {}}');
  /** @type {Outline | undefined} */
  let chosen;
  let adding = false;
  const warnings = h(".stack", { "aria-live": "polite" });
  const keep = () => sessionStorage.setItem(`teaching ${gameName}`, JSON.stringify(draft));
  // Sentences bring their own article: "the Bakers family".
  /** @type {(part: string, place: number) => string} */
  const called = (part, place) => draft.parts[`${place} ${part}`]?.trim().replace(/^the\s+/i, "") || part;
  /** @param {string} card */
  const realName = (card) => (card.includes("/") ? card.split("/").map(called).join("/") : card);
  /** @param {Outline} card */
  const label = ({ card }) => (card ? cardName(realName(card)) : t("teach.leave_out"));
  const lesson = () => ({ game: gameName, name: draft.name, cards: draft.cards.map((one) => ({ ...one, card: one.card && realName(one.card) })) });
  const check = async () => (keep(), fill(warnings, (await api("POST", "teaching/warnings", lesson())).map((/** @type {string} */ text) => h("p.panel.notice", {}, text))));

  sheet(t("teach"), (self) => {
    const changed = () => (draw(), check());
    // Cards that nobody has named take their names from the order in which they lie.
    const rename = async () => {
      draft.cards = draft.photos.flatMap(({ photo }) => draft.cards.filter((card) => card.photo === photo));
      const kept = draft.cards.filter((card) => !card.leftOut);
      const names = await api("POST", "teaching/names", { game: gameName, cards: kept });
      kept.forEach((card, index) => card.named || (card.card = names[index]));
      await changed();
    };
    /** @type {(file: Blob, place?: number) => Promise<void>} */
    const add = async (file, place = draft.photos.length) => {
      const photo = await api("POST", "teaching/photos", file);
      const found = await api("POST", "teaching/order", { game: gameName, photos: [photo.photo] });
      if (!found.length) toast(t("teach.nothing"));
      draft.photos[place] = photo;
      draft.cards.push(...found);
      await rename();
    };

    const fromTheCamera = live(self, () => app.state.camera.ready && (seesAll() ? button(t("teach.camera"), () => add(new Blob([]))) : [h("p.soft", {}, t("teach.discreet")), liveChoice()]));

    /** @param {Outline} card */
    function editor(card) {
      const names = new Set([...game.teachable(draft.cards.map((one) => one.card)), "back"]);
      /** @type {(value: string, text: string) => HTMLElement} */
      const option = (value, text) => h("option", { value, selected: value === (card.card ?? "") }, text);
      const choose = (/** @type {any} */ { target }) => (Object.assign(card, { card: target.value || null, named: true, leftOut: !target.value }), card.leftOut ? rename() : changed());
      return h(".panel.stack.large", {}, cutOut(card, label(card)), h(".row", {},
        h("select.grow", { "aria-label": t("teach.which"), onchange: choose }, option("", t("teach.leave_out")), [...names].map((one) => option(one, cardName(realName(one))))),
        button(t("teach.turn"), () => (card.corners.push(...card.corners.splice(0, 1)), changed()))));
    }

    /** @type {(photo: Photo, place: number) => any[]} */
    function picture({ photo, width, height }, place) {
      const own = draft.cards.filter((card) => card.photo === photo), edited = own.find((card) => card === chosen);
      /** @param {Outline} card */
      const pick = (card) => () => ((chosen = card), draw());
      const outlines = own.map((card) => h(`polygon.${card === chosen ? "chosen" : card.card ? "" : "left-out"}`, { points: card.corners.join(" "), onclick: pick(card) }));
      const missed = (/** @type {MouseEvent} */ event) => {
        if (!adding || event.target !== event.currentTarget) return undefined;
        const box = view.getBoundingClientRect(), at = [((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height];
        const like = own[0] ?? { corners: [[0, 0], [width / 6, 0], [width / 6, width / 4.3], [0, width / 4.3]] };
        draft.cards.push((chosen = { photo, card: null, corners: like.corners.map((corner) => corner.map((v, axis) => v - middle(like)[axis] + at[axis])) }));
        adding = false;
        return rename();
      };
      const corners = edited?.corners.map(([x, y], index) =>
        draggable(h("button.corner", { type: "button", "aria-label": t("teach.corner", { number: index + 1 }) }), () => view, [x / width, y / height], (at) => {
          edited.corners[index] = [at[0] * width, at[1] * height];
          outlines[own.indexOf(edited)].setAttribute("points", edited.corners.join(" "));
        }, () => (document.querySelector(".large .card")?.replaceWith(cutOut(edited, label(edited))), check())));
      /** @type {HTMLElement} */
      const view = h(".view", {}, h("img", { alt: t("teach.photo"), draggable: "false", src: `/api/teaching/photos/${photo}` }),
        h("svg", { viewBox: `0 0 ${width} ${height}`, onclick: missed }, outlines), corners);
      return [view, edited && editor(edited), !own.length && h("p.panel.notice", {}, t("teach.nothing")),
        h(".cards", { style: { "--across": 3 } }, own.map((card) => button([cutOut(card), label(card)], pick(card), card.card ? "plain" : "plain.spent"))),
        h(".row", {}, filePicker(t("teach.retake"), { accept: "image/*,.heic,.heif" }, (file) => add(file, place)),
          button(t("teach.remove"), () => (draft.photos.splice(place, 1), rename())))];
    }

    /** The names of families and their members, in a deck that has such. */
    const parts = () => [0, 1].map((place) => {
      const found = [...new Set(draft.cards.flatMap(({ card }) => (card?.includes("/") ? [card.split("/")[place]] : [])))];
      /** @param {string} part */
      const field = (part) => {
        const sample = draft.cards.find(({ card }) => card?.includes("/") && card.split("/")[place] === part);
        const oninput = (/** @type {any} */ { target }) => ((draft.parts[`${place} ${part}`] = target.value), keep());
        return h(".row.tight", {}, sample && cutOut(sample), h("input.grow", { maxlength: 40, oninput, value: draft.parts[`${place} ${part}`],
          placeholder: place ? t(`member.${part}`).replace("member.", "") : part, "aria-label": t(`teach.part.${place}`, { number: found.indexOf(part) + 1 }) }));
      };
      return found.length > 0 && h("details", { open: !place }, h("summary", {}, t(`teach.parts.${place}`)), h(".stack", {}, found.map(field)));
    });

    const save = async () => {
      const deck = await api("POST", "decks", lesson());
      sessionStorage.removeItem(`teaching ${gameName}`);
      self.close();
      await done(deck.name);
    };
    /** @type {() => void} */
    const draw = () =>
      self.show(
        h("p", {}, t(`teach.${gameName}`)),
        h(".row", {},
          filePicker(t("teach.add"), { accept: "image/*,.heic,.heif", multiple: true }, add),
          fromTheCamera),
        draft.photos.length > 0 && [
          h("p.soft", {}, t(adding ? "teach.where" : "teach.fix")),
          button(t("teach.missed"), () => ((adding = !adding), draw()), "", { "aria-pressed": String(adding) }),
          draft.photos.map(picture),
          warnings,
          parts(),
          h("label.stack", {}, t("teach.name"), h("input", { maxlength: 40, value: draft.name, oninput: (/** @type {any} */ { target }) => ((draft.name = target.value), keep()) })),
          button(t("save"), save, "primary"),
        ],
      );
    return changed().then(() => {});
  });
}
