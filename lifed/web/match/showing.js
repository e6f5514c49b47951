// Boards that only this person sees: a preview of their move, and the replay of a finished match.

import { inksFor } from "../board/inks.js";
import { saveFile } from "../dialogs/files.js";
import { Refusal } from "../model/refusal.js";
import { stateIn } from "../model/states.js";
import { make } from "../ui/dom.js";
import { Gif } from "./gif.js";
import { pause, requestPatiently } from "./patience.js";
import { beginPlacing } from "./placing.js";

/** @import {Inks} from "../board/inks.js" */
/** @import {Showing} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */

const FRAME_MILLISECONDS = 45;
const PREVIEW_MILLISECONDS = 3000; // at most, however long the round and however slow the link
const LAST_FRAME_MILLISECONDS = 1200;
const MOST_ARENA_PREVIEW = 60; // generations
const MOST_FRAMES = 500; // of a replay or a GIF; a longer match skips generations evenly
const [GIF_CELL_PIXELS, GIF_SIDE_PIXELS] = [8, 640]; // the most of each
const [GIF_FRAME_HUNDREDTHS, GIF_LAST_FRAME_HUNDREDTHS] = [6, 250];

/** @param {Session} session */
const wholeBoard = ({ model }) => ({ ...model.camera.board, scale: 1 });

/** Pressed again, it ends the preview. @param {Session} session */
export async function togglePreview(session) {
  const { model } = session;
  const wasShowing = Boolean(model.showing);
  const match = beginPlacing(session);
  if (wasShowing) return;
  const last = Math.min(match.generations, match.kind === "arena" ? MOST_ARENA_PREVIEW : 10_000);
  /** @type {Showing} */
  const showing = { kind: "preview", generation: 0, isPlaying: true, board: null };
  const start = performance.now();
  model.showing = showing;
  try {
    while (model.showing === showing && showing.isPlaying) {
      showing.generation = Math.min(last, Math.floor((last * (performance.now() - start)) / PREVIEW_MILLISECONDS));
      showing.isPlaying = showing.generation < last;
      const fields = { ...wholeBoard(session), cells: model.seat.move, generations: showing.generation };
      showing.board = await requestPatiently(session, "preview", fields);
      session.changed();
      await pause(showing.isPlaying ? FRAME_MILLISECONDS : LAST_FRAME_MILLISECONDS);
    }
  } finally {
    if (model.showing === showing) model.showing = null;
  }
}

/** Shows a generation of the finished match, and if asked plays on from there. One request is under way at a time. @param {Session} session @param {number} generation */
export function showReplay(session, generation, isPlaying = false) {
  const { model } = session;
  const last = model.match?.replay ?? 0;
  /** @type {Showing} */
  const showing = { kind: "replay", generation, isPlaying, board: model.showing?.board ?? null };
  model.showing = showing;
  return session.inTurn(async () => {
    while (model.showing === showing) {
      showing.board = await requestPatiently(session, "replay", { ...wholeBoard(session), generation: showing.generation });
      showing.isPlaying &&= showing.generation < last;
      session.changed();
      if (!showing.isPlaying) return;
      await pause(FRAME_MILLISECONDS);
      showing.generation = Math.min(last, showing.generation + Math.ceil(last / MOST_FRAMES));
    }
  }).finally(() => (showing.isPlaying = false));
}

/** @param {Session} session */
export function toggleReplay(session) {
  const { showing, match } = session.model;
  const generation = showing && showing.generation < (match?.replay ?? 0) ? showing.generation : 0;
  return showReplay(session, generation, !showing?.isPlaying);
}

/** The pixels of a team's mark, as pairs of row and column. @param {Inks} inks @param {number} team @param {number} side */
function pixelsOfMark(inks, team, side) {
  const picture = Object.assign(make("canvas"), { width: side, height: side });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  const filled = side > 4 ? side - 1 : side;
  inks.drawCells(pen, team, [[0, 0, filled, filled]]);
  const { data } = pen.getImageData(0, 0, side, side);
  const covered = Array.from({ length: side * side }, (_, at) => at).filter((at) => data[4 * at + 3] > 100);
  return covered.map((at) => [Math.floor(at / side), at % side]);
}

/** @param {Session} session */
export async function saveGif(session) {
  const { model } = session;
  const last = model.match?.replay ?? null;
  if (last === null) throw new Refusal("not_found", "There is no finished match to save.");
  const view = wholeBoard(session);
  const side = Math.max(1, Math.min(GIF_CELL_PIXELS, Math.floor(GIF_SIDE_PIXELS / Math.max(view.rows, view.cols))));
  const [width, height] = [view.cols * side, view.rows * side];
  const inks = inksFor(model.palette, true);
  const marks = model.palette.map((_, state) => (state ? pixelsOfMark(inks, state, side) : []));
  const gif = new Gif(width, height, inks.colours.slice(0, marks.length));
  const stride = Math.ceil(last / MOST_FRAMES) || 1;
  await session.withProgress("Making the GIF", async (onProgress) => {
    for (let frame = 0; frame <= Math.ceil(last / stride); frame++) {
      const generation = Math.min(frame * stride, last);
      const { states } = await requestPatiently(session, "replay", { ...view, generation });
      if (model.progress?.isCancelled) throw new Refusal("cancelled", "Cancelled: no GIF was saved.");
      const pixels = new Uint8Array(width * height);
      for (const [row, line] of states.entries()) {
        for (let col = 0; col < view.cols; col++) {
          const state = stateIn(line, col);
          for (const [down, across] of marks[state]) pixels[(row * side + down) * width + col * side + across] = state;
        }
      }
      gif.addFrame(pixels, generation < last ? GIF_FRAME_HUNDREDTHS : GIF_LAST_FRAME_HUNDREDTHS);
      onProgress(BigInt(generation), BigInt(last));
    }
  });
  saveFile(`${model.hello?.game}.gif`, gif.finish());
}
