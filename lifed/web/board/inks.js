// How each state looks, on the board and in every smaller picture.

import { MOST_STATES, colourIn, legibleColours, stateIn } from "../model/states.js";

/** @typedef {[across: number, down: number, width: number, height: number]} Box */

const KEPT_PALETTES = 64; // more than a page of the wall can show

const SMALLEST_MARK = 4; // device pixels; below this, every cell is a square
/** The teams' marks, as corners in a square of side 1: a disc, a square, a triangle and a diamond. */
const MARKS = [
  Array.from({ length: 16 }, (_, step) => [0.5 + 0.5 * Math.cos((step * Math.PI) / 8), 0.5 + 0.5 * Math.sin((step * Math.PI) / 8)]),
  [[0, 0], [1, 0], [1, 1], [0, 1]],
  [[0.5, 0], [1, 1], [0, 1]],
  [[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]],
];

/** One of the theme's. @param {string} name */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** One palette's colours under one theme. It never changes, so every picture shares it through `inksFor`. */
export class Inks {
  /** For each state, the four bytes of its pixel. State 0 is clear. */
  #pixels;

  /** @param {string[]} palette @param {boolean} hasMarks Whether the states are teams, each with a shape of its own. */
  constructor(palette, hasMarks) {
    this.marks = hasMarks ? MARKS : [];
    const known = legibleColours(palette, colourIn(colour("board")));
    // A frame can arrive before the status that has its palette.
    const unknown = colourIn(colour("faint"));
    const colours = Array.from({ length: MOST_STATES }, (_, state) => known[state] ?? unknown);
    this.colours = colours;
    this.styles = colours.map((parts) => `rgb(${parts})`);
    this.#pixels = new Uint32Array(Uint8Array.from(colours.flatMap((parts, state) => [...parts, state ? 255 : 0])).buffer);
  }

  /** Draws cells of one state. Every cell that is large enough to have a shape gets it here. @param {CanvasRenderingContext2D} pen @param {number} state @param {Box[]} boxes */
  drawCells(pen, state, boxes) {
    pen.fillStyle = this.styles[state];
    const mark = this.marks[state - 1];
    for (const [across, down, width, height] of boxes) {
      if (!mark || width < SMALLEST_MARK) {
        pen.fillRect(across, down, width, height);
        continue;
      }
      pen.beginPath();
      for (const [right, below] of mark) pen.lineTo(across + right * width, down + below * height);
      pen.fill();
    }
  }

  /** Sizes a canvas to a pixel a square, and fills it. @param {HTMLCanvasElement} picture @param {string[]} states Rows of two hex digits a square. */
  drawPixels(picture, states) {
    const image = new ImageData(states[0]?.length / 2 || 1, states.length || 1);
    const { width, height } = image;
    const pixels = new Uint32Array(image.data.buffer);
    for (const [row, line] of states.entries()) {
      for (let col = 0; col < width; col++) pixels[row * width + col] = this.#pixels[stateIn(line, col)];
    }
    if (picture.width !== width || picture.height !== height) Object.assign(picture, { width, height });
    picture.getContext("2d")?.putImageData(image, 0, 0);
  }
}

/** @type {Map<string, Inks>} */
const kept = new Map();

/** @param {string[]} palette */
export function inksFor(palette, hasMarks = false) {
  const key = `${colour("board")}${palette}${hasMarks}`;
  if (kept.size > KEPT_PALETTES) kept.clear();
  const inks = kept.get(key) ?? new Inks(palette, hasMarks);
  kept.set(key, inks);
  return inks;
}
