// What each key does, and keeping the focus where keys reach the game.

import { toggle } from "../board/drawing.js";
import { advancePiece, land, useItsRule } from "../board/piece.js";
import { copy, copyBoard, erase, explain, identify, markCorner, selectAll, transforms } from "../board/selection.js";
import { takeCensus } from "../dialogs/census.js";
import { chooseToLoad, download, openSave, pasteClipboard } from "../dialogs/files.js";
import { openGames } from "../dialogs/games.js";
import { openHistory, revert } from "../dialogs/history.js";
import { openAbout, openLibrary } from "../dialogs/library.js";
import { openPopulations } from "../dialogs/populations.js";
import { openCustom, openSettings } from "../dialogs/settings.js";
import { changeState, openStates, takeState } from "../dialogs/states.js";
import { changeSpeed, changeStride, openJump, openStride, stepBack, stepForward } from "../dialogs/time.js";
import { beginLine, goToOwnBoard } from "../lesson/strip.js";
import { check, reset, startAgain } from "../lesson/task.js";
import { openWall } from "../lesson/wall.js";
import { MATCH_KEYS } from "../match/controls.js";
import { goToPlay } from "../match/starting.js";
import { PLANE, isEndless, nearest } from "../model/geometry.js";
import { SHUT_OUT } from "../net/link.js";
import { listOutcomes } from "../questions/outcomes.js";
import { askOrigin, askParent } from "../questions/past.js";
import { takePick } from "../questions/picking.js";
import { button } from "../ui/controls.js";

/** @import {Piece} from "../board/piece.js" */
/** @import {Action, Session} from "../net/session.js" */
/** @import {ButtonProps} from "../ui/controls.js" */
/** @typedef {Record<string, Action>} Keys */

const PAN_PIXELS = 60;
const NEXT_PASTE_MODE = /** @type {const} */ ({ or: "xor", xor: "copy", copy: "or" });
/** @type {Record<string, Cell | undefined>} */
const ARROWS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };

/** @param {string} key @returns {Action} */
const placeFromMenu = (key) => async (session) => {
  const [top, left] = (await session.request("place", { pattern: `pattern${key}` })).at;
  const { rows = 1, cols = 1 } = session.model.menu[key] ?? {};
  session.model.camera.reveal({ top, left, rows, cols });
};

/** The pattern; and pressed again, the board. @param {Session} session */
async function fit(session) {
  const { model } = session;
  const { camera } = model;
  if (model.match) return model.toggleMatchView();
  const { bounds } = await session.request("status", {});
  const isAgain = JSON.stringify(camera.fitted?.region) === JSON.stringify(bounds);
  model.following.stop();
  if (bounds && !(isAgain && camera.board !== PLANE)) camera.fit(bounds);
  else if (isEndless(camera.board)) model.goHome();
  else camera.fit(camera.board);
}

/** Ends one thing: a long command, else the selection, else a census's marks, else the cursor and any following. @param {Session} session */
function backOut(session) {
  const { model } = session;
  if (model.jobs.some(({ label }) => label)) session.cancel();
  else if (model.selection) model.deselect();
  else if (model.located) model.located = null;
  else {
    model.cursor = null;
    model.following.stop();
  }
}

/** @param {Session} session */
function quit({ model, link, visitor, seek }) {
  seek.stop();
  visitor.forget();
  if (SHUT_OUT.some((state) => state === model.link)) model.say("You are already out of this game.");
  else link.leave();
}

/** @type {Keys} */
const KEYS = {
  i: (session) => session.request("place", { pattern: "u", replace: true }),
  p: (session) => session.request("play", {}),
  s: (session) => session.request("stop", {}),
  c: (session) => session.request("clear", {}),
  1: placeFromMenu("1"),
  2: placeFromMenu("2"),
  3: placeFromMenu("3"),
  t: openCustom,
  a: openSave,
  l: chooseToLoad,
  q: quit,
  n: stepForward,
  b: stepBack,
  "\\": reset,
  "}": changeStride(1),
  "{": changeStride(-1),
  "^": openStride,
  "%": takeCensus,
  _: openPopulations,
  '"': openAbout,
  j: openJump,
  u: (session) => revert(session, "takeback"),
  r: (session) => revert(session, "putback"),
  h: openHistory,
  "]": changeSpeed(1),
  "[": changeSpeed(-1),
  o: openLibrary,
  z: (session) => session.request("random", session.model.selection ?? session.model.camera.region()),
  m: markCorner,
  y: (session) => (session.model.selection ? copy(session) : copyBoard(session)),
  x: (session) => copy(session, true),
  e: erase,
  delete: erase,
  v: (session) => pasteClipboard(session, session.visitor.clipboard),
  d: identify,
  "?": explain,
  "|": askOrigin,
  "`": askParent,
  ")": changeState(1),
  "(": changeState(-1),
  "'": takeState,
  $: openStates,
  "#": openSettings,
  g: openGames,
  "*": openWall,
  "/": beginLine,
  "~": goToOwnBoard,
  "!": (session) => session.go("/puzzles"),
  ".": check,
  0: startAgain,
  "&": goToPlay,
  f: fit,
  "+": ({ model }) => model.camera.zoom(Math.SQRT2),
  "=": ({ model }) => model.camera.zoom(Math.SQRT2),
  "-": ({ model }) => model.camera.zoom(Math.SQRT1_2),
  escape: backOut,
};

/**
 * A quarter turn would bend a pattern of hexagons, so they turn by half, and flip about the diagonal.
 * @param {Session} session @param {90 | 270} degrees
 */
const turnOn = ({ model }, degrees) => (model.camera.isHexagonal ? 180 : degrees);

/** @param {Piece} piece @returns {Keys} */
export const keysWith = (piece) => ({
  r: (session) => piece.turn(turnOn(session, 90)),
  ">": (session) => piece.turn(turnOn(session, 90)),
  "<": (session) => piece.turn(turnOn(session, 270)),
  f({ model }) {
    piece.flip();
    if (model.camera.isHexagonal) piece.turn(270);
  },
  ",": (session) => advancePiece(session, piece, 1),
  backspace: (session) => advancePiece(session, piece, -1),
  m: ({ visitor }) => (visitor.pasteMode = NEXT_PASTE_MODE[visitor.pasteMode]),
  "#": (session) => useItsRule(session, piece),
  enter: (session) => land(session, piece),
  w: (session) => listOutcomes(session, piece),
  escape: (session) => (session.model.jobs.some(({ label }) => label) ? session.cancel() : (session.model.piece = null)),
});

/** @type {Keys} */
const PICKING_KEYS = { enter: takePick, escape: ({ model }) => (model.picking = null) };

/** @type {Keys} */
export const SELECTION_KEYS = {
  r: (session) => transforms({ rotate: turnOn(session, 90) })(session),
  ">": (session) => transforms({ rotate: turnOn(session, 90) })(session),
  "<": (session) => transforms({ rotate: turnOn(session, 270) })(session),
  f: (session) => transforms({ flip: "horizontal", rotate: session.model.camera.isHexagonal ? 270 : 0 })(session),
  ",": transforms({ advance: 1 }),
};

/** A button that does what a key does, and shows that key. @param {string} label @param {string} key @param {ButtonProps} [props] */
export const keyButton = (label, key, props, keys = KEYS) => button(label, keys[key], { shortcut: key, ...props });

/** @param {Session} session @param {string} key @returns {Action | undefined} */
function actionOf({ model }, key) {
  const mayTransform = model.selection && !model.match && !model.onlyWatches;
  const modes = [model.picking && PICKING_KEYS, model.piece && keysWith(model.piece), model.match && MATCH_KEYS, mayTransform && SELECTION_KEYS, KEYS];
  return modes.map((keys) => keys && keys[key]).find(Boolean) || undefined;
}

/** Keys that mean something else on a button or a slider. @param {Session} session @param {KeyboardEvent} event @returns {Action | undefined} */
function onTheBoard(session, { key, shiftKey, repeat }) {
  const [{ model }, arrow] = [session, ARROWS[key.toLowerCase()]];
  const { camera } = model;
  if (key === "Enter" && model.match && !model.piece) return repeat ? undefined : MATCH_KEYS.y;
  if (key === " " || key === "Enter") return actionOf(session, "enter") ?? (() => toggle(session, (model.cursor = model.focus())));
  if (!arrow) return undefined;
  if (shiftKey && model.selection && !model.onlyWatches) return transforms({ move: arrow });
  if (shiftKey || (model.onlyWatches && !model.anchor && !model.picking)) return () => camera.pan(arrow[1] * PAN_PIXELS, arrow[0] * PAN_PIXELS);
  return () => {
    const [[row, col], stride] = [model.focus(), camera.scale()];
    const [top, left] = nearest(camera.board, [row + arrow[0] * stride, col + arrow[1] * stride]);
    if (model.piece) model.piece.pinnedAt = null;
    model.pointAt([top, left]);
    camera.reveal({ top, left, rows: 1, cols: 1 });
  };
}

/** @param {Session} session @param {KeyboardEvent} event @returns {Action | undefined} */
function actionFor(session, event) {
  const key = event.key.toLowerCase();
  const front = session.model.dialogs.at(-1) ?? session.model.place;
  if (front) return event.ctrlKey || event.metaKey || event.altKey ? undefined : front.keys?.[key];
  const isOnBoard = event.target instanceof Element && event.target.matches("life-board, body");
  // Many keyboards need AltGr or Option for [ ] and #, and Windows reports AltGr as Ctrl with Alt.
  const isSymbol = event.altKey && /^[^a-z0-9\s]$/.test(key);
  if (isSymbol || !(event.ctrlKey || event.metaKey || event.altKey)) {
    return actionOf(session, key) ?? (isOnBoard ? onTheBoard(session, event) : undefined);
  }
  if (event.altKey || event.shiftKey || !isOnBoard) return undefined;
  if (key === "a") return selectAll;
  if (key === " ") return actionOf(session, ",");
  if (key === "s") return () => download(session, "rle", "rle", false);
  return session.model.selection && (key === "c" || key === "x") ? () => copy(session, key === "x") : undefined;
}

/** Whether keys and pastes belong to a field. @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof Element && target.matches("select, textarea, input:not([type=range], [type=radio], [type=checkbox])");

/** @param {Session} session @param {KeyboardEvent} event */
export function takeKey(session, event) {
  const action = !takesText(event.target) && actionFor(session, event);
  if (!action) return;
  event.preventDefault();
  session.attempt(action);
}

/** After a control is used with the mouse, Space, Enter and the arrows are meant for the board again. @param {Session} session @param {MouseEvent} event */
export function refocusBoard(session, event) {
  const { target, detail, isTrusted } = event;
  if (!(target instanceof Element) || !isTrusted) return;
  if (session.model.dialogs.length) session.model.clickInDialog = event;
  else if (detail && target.closest("button, summary, [type=range]")) session.focus("board");
}
