// Teaching a deck from photos or a PDF.
import { api, app } from "./api.js";
import { button, filePicker, fill, h, live, sheet } from "./dom.js";
import {
  cardsIn,
  check,
  draftOf,
  keep,
  lesson,
  nameInOrder,
  putPhoto,
  realName,
  removePhoto,
  turnPhoto,
} from "./draft.js";
import { loadGame } from "./games.js";
import { liveChoice, seesAll } from "./live-picture.js";
import { cutOut, editOutline, outline, outlineAt, photoView, turned } from "./outlines.js";
import { cardName, sentence, t, withNaming, wordOr } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Draft, Outline, Photo } from "./draft.js" */
/** @typedef {{ box: string, naming: string, cards: string[] }} Box */

const ACCEPTED = "image/*,.heic,.heif,.pdf";

/** The box of a draft that was left unfinished. @param {string} game */
export const begunWith = (game) => draftOf(game).photos.length > 0 && draftOf(game).box;

/** Fields for the names of families, or of their members. @type {(draft: Draft, place: number, changed: () => unknown) => Child} */
function partNames(draft, place, changed) {
  /** @param {Outline} card */
  const partOf = ({ card }) => (card?.includes("/") ? card.split("/")[place] : "");
  const samples = draft.cards.filter(
    (card, at) => partOf(card) && draft.cards.map(partOf).indexOf(partOf(card)) === at,
  );
  const fields = samples.map((sample, at) => {
    const key = `${place} ${partOf(sample)}`;
    return h(
      ".row.tight",
      {},
      cutOut(sample),
      h("input.grow", {
        maxlength: 40,
        value: draft.parts[key],
        placeholder: wordOr(`member.${partOf(sample)}`, partOf(sample)),
        "aria-label": t(`teach.part.${place}`, { number: at + 1 }),
        oninput: (/** @type {any} */ { target }) => ((draft.parts[key] = target.value), changed()),
      }),
    );
  });
  return (
    fields.length > 0 &&
    h("details", { open: !place }, h("summary", {}, t(`teach.parts.${place}`)), h(".stack", {}, fields))
  );
}

/** @type {(gameName: string, box: Box, done: (deck: string) => unknown) => Promise<void>} */
export const teach = (gameName, box, done) =>
  sheet(t(`box.${gameName}.${box.box}`), async (self) => {
    const [game, draft] = [await loadGame(gameName), { ...draftOf(gameName), box: box.box }];
    const [status, warnings, photos] = [
      h("p", { "aria-live": "polite" }),
      h(".stack", { "aria-live": "polite" }),
      h(".stack"),
    ];
    let adding = false;
    let { naming } = box;

    /** @param {string | null} card */
    const label = (card) => (card ? withNaming(naming, () => cardName(realName(draft, card))) : t("teach.leave_out"));
    /** @param {string} text */
    const notice = (text) => h("p.panel.notice", {}, text);
    /** @type {Promise<unknown>} */
    let busy = Promise.resolve();
    /** One step at a time, so that Save waits for a photo that is on its way. @param {() => unknown} step */
    const inTurn = (step) => (busy = busy.then(step, step));
    /** @param {() => unknown} [change] */
    const changed = (change) =>
      inTurn(async () => {
        await change?.();
        await nameInOrder(draft);
        keep(draft);
        draw();
        const found = await api("POST", "teaching/warnings", lesson(draft)).catch((error) => ({
          ...box,
          notes: [sentence(t(error.message, error.values))],
        }));
        fill(warnings, found.notes.map(notice));
        if (naming !== found.naming) ((naming = found.naming), drawPhotos());
        const wanted = t(`box.${gameName}.${found.box}`).replace(",", "");
        const offered = await api("GET", `teaching/name?${new URLSearchParams({ wanted })}`);
        name.value = draft.name || offered;
      });
    /** @type {(path: string, file: Blob, place?: number) => unknown} */
    const add = (path, file, place) =>
      changed(async () => {
        fill(status, t("teach.busy"));
        putPhoto(
          draft,
          await api("POST", `teaching/${path}?game=${gameName}`, file).finally(() => fill(status)),
          place,
        );
      });
    /** @type {(photo: Photo, card: Outline) => unknown} */
    const edit = (photo, card) => {
      const names = [...box.cards, ...(game.teachable?.(draft.cards.map((one) => one.card)) ?? []), "back"];
      return editOutline(
        photo,
        card,
        names.map((name) => [name, label(name)]),
        changed,
      );
    };

    /** @type {(photo: Photo, place: number) => Child} */
    function whichWayUp(photo, place) {
      // The back, which often looks the same either way up, lies at one end.
      const own = cardsIn(draft, photo);
      const { corners } = own[Math.floor(own.length / 2)];
      /** @param {number} quarters */
      const way = (quarters) =>
        button(
          [cutOut({ ...photo, corners: turned(corners, quarters) }), t(`teach.way.${quarters}`)],
          () => changed(() => turnPhoto(draft, place, quarters)),
          "plain",
        );
      return [notice(t("teach.which_way")), h(".cards.ways", { style: { "--across": 3 } }, photo.ways.map(way))];
    }

    /** @type {(photo: Photo, place: number) => Child} */
    function picture(photo, place) {
      const own = cardsIn(draft, photo);
      /** @param {number[]} at */
      const missed = async (at) => {
        const card = outlineAt(photo, own[0], at);
        adding = false;
        await changed(() => draft.cards.push(card));
        await edit(photo, card);
      };
      const cards = own.map((card) =>
        button([cutOut(card), label(card.card)], () => edit(photo, card), card.card ? "plain" : "plain.spent"),
      );
      return [
        draft.photos.length > 1 && h("h3", {}, t("teach.photo_number", { number: place + 1 })),
        photo.ways.length
          ? whichWayUp(photo, place)
          : own.length
            ? h(".cards", { style: { "--across": 4 } }, cards)
            : notice(t("teach.nothing")),
        photoView(
          photo,
          own.map((card) => outline(card, () => edit(photo, card))),
          adding ? missed : undefined,
        ),
        adding && notice(t("teach.where")),
        h(
          ".mounts",
          {},
          button(t("teach.missed"), () => ((adding = !adding), draw()), "", { "aria-pressed": String(adding) }),
          button(t("teach.turn_photo"), () => changed(() => turnPhoto(draft, place, 1))),
          filePicker(t("teach.retake"), { accept: ACCEPTED }, (file) => add("photos", file, place)),
          button(t("teach.remove"), () => changed(() => removePhoto(draft, draft.photos.indexOf(photo)))),
        ),
      ];
    }

    const save = async () => {
      check(draft);
      const deck = await api("POST", "decks", { ...lesson(draft), name: name.value });
      localStorage.removeItem(`teaching ${gameName}`);
      self.close();
      await done(deck.name);
    };
    const fromTheCamera = live(
      self,
      () =>
        app.state.camera.ready &&
        (seesAll()
          ? button(t("teach.camera"), () => add("view", new Blob([])))
          : [h("p.soft", {}, t("teach.discreet")), liveChoice()]),
    );
    const drawPhotos = () => photos.replaceChildren(h(".stack", {}, draft.photos.map(picture)));
    const name = h("input", {
      maxlength: 40,
      value: draft.name,
      oninput: () => ((draft.name = name.value), keep(draft)),
    });
    const draw = () => {
      const count = draft.cards.filter(({ card }) => card).length;
      drawPhotos();
      self.show(
        h("p", {}, t(`teach.${gameName}`), " ", wordOr(`teach.${gameName}.${box.box}`, "")),
        h(
          ".row",
          {},
          filePicker(t("teach.add"), { accept: ACCEPTED, multiple: true }, (file) => add("photos", file)),
          fromTheCamera,
        ),
        status,
        draft.photos.length > 0 && [
          count > 0 && h("p", {}, t("teach.found", { count }), " ", h("span.soft", {}, t("teach.fix"))),
          warnings,
          photos,
          [0, 1].map((place) => partNames(draft, place, () => (keep(draft), drawPhotos()))),
          h("label.stack", {}, t("teach.name"), name),
          button(t("save"), () => inTurn(save), "primary"),
        ],
      );
    };
    await changed();
  });
