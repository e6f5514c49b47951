// The pattern in hand: picking it up, turning it, and landing it.

import { placeStamp } from "../match/placing.js";
import { Refusal } from "../model/refusal.js";
import { sizeOf } from "../model/words.js";
import { ask } from "../ui/dialog.js";

/** @import {Session} from "../net/session.js" */
/** @typedef {Pick<wire.Inspected, "rows" | "cols" | "cells"> & Partial<wire.Inspected>} Shape */

/** Its rows and columns are those from before it advanced, so its cells may lie outside them. */
export class Piece {
  /** @type {0 | 90 | 180 | 270} */
  rotate = 0;
  isFlipped = false;
  advance = 0;
  /** Its top left, while it does not follow the pointer. @type {Cell | null} */
  pinnedAt = null;

  /** @param {Shape} shape @param {import("../dialogs/opening.js").Source} source */
  constructor(shape, source = {}) {
    this.shape = shape;
    this.source = source;
  }

  get rows() {
    return this.rotate % 180 ? this.shape.cols : this.shape.rows;
  }

  get cols() {
    return this.rotate % 180 ? this.shape.rows : this.shape.cols;
  }

  /** Where one of its shape's cells is now. As in the daemon, the flip comes first. @param {Cell} cell @returns {Cell} */
  moved([row, col]) {
    const [bottom, right] = [this.shape.rows - 1, this.shape.cols - 1];
    if (this.isFlipped) col = right - col;
    if (this.rotate === 90) return [col, bottom - row];
    if (this.rotate === 180) return [bottom - row, right - col];
    return this.rotate === 270 ? [right - col, row] : [row, col];
  }

  /** @param {number} degrees Clockwise. */
  turn(degrees) {
    this.rotate = /** @type {Piece["rotate"]} */ ((this.rotate + degrees + 360) % 360);
  }

  /** A flip reverses the turns before it. */
  flip() {
    this.isFlipped = !this.isFlipped;
    this.turn((-2 * this.rotate) % 360);
  }
}

/** A pattern with its marks and walls among its cells. @param {Session} session @param {wire.Fields<"inspect">} fields @returns {Promise<Shape>} */
async function inspect(session, fields) {
  const { marks, offset, frame, ...found } = await session.request("inspect", fields);
  const [[down, across], [rows, cols]] = [offset ?? [0, 0], frame ?? [found.rows, found.cols]];
  const cells = [...found.cells, ...(marks ?? [])].map(([row, col]) => /** @type {Cell} */ ([row + down, col + across]));
  const states = marks?.length ? (found.states ?? []).concat(marks.map((mark) => mark[2])) : found.states;
  return { ...found, rows, cols, cells, states };
}

/** @param {Session} session @param {Piece} piece */
async function refresh(session, piece) {
  const { source, advance } = piece;
  const shape = await inspect(session, { ...source, advance });
  if (piece.advance !== advance) return;
  piece.shape = shape;
  if (!shape.cells.length) session.model.say("Nothing is left of it at this generation.");
}

/** The count changes at once, so it lands as asked even if its picture is still on the way. @param {Session} session @param {Piece} piece @param {number} generations */
export async function advancePiece(session, piece, generations) {
  if (session.model.match) throw new Refusal("A stamp cannot be advanced.");
  if (piece.advance + generations < 0) throw new Refusal("The piece is at its first generation.");
  piece.advance += generations;
  await refresh(session, piece).catch((refusal) => {
    piece.advance = Math.max(0, piece.advance - generations);
    throw refusal;
  });
}

/** Under its own rule a pattern keeps its marks, which can make it larger. @param {Session} session @param {Piece} piece */
export async function useItsRule(session, piece) {
  if (!piece.shape.rule) return;
  await session.request("rule", { rule: piece.shape.rule });
  await Promise.all([session.refreshStatus(), refresh(session, piece)]);
}

/** @param {Session} session @param {Piece["source"]} source */
export async function pickUp(session, source) {
  const { model } = session;
  if (model.match) throw new Refusal("A match takes only drawn cells and stamps.");
  const piece = new Piece(await inspect(session, source), source);
  const { cells, name, rule, states } = piece.shape;
  const fits = () => piece.rows <= model.camera.board.rows && piece.cols <= model.camera.board.cols;
  const isForeign = () => Boolean(states && rule && rule !== model.status?.rule);
  if (!cells.length) throw new Refusal("There are no live cells in that.");
  if (!fits() && !model.camera.isHexagonal) piece.turn(90);
  if (!fits()) {
    throw new Refusal(`The pattern is ${sizeOf(piece.shape)}, but the board is ${sizeOf(model.camera.board)}`, { reason: "out_of_bounds" });
  }
  const question = `${name ?? "It"} is a pattern for ${rule}, and this game runs ${model.status?.rule}. Change the rule?`;
  if (source.pattern && isForeign() && model.may("rule") && (await ask(session, question, "Change the rule"))) {
    await useItsRule(session, piece);
  }
  model.deselect();
  model.piece = piece;
  const remedy = model.may("rule") ? "" : ", which only a host can change to";
  if (isForeign()) model.say(`It is a pattern for the rule ${rule}${remedy}.`, false, () => model.piece === piece && isForeign());
  if (piece.rotate) model.say("It was turned on its side to fit the board.", false, () => model.piece === piece);
  session.focus("board");
}

/** The fields that say what the ghost is, and where. @param {Session["model"]} model @param {Piece} piece @returns {wire.Fields<"outcomes">} */
export function placing(model, piece) {
  const { source, rotate, advance, isFlipped } = piece;
  return { ...source, at: model.placeOf(piece), rotate, advance, flip: isFlipped ? "horizontal" : null };
}

/** @param {Session} session @param {Piece} piece */
export async function land(session, piece) {
  const { model, visitor } = session;
  if (model.match) return placeStamp(session, model.cellsOf(piece));
  model.piece = null;
  await session.request("place", { ...placing(model, piece), mode: visitor.pasteMode }).catch((refusal) => {
    if (refusal.code === "out_of_bounds" || !model.may("place")) model.piece ??= piece; // it can be tried elsewhere, or later
    throw refusal;
  });
}
