// A picture of a finished match, to save or share.
import { api } from "./api.js";
import { button, h, sheet } from "./dom.js";
import { loadGame } from "./games.js";
import { avatarOf, COLOURS, lookOf } from "./looks.js";
import { names } from "./pieces.js";
import { t } from "./words.js";

/** @import { Scene } from "./games.js" */
/** @import { Story } from "./state.js" */

const WIDTH = 1080, MARGIN = 80, ROW = 104;

/** @type {(scene: Scene, rounds: Story[]) => Promise<HTMLCanvasElement>} */
async function paint(scene, rounds) {
  const { seated, players, scores, winners, looks, game } = scene.match, { colours, mark, moments } = scene.game.recap;
  const canvas = h("canvas", { width: WIDTH, height: 620 + ROW * seated.length }), pen = canvas.getContext("2d");
  /** @type {(words: string, x: number, y: number, size: number, colour: string, room: number, align?: string) => void} */
  const write = (words, x, y, size, colour, room, align = "center") => {
    Object.assign(pen, { font: `bold ${size}px Georgia, serif`, fillStyle: colour, textAlign: align, textBaseline: "middle" }).fillText(words, x, y, room);
  };
  Object.assign(pen, { fillStyle: colours.paper }).fillRect(0, 0, WIDTH, canvas.height);
  Object.assign(pen, { fillStyle: colours.band }).fillRect(0, 0, WIDTH, 290);
  write(`♛ ${t(`game.${game}`)}`, WIDTH / 2, 85, 46, "#ffd257", 900);
  write(t("won.match", { players: names(scene, winners) }), WIDTH / 2, 190, 72, "#fff", 940);
  const scored = rounds.filter(({ points }) => Object.keys(points).length), step = Math.min(70, 480 / scored.length);
  for (const [row, player] of seated.entries()) {
    const y = 370 + ROW * row, look = lookOf(looks[player], player), face = h("img", { src: avatarOf(look) });
    await face.decode();
    pen.save(), pen.beginPath(), pen.arc(MARGIN + 40, y, 40, 0, 7), pen.clip(), pen.drawImage(face, MARGIN, y - 40, 80, 80);
    Object.assign(pen, { strokeStyle: COLOURS[look.colour], lineWidth: 12 }).stroke(), pen.restore();
    write(players[player], MARGIN + 104, y, 46, colours.ink, 250, "left");
    scored.forEach(({ points }, round) => write(points[player] ? mark(points[player]) : "·", 480 + step * round, y, Math.min(50, step), colours.band, step));
    write(String(scores[player]), WIDTH - MARGIN, y, 60, colours.ink, 70, "right");
  }
  const told = rounds.flatMap(({ why = [] }, index) => why.map((one) => ({ ...one, number: index + 1 }))).reverse();
  const best = moments.map((/** @type {string} */ key) => told.find((one) => one.key === key)).find(Boolean) ?? told[0];
  if (best) {
    write(t("recap.best", best), WIDTH / 2, canvas.height - 220, 36, colours.band, 920);
    best.text.match(/.{1,48}(\s|$)/g)?.forEach((/** @type {string} */ line, /** @type {number} */ row) => write(line, WIDTH / 2, canvas.height - 160 + 46 * row, 34, colours.ink, 920));
  }
  return canvas;
}

/** @param {number} id */
export const recap = (id) =>
  sheet(t("recap"), async () => {
    const told = await api("GET", `matches/${id}`), canvas = await paint({ ...told, game: await loadGame(told.match.game) }, told.rounds);
    const src = canvas.toDataURL(), name = `tablecop-${id}.png`;
    const files = [new File([await new Promise((done) => canvas.toBlob((blob) => done(blob ?? "")))], name, { type: "image/png" })];
    return [h("img.recap", { src, alt: t("recap") }), h("a.button.primary", { href: src, download: name }, t("save")),
      navigator.canShare?.({ files }) && button(t("recap.share"), () => navigator.share({ files }).catch(() => {}))];
  });
