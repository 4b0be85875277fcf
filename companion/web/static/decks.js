// Looking after the decks: seeing, mending, renaming, exporting, importing and deleting them.
import { api } from "./api.js";
import { boxButton, cover } from "./boxes.js";
import { button, filePicker, h, sheet } from "./dom.js";
import { cardName, t, withNaming } from "./words.js";

/** @import { Shelf } from "./boxes.js" */
/** @typedef {{ card: string, id: string, own: boolean, spare: boolean }} Kept */

/** @type {(deck: string, picture?: Kept) => string} */
const about = (deck, picture) => `${new URLSearchParams({ deck, ...(picture && { picture: picture.id }) })}`;
/** @type {(deck: string, picture: Kept, pixels: number) => HTMLElement} */
const image = (deck, picture, pixels) =>
  h("img.card", { alt: "", loading: "lazy", src: `/api/shelf/picture?${about(deck, picture)}&size=${pixels}` });

/** @type {(deck: string, picture: Kept, title: string, changed: () => unknown) => unknown} */
const onePicture = (deck, picture, title, changed) =>
  sheet(title, (self) => {
    /** @type {(method: string, photo?: File, sure?: boolean) => Promise<unknown>} */
    const change = (method, photo, sure = false) =>
      api(method, `shelf/picture?${about(deck, picture)}&sure=${sure}`, photo).then(
        () => (self.close(), changed()),
        (error) =>
          error.message === "error.deck.alike"
            ? confirm(t(error.message, error.values)) && change(method, photo, true)
            : Promise.reject(error),
      );
    return [
      h(".stack.large", {}, image(deck, picture, 480)),
      h("p.soft", {}, t(picture.own ? "decks.replace.help" : "decks.fixed")),
      picture.own && [
        filePicker(t("decks.replace"), { accept: "image/*,.heic,.heif" }, (photo) => change("PUT", photo)),
        picture.spare && button(t("decks.remove"), () => confirm(t("decks.remove.sure")) && change("DELETE")),
      ],
    ];
  });

/** @type {(deck: string, changed: () => unknown) => unknown} */
const oneDeck = (deck, changed) =>
  sheet(deck, (self) => {
    const name = h("input.grow", { maxlength: 40, value: deck, "aria-label": t("teach.name") });
    const rename = async () => {
      const renamed = await api("PUT", `shelf?${about(deck)}`, { name: name.value });
      self.close();
      await Promise.all([changed(), oneDeck(renamed.name, changed)]);
    };
    const remove = () =>
      confirm(t("decks.sure")) &&
      api("DELETE", `shelf?${about(deck)}`)
        .then(self.close)
        .then(changed);
    const draw = async () => {
      /** @type {{ own: boolean, naming: string, pictures: Kept[] }} */
      const { own, naming, pictures } = await api("GET", `shelf?${about(deck)}`);
      const cards = pictures.map((picture) => {
        const title = withNaming(naming, () => cardName(picture.card));
        return button([image(deck, picture, 200), title], () => onePicture(deck, picture, title, draw), "plain");
      });
      self.show(
        own && h(".row.tight", {}, name, button(t("decks.rename"), rename)),
        pictures.some((picture) => picture.own) && h("p.soft", {}, t("decks.help")),
        h(".cards", { style: { "--across": 4 } }, cards),
        h(
          ".mounts",
          {},
          h("a.button", { href: `/api/shelf/export?${about(deck)}` }, t("decks.export")),
          own && button(t("decks.delete"), remove),
        ),
      );
    };
    return draw();
  });

export const decks = () =>
  sheet(t("decks"), (self) => {
    /** @param {File} file */
    const take = async (file) => {
      const { name } = await api("POST", `shelf?${new URLSearchParams({ file: file.name })}`, file);
      await draw();
      await oneDeck(name, draw);
    };
    const draw = async () => {
      /** @type {Shelf} */
      const shelf = await api("GET", "decks");
      const rows = shelf.decks
        .filter((deck) => deck.on_the_shelf)
        .sort((a, b) => Number(a.bundled) - Number(b.bundled))
        .map((deck) => {
          const games = Object.keys(deck.games).map((game) => t(`game.${game}`));
          const help = [games.join(", ") || t("decks.incomplete"), deck.bundled && t("decks.bundled")];
          return boxButton(cover(deck), deck.name, help.filter(Boolean).join(" · "), () => oneDeck(deck.name, draw));
        });
      self.show(rows, filePicker(t("decks.import"), { accept: ".zip" }, take));
    };
    return draw();
  });
