// Strokes, and the ghost of a pattern that is about to land.

import { holds } from "../model/camera.js";
import { say } from "../ui/dom.js";
import { lineBetween } from "../model/lines.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Cell} from "../types.js" */

/** @param {Session} session @param {boolean} alive */
export function beginStroke({ model }, alive) {
  /** @type {Stroke} */
  const stroke = { alive, cells: new Map(), hasLanded: false };
  model.strokes.push(stroke);
  return stroke;
}

/** Adds an unbroken line. @param {Session} session @param {Stroke} stroke @param {Cell} start @param {Cell} end */
export function extendStroke({ model }, stroke, start, end) {
  for (const cell of lineBetween(start, end)) {
    if (holds(model.camera.board, cell)) stroke.cells.set(String(cell), cell);
  }
}

/** @param {Session} session @param {Stroke} stroke */
export function abandonStroke({ model }, stroke) {
  model.strokes = model.strokes.filter((other) => other !== stroke);
}

/** A whole stroke is one edit. @param {Session} session @param {Stroke} stroke */
export async function sendStroke(session, stroke) {
  try {
    if (!stroke.cells.size) return;
    await session.request("set", { cells: [...stroke.cells.values()], alive: stroke.alive });
    stroke.hasLanded = true;
  } finally {
    if (!stroke.hasLanded) abandonStroke(session, stroke);
  }
}

/** @param {Session} session @param {Cell} cell */
export function toggle(session, cell) {
  const stroke = beginStroke(session, !session.model.isAlive(cell));
  extendStroke(session, stroke, cell, cell);
  return sendStroke(session, stroke);
}

/** @param {Session} session @param {{pattern: string} | {text: string}} source */
export async function raiseGhost(session, source) {
  const found = await session.request("inspect", source);
  session.model.ghost = { ...found, source, rotate: 0, flip: false };
  say("Click, tap or press Enter to place it. R rotates, F flips, Escape cancels.");
}

/** @param {Session} session */
export function rotateGhost({ model: { ghost } }) {
  if (!ghost) return;
  ghost.cells = ghost.cells.map(([row, col]) => [col, ghost.rows - 1 - row]);
  [ghost.rows, ghost.cols, ghost.rotate] = [ghost.cols, ghost.rows, (ghost.rotate + 90) % 360];
}

/** The daemon flips first, and that reverses any turn. @param {Session} session */
export function flipGhost({ model: { ghost } }) {
  if (!ghost) return;
  ghost.cells = ghost.cells.map(([row, col]) => [row, ghost.cols - 1 - col]);
  [ghost.flip, ghost.rotate] = [!ghost.flip, (360 - ghost.rotate) % 360];
}

/** @param {Session} session */
export function dropGhost({ model }) {
  model.ghost = null;
  say("");
}

/** @param {Session} session */
export async function landGhost(session) {
  const { ghost } = session.model;
  if (!ghost) return;
  const at = session.model.placeOf(ghost);
  dropGhost(session);
  await session.request("place", { ...ghost.source, at, rotate: ghost.rotate, flip: ghost.flip ? "horizontal" : null });
}
