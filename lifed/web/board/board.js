// The elements that show cells: a board, and a small picture. Neither knows of any game, so a page may have many.

import { View, tag } from "../ui/markup.js";
import { colour, inksFor } from "./inks.js";
import { Painter } from "./painter.js";

/** @import {Camera} from "../model/camera.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Props} from "../ui/markup.js" */
/**
 * @typedef {object} Scene
 * @property {Camera} camera
 * @property {string[]} palette
 * @property {boolean} hasTeams
 * @property {(width: number, height: number, pixelRatio: number) => void} measure It is told the room, before each painting.
 * @property {(painter: Painter) => void} paint Draws all that lies on the ground.
 */

const PREVIEW_PIXELS = 112;
const FEWEST_PREVIEW_CELLS = 7; // a side
const MARK_PIXELS = 48;
const DARK = matchMedia("(prefers-color-scheme: dark)");

customElements.define("life-board", class extends View {
  /** @type {Scene | null} */
  scene = null;
  #pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d", { alpha: false }));
  #sizes = new ResizeObserver(() => this.#paint());
  #isDue = false;

  connectedCallback() {
    this.append(this.#pen.canvas);
    this.#sizes.observe(this);
  }

  disconnectedCallback() {
    this.#sizes.disconnect();
  }

  /** It waits for the rest of the page, which decides its size. */
  draw() {
    if (!this.#isDue) queueMicrotask(() => this.#paint());
    this.#isDue = true;
  }

  #paint() {
    this.#isDue = false;
    if (!this.scene) return;
    const [{ camera, palette, hasTeams, measure, paint }, { canvas }] = [this.scene, this.#pen];
    const room = this.getBoundingClientRect();
    measure(room.width, room.height, devicePixelRatio);
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const painter = new Painter(this.#pen, camera, palette, hasTeams);
    painter.ground(camera.region());
    paint(painter);
  }
});

/** @param {Scene} scene @param {Props} [props] */
export const board = (scene, props) => tag("life-board", { ...props, scene });

/** What each small picture was last painted from. @type {WeakMap<HTMLCanvasElement, unknown[]>} */
const painted = new WeakMap();

/**
 * A canvas that is painted again only when one of its facts, or the theme, has changed.
 * @param {unknown[]} facts @param {[width: number, height: number]} size
 * @param {(pen: CanvasRenderingContext2D) => void} paint @param {Props} [props]
 */
export const picture = (facts, [width, height], paint, props) => tag("canvas", {
  ...props,
  after(canvas) {
    props?.after?.(canvas);
    const now = [...facts, DARK.matches];
    if (painted.get(canvas)?.every((fact, at) => fact === now[at])) return;
    painted.set(canvas, now);
    paint(Object.assign(canvas, { width, height }).getContext("2d"));
  },
});

/** One cell of a state, or of a team. @param {string[]} palette @param {number} state */
export const sample = (palette, state, hasTeams = false) =>
  picture([palette[state], palette.length, state], [MARK_PIXELS, MARK_PIXELS], (pen) => {
    inksFor(palette, hasTeams).drawCells(pen, state, [[0, 0, MARK_PIXELS, MARK_PIXELS]]);
  }, { classes: { sample: true } });

/**
 * A pattern's picture, which is blank while the pattern is yet to come.
 * @param {Pick<wire.Inspected, "rows" | "cols" | "cells" | "states" | "palette"> | undefined} pattern @param {Props} [props]
 */
export const preview = (pattern, props, pixels = PREVIEW_PIXELS) => picture([pattern], [pixels, pixels], (pen) => {
  if (!pattern) return;
  const { rows, cols, cells, states, palette = [] } = pattern;
  const fit = pixels / Math.max(rows, cols, FEWEST_PREVIEW_CELLS);
  const size = Math.floor(fit) || fit;
  const [left, top] = [cols, rows].map((length) => Math.floor((pixels - length * size) / 2));
  const side = Math.max(1, size - Number(size > 6));
  const inks = states && inksFor(palette);
  pen.fillStyle = colour("live");
  for (const [at, [row, col]] of cells.entries()) {
    if (inks) inks.drawCells(pen, states[at], [[left + col * size, top + row * size, side, side]]);
    else pen.fillRect(left + col * size, top + row * size, side, side);
  }
}, props);

/**
 * Gives the function by which one list gets its patterns' pictures. Those in sight are fetched one
 * at a time, so that a search never waits for many.
 * @param {Session} session
 */
export function previewsFor(session) {
  /** @type {Map<string, wire.Inspected>} */
  const fetched = new Map();
  /** @type {WeakMap<Element, string>} */
  const patterns = new WeakMap();
  /** @type {Set<Element>} */
  const inSight = new Set();
  let isFetching = false;
  const sight = new IntersectionObserver(async (changes) => {
    for (const { target, isIntersecting } of changes) inSight[isIntersecting ? "add" : "delete"](target);
    if (isFetching) return;
    isFetching = true;
    for (const canvas of inSight) {
      const pattern = patterns.get(canvas) ?? "";
      inSight.delete(canvas);
      sight.unobserve(canvas);
      if (fetched.has(pattern)) continue;
      await session.query("inspect", { pattern }).then((found) => fetched.set(pattern, found), () => {}); // picking it will say why
      session.changed();
    }
    isFetching = false;
  });
  return (/** @type {string} */ pattern) => preview(fetched.get(pattern), {
    after: (canvas) => patterns.has(canvas) || (patterns.set(canvas, pattern) && sight.observe(canvas)),
  });
}
