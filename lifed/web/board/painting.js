// Draws the board. Every edge falls on a whole device pixel, which keeps it crisp at any zoom.

import { PLANE, overlap } from "../model/geometry.js";
import { colourOf, find } from "../ui/dom.js";

/** @import {Model, Stroke} from "../model/model.js" */
/** @import {Cell, Frame, Region} from "../types.js" */

const SMALLEST_GRIDDED_CELL = 8;
const MOST_GHOST_CELLS = 20_000;

export const canvas = find("#board", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** @param {string} name */
export const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);

class Painter {
  /** @param {Model} model */
  constructor({ camera }) {
    this.camera = camera;
    this.gap = camera.size >= SMALLEST_GRIDDED_CELL ? 1 : 0;
  }

  /** @param {number} col */
  across(col) {
    const { camera } = this;
    return Math.round(((col - camera.col) * camera.size + camera.width / 2) * devicePixelRatio);
  }

  /** @param {number} row */
  down(row) {
    const { camera } = this;
    return Math.round(((row - camera.row) * camera.size + camera.height / 2) * devicePixelRatio);
  }

  /** @param {number} row @param {number} col @returns {[number, number, number, number]} */
  box(row, col, rows = 1, cols = rows) {
    const [left, top] = [this.across(col) + this.gap, this.down(row) + this.gap];
    return [left, top, Math.max(1, this.across(col + cols) - left), Math.max(1, this.down(row + rows) - top)];
  }

  /** @param {Region} region The part of the board in sight. */
  ground({ top, left, rows, cols }) {
    const [across, down, width, height] = this.box(top, left, rows, cols);
    const rim = this.camera.board === PLANE ? 0 : Math.ceil(devicePixelRatio);
    this.fill(colour("beyond"), [0, 0, canvas.width, canvas.height]);
    this.fill(colour("line"), [across - rim, down - rim, width + 2 * rim, height + 2 * rim]);
    this.fill(colour("board"), [across, down, width, height]);
    if (!this.gap) return;
    pen.fillStyle = colour("grid");
    for (let row = 1; row < rows; row++) pen.fillRect(across, this.down(top + row), width, 1);
    for (let col = 1; col < cols; col++) pen.fillRect(this.across(left + col), down, 1, height);
  }

  /** @param {Frame} frame @param {Frame | null} earlier */
  frame({ top, left, scale, grid }, earlier) {
    const [live, born] = [colour("live"), colour("accent")];
    const before = scale === 1 && earlier?.scale === 1 ? earlier : null;
    for (const isNew of before ? [false, true] : [false]) {
      pen.fillStyle = isNew ? born : live;
      grid.forEach((line, row) => {
        const old = before?.grid[top + row - before.top];
        for (let col = line.indexOf("X"); col >= 0; col = line.indexOf("X", col + 1)) {
          const wasDead = old?.[left + col - (before?.left ?? 0)] === ".";
          if (wasDead === isNew) pen.fillRect(...this.box(top + row * scale, left + col * scale, scale));
        }
      });
    }
  }

  /** Until the daemon confirms a stroke, its cells are only outlined. @param {Stroke} stroke */
  stroke({ alive, cells, isConfirmed }) {
    const [ink, paper, outline] = [colour(alive ? "live" : "board"), colour("board"), colour(alive ? "ghost" : "error")];
    for (const cell of cells.values()) {
      const [across, down, width, height] = this.box(...cell);
      const rim = Math.ceil(width / 6);
      this.fill(isConfirmed ? ink : outline, [across, down, width, height]);
      if (!isConfirmed && width > 3 * rim) this.fill(paper, [across + rim, down + rim, width - 2 * rim, height - 2 * rim]);
    }
  }

  /** Cut off just out of sight, since a region may be far larger than a canvas can draw. @param {Region} region */
  #boxInSight(region) {
    const sight = this.camera.region();
    const { top, left, rows, cols } = overlap(region, { top: sight.top - 1, left: sight.left - 1, rows: sight.rows + 2, cols: sight.cols + 2 });
    return this.box(top, left, rows, cols);
  }

  /** @param {Region} region */
  selection(region) {
    const box = this.#boxInSight(region);
    this.fill(colour("selected"), box);
    pen.strokeStyle = colour("ghost");
    pen.lineWidth = Math.ceil(devicePixelRatio);
    pen.strokeRect(...box);
  }

  /** Where a task lets cells be added. @param {Region} region */
  area(region) {
    pen.strokeStyle = colour("accent");
    pen.lineWidth = 2 * Math.ceil(devicePixelRatio);
    pen.setLineDash([4 * pen.lineWidth, 2 * pen.lineWidth]);
    pen.strokeRect(...this.#boxInSight(region));
    pen.setLineDash([]);
  }

  /** @param {string} ink @param {[number, number, number, number]} box */
  fill(ink, box) {
    pen.fillStyle = ink;
    pen.fillRect(...box);
  }

  /** @param {Cell} cell @param {string} ink */
  cursor(cell, ink, label = "") {
    const [across, down, width, height] = this.box(...cell);
    pen.strokeStyle = pen.fillStyle = ink;
    pen.lineWidth = 2 * Math.ceil(devicePixelRatio / 2);
    pen.strokeRect(across - 1, down - 1, width + 2, height + 2);
    pen.font = `600 ${12 * devicePixelRatio}px system-ui, sans-serif`;
    pen.fillText(label, across + width + 4 * devicePixelRatio, down - 2 * devicePixelRatio);
  }
}

/** @param {Model} model */
export function drawBoard(model) {
  const { camera, ghost } = model;
  const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const painter = new Painter(model);
  painter.ground(camera.region());
  if (model.frame) painter.frame(model.frame, model.earlier);
  for (const stroke of model.strokes) painter.stroke(stroke);
  if (model.status?.task?.area) painter.area(model.status.task.area);
  if (model.selection) painter.selection(model.selection);
  if (ghost) {
    const [[top, left], ink] = [model.placeOf(ghost), colour("ghost")];
    for (let at = 0; at < ghost.cells.length; at += Math.ceil(ghost.cells.length / MOST_GHOST_CELLS)) {
      painter.fill(ink, painter.box(top + ghost.cells[at][0], left + ghost.cells[at][1]));
    }
  } else if (model.cursor && !model.isPhone) painter.cursor(model.cursor, colour("ghost"));
  for (const { id, name, cursor } of model.others) if (cursor) painter.cursor(cursor, colourOf(id), name);
}
