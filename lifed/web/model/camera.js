// Which cells are on the canvas, and where. Lengths are CSS pixels.

/** @import {Cell, Region} from "../types.js" */

/** @type {Region} */
export const PLANE = { top: -(2 ** 52), left: -(2 ** 52), rows: 2 ** 53, cols: 2 ** 53 };
const LARGEST_CELL = 64;
const LARGEST_FITTED_CELL = 28;
const MOST_SQUARES = 250_000; // in a frame

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @param {Region} region @param {Cell} cell @returns {Cell} */
export const nearest = (region, [row, col]) => [
  clamp(row, region.top, region.top + region.rows - 1),
  clamp(col, region.left, region.left + region.cols - 1),
];

/** @param {Region} region @param {Cell} cell */
export const holds = (region, cell) => String(nearest(region, cell)) === String(cell);

/** @param {Region} one @param {Region} other @returns {Region} */
export function overlap(one, other) {
  const [top, left] = nearest(other, [one.top, one.left]);
  const [bottom, right] = nearest(other, [one.top + one.rows - 1, one.left + one.cols - 1]);
  return { top, left, rows: bottom - top + 1, cols: right - left + 1 };
}

export class Camera {
  width = 1;
  height = 1;
  size = 10; // of a cell
  row = 0; // at the middle of the canvas
  col = 0;
  board = PLANE;
  /** What stays fitted until the viewer moves. @type {Region | null} */
  fitted = null;
  /** The person whose view this one follows. @type {number | null} */
  following = null;

  /** @param {number} width @param {number} height */
  resize(width, height) {
    [this.width, this.height] = [Math.max(width, 1), Math.max(height, 1)];
    if (this.fitted) this.fit(this.fitted);
  }

  /** @param {Region} region */
  fit(region) {
    const size = Math.min(0.96 * Math.min(this.width / region.cols, this.height / region.rows), LARGEST_FITTED_CELL);
    const pixels = size * devicePixelRatio; // whole ones make every cell alike
    this.size = pixels > 4 ? Math.floor(pixels) / devicePixelRatio : size;
    [this.row, this.col] = [region.top + region.rows / 2, region.left + region.cols / 2];
    this.fitted = region;
  }

  /** @param {number} across @param {number} down */
  pan(across, down) {
    const { top, left, rows, cols } = this.board;
    this.row = clamp(this.row + down / this.size, top, top + rows);
    this.col = clamp(this.col + across / this.size, left, left + cols);
    this.fitted = this.following = null;
  }

  /** Keeps the cell at a point where it is. @param {number} factor */
  zoom(factor, across = this.width / 2, down = this.height / 2) {
    const smallest = Math.min(this.width / this.board.cols, this.height / this.board.rows, 8) / 2;
    const growth = clamp(this.size * factor, smallest, LARGEST_CELL) / this.size;
    this.size *= growth;
    this.pan((across - this.width / 2) * (growth - 1), (down - this.height / 2) * (growth - 1));
  }

  /** @param {Cell} cell */
  reveal(cell) {
    if (holds(this.region(), cell)) return;
    this.pan((cell[1] - this.col) * this.size, (cell[0] - this.row) * this.size);
  }

  /** @param {number} across @param {number} down @returns {Cell} */
  cellAt(across, down) {
    return [
      Math.floor(this.row + (down - this.height / 2) / this.size),
      Math.floor(this.col + (across - this.width / 2) / this.size),
    ];
  }

  /** The cells in sight. */
  region() {
    const [top, left] = this.cellAt(0, 0);
    const [bottom, right] = this.cellAt(this.width, this.height);
    return overlap({ top, left, rows: bottom - top + 1, cols: right - left + 1 }, this.board);
  }

  /** How many cells a side each square of a frame stands for. */
  scale() {
    const { rows, cols } = this.region();
    const least = Math.max(1, 1 / this.size, Math.sqrt((rows * cols) / MOST_SQUARES));
    return 2 ** Math.min(53, Math.ceil(Math.log2(least)));
  }
}
