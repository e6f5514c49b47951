// Small pictures of patterns.

import { colour, inksFor } from "../board/inks.js";
import { requestPatiently } from "../match/patience.js";
import { make } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */
/** @import {Inspected} from "../types.js" */

const PREVIEW_PIXELS = 112;

/** @param {HTMLCanvasElement} preview @param {Inspected} pattern */
function drawPreview(preview, { rows, cols, cells, states, palette = [] }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (preview.getContext("2d"));
  const fit = Math.min(PREVIEW_PIXELS / Math.max(rows, cols), 16);
  const size = Math.floor(fit) || fit;
  const [left, top] = [cols, rows].map((length) => Math.floor((PREVIEW_PIXELS - length * size) / 2));
  const side = Math.max(1, size - Number(size > 6));
  pen.fillStyle = colour("live");
  const inks = states && inksFor(palette);
  for (const [at, [row, col]] of cells.entries()) {
    if (inks) inks.drawCells(pen, states[at], [[left + col * size, top + row * size, side, side]]);
    else pen.fillRect(left + col * size, top + row * size, side, side);
  }
}

/** A pattern's picture, which is blank if the pattern is yet to come. @param {Inspected} [pattern] */
export function makePreview(pattern) {
  const preview = Object.assign(make("canvas"), { width: PREVIEW_PIXELS, height: PREVIEW_PIXELS });
  if (pattern) drawPreview(preview, pattern);
  return preview;
}

/** The pictures of one list, which owns it. Those in sight are fetched one at a time, so that a search never waits for many. */
export class Previews {
  #session;
  /** In sight, and still blank. @type {Set<HTMLCanvasElement>} */
  #wanted = new Set();
  #isFetching = false;
  #sight = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) this.#wanted[isIntersecting ? "add" : "delete"](/** @type {HTMLCanvasElement} */ (target));
    if (!this.#isFetching) this.#fetchWanted();
  });

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {string} pattern A name that `inspect` takes. */
  of(pattern) {
    const preview = makePreview();
    preview.dataset.pattern = pattern;
    this.#sight.observe(preview);
    return preview;
  }

  async #fetchWanted() {
    this.#isFetching = true;
    for (const preview of this.#wanted) {
      this.#wanted.delete(preview);
      this.#sight.unobserve(preview);
      const asked = requestPatiently(this.#session, "inspect", { pattern: preview.dataset.pattern });
      await asked.then((pattern) => drawPreview(preview, pattern), () => {}); // picking it will say why
    }
    this.#isFetching = false;
  }
}
