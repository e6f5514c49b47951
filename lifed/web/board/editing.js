// Strokes, and the ghost of a pattern that is about to land.

import { ask } from "../dialogs/asking.js";
import { beginPlacing, placeStamp, placeStroke } from "../match/placing.js";
import { holds } from "../model/geometry.js";
import { lineBetween } from "../model/lines.js";
import { sizeOf } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Cell, Inspected} from "../types.js" */

const SMALLEST_DRAWABLE_CELL = 2;
const NEXT_PASTE_MODE = /** @type {const} */ ({ or: "xor", xor: "copy", copy: "or" });

/** Throws the reason why no stroke can begin, if there is one. @param {Session} session */
export function checkMayDraw(session) {
  const { model } = session;
  const isTooSmall = () => model.camera.size < SMALLEST_DRAWABLE_CELL || model.camera.scale() > 1;
  if (model.match) beginPlacing(session);
  else model.checkMayEdit();
  if (isTooSmall()) throw new Refusal("forbidden", "The cells are too small to draw on: zoom in first.", isTooSmall);
}

/** @param {Session} session @param {number} state */
export function beginStroke({ model }, state) {
  /** @type {Stroke} */
  const stroke = { state, cells: new Map(), isConfirmed: false };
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

/** A whole stroke is one edit, or in a match one change to the move. @param {Session} session @param {Stroke} stroke */
export async function sendStroke(session, stroke) {
  try {
    if (!stroke.cells.size) throw new Refusal("out_of_bounds", "That is off the board.");
    if (session.model.match) {
      abandonStroke(session, stroke);
      await placeStroke(session, stroke);
      return;
    }
    const { cells, state } = stroke;
    await session.change("set", { cells: [...cells.values()], ...(state > 1 ? { state } : { alive: state === 1 }) });
    stroke.isConfirmed = true;
  } finally {
    if (!stroke.isConfirmed) abandonStroke(session, stroke);
  }
}

/** Gives a cell the chosen state, or empties it if it has that one. @param {Session} session @param {Cell} cell */
export function toggle(session, cell) {
  checkMayDraw(session);
  const { model } = session;
  const stroke = beginStroke(session, !model.match && model.stateOf(cell) === model.drawingState ? 0 : model.drawingState);
  extendStroke(session, stroke, cell, cell);
  return sendStroke(session, stroke);
}

/** A pattern with its marks and walls among its cells. Once advanced, they may lie outside its rows and columns. @param {Session} session @param {object} source @returns {Promise<Inspected>} */
async function inspect(session, source, advance = 0) {
  const { marks = [], offset: [down, across] = [0, 0], frame, ...found } = await session.request("inspect", { ...source, advance });
  const [rows, cols] = frame ?? [found.rows, found.cols];
  const cells = [...found.cells, ...marks].map(([row, col]) => /** @type {Cell} */ ([row + down, col + across]));
  const states = marks.length ? (found.states ?? []).concat(marks.map((mark) => mark[2])) : found.states;
  return { ...found, rows, cols, cells, states };
}

/** Fetches the piece in hand again, and turns it as it was turned. @param {Session} session */
async function refreshGhost(session) {
  const { model } = session;
  const { ghost } = model;
  if (!ghost) return;
  const { advance } = ghost;
  const found = await inspect(session, ghost.source, advance);
  if (model.ghost !== ghost || ghost.advance !== advance) return;
  const { flip, rotate } = ghost;
  Object.assign(ghost, found, { rotate: 0, flip: false });
  if (flip) flipGhost(session);
  while (ghost.rotate !== rotate) rotateGhost(session);
  if (!found.cells.length) model.say("Nothing is left of it at this generation.");
}

/** The count changes at once, so a piece lands as asked even if its picture is still on the way. @param {Session} session @param {number} generations */
export async function advanceGhost(session, generations) {
  const { ghost, match } = session.model;
  if (!ghost) return;
  if (match) throw new Refusal("forbidden", "A stamp cannot be advanced.");
  if (ghost.advance + generations < 0) throw new Refusal("bad_request", "The piece is at its first generation.");
  ghost.advance += generations;
  await refreshGhost(session).catch((refusal) => {
    ghost.advance = Math.max(0, ghost.advance - generations);
    throw refusal;
  });
}

/** @param {Session} session */
export function changePasteMode({ model }) {
  if (!model.match) model.pasteMode = NEXT_PASTE_MODE[model.pasteMode];
}

/** A library pattern with states is of little use under another rule, so a host is offered its own. Says whether it was taken. @param {Session} session @param {Inspected} pattern */
async function offerRule(session, { name, rule, states }) {
  const { role, status } = session.model;
  if (!states || rule === status?.rule || role !== "host") return false;
  if (!(await ask(`${name ?? "It"} is a pattern for ${rule}, and this game runs ${status?.rule}. Change the rule?`, "Change the rule"))) return false;
  await session.change("rule", { rule });
  await session.refreshStatus();
  return true;
}

/** Under its own rule a pattern keeps its marks, which can make it larger. @param {Session} session */
export async function useGhostsRule(session) {
  const rule = session.model.ghost?.rule;
  if (!rule) return;
  await session.change("rule", { rule });
  await refreshGhost(session);
}

/** @param {Session} session @param {{pattern: string} | {data: string}} source */
export async function raiseGhost(session, source) {
  const { model } = session;
  model.checkMayEdit();
  if (model.match) throw new Refusal("forbidden", "A match takes only drawn cells and stamps.");
  const found = await inspect(session, source);
  const { board } = model.camera;
  const fits = (/** @type {number} */ rows, /** @type {number} */ cols) => rows <= board.rows && cols <= board.cols;
  if (!found.cells.length) throw new Refusal("not_found", "There are no live cells in that.");
  if (!fits(found.rows, found.cols) && !fits(found.cols, found.rows)) {
    throw new Refusal("out_of_bounds", `The pattern is ${sizeOf(found)}, but the board is ${sizeOf(board)}`);
  }
  if ("pattern" in source && (await offerRule(session, found))) Object.assign(found, await inspect(session, source));
  model.selection = model.anchor = null;
  model.ghost = { ...found, source, rotate: 0, flip: false, advance: 0 };
  const isForeign = () => Boolean(model.ghost && found.rule && found.rule !== model.status?.rule);
  const remedy = model.role === "host" ? "" : ", which only a host can change to";
  if (found.states && isForeign()) model.say(`It is a pattern for the rule ${found.rule}${remedy}.`, false, isForeign);
  if (fits(found.rows, found.cols)) return;
  rotateGhost(session);
  model.say("It was turned on its side to fit the board.", false, () => Boolean(model.ghost));
}

/** @param {Session} session */
export function rotateGhost({ model: { ghost } }) {
  if (!ghost) return;
  ghost.cells = ghost.cells.map(([row, col]) => [col, ghost.rows - 1 - row]);
  [ghost.rows, ghost.cols, ghost.rotate] = [ghost.cols, ghost.rows, (ghost.rotate + 90) % 360];
}

/** @param {Session} session */
export function rotateGhostBack(session) {
  for (let turn = 0; turn < 3; turn++) rotateGhost(session);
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
}

/** @param {Session} session */
export async function landGhost(session) {
  const { ghost } = session.model;
  if (!ghost) return;
  const at = session.model.placeOf(ghost);
  if (session.model.match) {
    await placeStamp(session, ghost.cells.map(([row, col]) => [at[0] + row, at[1] + col]));
    return;
  }
  session.model.checkMayEdit();
  dropGhost(session);
  const { source, rotate, advance } = ghost;
  const fields = { ...source, at, rotate, advance, flip: ghost.flip ? "horizontal" : null, mode: session.model.pasteMode };
  await session.change("place", fields).catch((/** @type {Refusal} */ refusal) => {
    if (refusal.code === "out_of_bounds") session.model.ghost ??= ghost; // it can be tried elsewhere
    throw refusal;
  });
}
