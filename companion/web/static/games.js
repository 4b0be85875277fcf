// Each game's part of the pages is loaded when it is first needed, with its look.
import { h } from "./dom.js";

/** @type {Map<string, any>} */
export const games = new Map();

/** @param {string} name */
export async function loadGame(name) {
  if (!games.has(name)) {
    const game = await import(`./${name}/page.js`).catch(() => Promise.reject(new Error("error.offline")));
    if (!games.has(name)) document.head.append(h("link", { rel: "stylesheet", href: `/static/${name}/look.css` }));
    games.set(name, game);
  }
  return games.get(name);
}
