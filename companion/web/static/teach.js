// Teaching a deck: photos, the cards found in them, and fixing any by hand.
// @ts-nocheck
import { api, app } from "./api.js";
import { button, draggable, filePicker, fill, h, sheet } from "./dom.js";
import { cardName, t } from "./words.js";

export function teach(gameName, game, done) {
  const photos = [];
  let cards = [], chosen = null;
  const warnings = h(".stack", { "aria-live": "polite" });
  const name = h("input", { maxlength: 40, id: "deck-name" });
  const lesson = () => ({ game: gameName, name: name.value, cards });
  const check = async () => fill(warnings, (await api("POST", "teaching/warnings", lesson())).map((text) => h("p.panel.notice", {}, text)));
  const middle = ({ corners }) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);

  sheet(t("teach"), (self) => {
    const add = async (file) => {
      const photo = await api("POST", "teaching/photos", file);
      photos.push(photo);
      const found = await api("POST", "teaching/order", { game: gameName, photos: photos.map((one) => one.photo) });
      // Cards that were fixed by hand stay as they are.
      const kept = new Set(cards.filter((card) => card.fixed).map((card) => card.photo));
      cards = photos.flatMap((one) => (kept.has(one.photo) ? cards : found).filter((card) => card.photo === one.photo));
      await changed();
    };
    const changed = (card) => {
      if (card) card.fixed = true;
      draw();
      return check();
    };
    // After a card is added or left out, the others take their names from the order again.
    const rename = async () => {
      const kept = cards.filter((card) => !card.leftOut);
      const names = await api("POST", "teaching/names", { ...lesson(), cards: kept });
      kept.forEach((card, index) => card.named || (card.card = names[index]));
      await changed(chosen);
    };

    function editor() {
      const names = new Set([...game.teachable(cards.map((card) => card.card)), "back"]);
      const option = (value, label) => h("option", { value, selected: value === (chosen.card ?? "") }, label);
      const choose = ({ target }) => {
        Object.assign(chosen, { card: target.value || null, named: true, leftOut: !target.value });
        return chosen.leftOut ? rename() : changed(chosen);
      };
      return h(".row", {},
        h("select.grow", { "aria-label": t("teach.which"), onchange: choose }, option("", t("teach.leave_out")), [...names].map((card) => option(card, cardName(card)))),
        button(t("teach.turn"), () => (chosen.corners.push(chosen.corners.shift()), changed(chosen))));
    }

    function picture({ photo, width, height }) {
      const own = cards.filter((card) => card.photo === photo);
      const outlines = new Map(own.map((card) =>
        [card, h(`polygon.${card === chosen ? "chosen" : card.card ? "" : "left-out"}`, { points: card.corners.join(" "), onclick: () => ((chosen = card), draw()) })]));
      const place = (event) => {
        if (event.target !== event.currentTarget) return undefined;
        const box = view.getBoundingClientRect();
        const at = [((event.clientX - box.left) / box.width) * width, ((event.clientY - box.top) / box.height) * height];
        const like = own[0] ?? { corners: [[0, 0], [width / 6, 0], [width / 6, width / 4.3], [0, width / 4.3]] };
        cards.push((chosen = { photo, card: null, corners: like.corners.map((corner) => corner.map((v, axis) => v - middle(like)[axis] + at[axis])) }));
        return rename();
      };
      const label = (card) =>
        button(card.card ? cardName(card.card) : "✗", () => ((chosen = card), draw()), "label", {
          style: { left: `${(middle(card)[0] / width) * 100}%`, top: `${(middle(card)[1] / height) * 100}%` },
          "aria-label": card.card ? null : t("teach.leave_out"),
        });
      const corner = ([x, y], index) =>
        draggable(h("button.corner", { type: "button", "aria-label": t("teach.corner", { number: index + 1 }) }), () => view, [x / width, y / height], (at) => {
          Object.assign(chosen, { fixed: true }).corners[index] = [at[0] * width, at[1] * height];
          outlines.get(chosen).setAttribute("points", chosen.corners.join(" "));
        }, check);
      const view = h(".view", {},
        h("img", { alt: t("teach.photo"), draggable: "false", src: `/api/teaching/photos/${photo}` }),
        h("svg", { viewBox: `0 0 ${width} ${height}`, onclick: place }, [...outlines.values()]),
        own.map(label),
        own.includes(chosen) && chosen.corners.map(corner));
      return [view, own.includes(chosen) && editor()];
    }

    const save = async () => {
      const deck = await api("POST", "decks", lesson());
      self.close();
      await done(deck.name);
    };
    const draw = () =>
      self.show(
        h("p", {}, t(`teach.${gameName}`)),
        h(".row", {},
          filePicker(t("teach.add"), { accept: "image/*,.heic,.heif", multiple: true }, add),
          app.state.camera.ready && button(t("teach.camera"), () => add(new Blob([])))),
        photos.length > 0 && [
          h("p.soft", {}, t("teach.fix")),
          photos.map(picture),
          warnings,
          h("label.stack", {}, t("teach.name"), name),
          button(t("save"), save, "primary"),
        ],
      );
    draw();
  });
}
