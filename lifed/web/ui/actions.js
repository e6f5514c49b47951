// What each key does. A button with a `data-key` does the same.

import { advanceGhost, changePasteMode, dropGhost, flipGhost, rotateGhost, rotateGhostBack, useGhostsRule } from "../board/editing.js";
import { copy, copyBoard, deselect, erase, explain, identify, markCorner } from "../board/selection.js";
import { redo, undo } from "../board/undoing.js";
import { openAbout } from "../building/about.js";
import { takeCensus } from "../building/census.js";
import { lowerStride, openStride, raiseStride, stepBack, stepForward } from "../building/stride.js";
import { WITH_SELECTION } from "../building/transforming.js";
import { openCustom, openJump } from "../dialogs/asking.js";
import { chooseFile, openSave, pasteOwnCopy } from "../dialogs/files.js";
import { openGames } from "../dialogs/games.js";
import { openHistory } from "../dialogs/history.js";
import { openLibrary } from "../dialogs/library.js";
import { openSettings } from "../dialogs/settings.js";
import { openClass } from "../lesson/class.js";
import { openPuzzles } from "../lesson/puzzles.js";
import { goToOwnBoard } from "../lesson/strip.js";
import { check } from "../lesson/task.js";
import { openWall } from "../lesson/wall.js";
import { MATCH_KEYS } from "../match/controls.js";
import { openMatches } from "../match/starting.js";
import { PLANE, isEndless } from "../model/geometry.js";
import { write } from "./dom.js";
import { changeSpeed } from "./sliders.js";
import { changeState, openStates, takeState } from "./swatches.js";
import { beginLine } from "./talk.js";

/** @import {Session} from "../net/session.js" */
/** @typedef {(session: Session) => unknown} Action */

/** @param {string} cmd @param {object} [fields] @returns {Action} */
const sends = (cmd, fields) => (session) => session.change(cmd, fields);

/** @param {string} pattern @returns {Action} */
const places = (pattern) => async (session) => {
  const [top, left] = (await session.change("place", { pattern })).at;
  await session.inBackground(async () => {
    const { rows, cols } = await session.link.request("inspect", { pattern });
    session.model.camera.reveal({ top, left, rows, cols });
  });
};

/** The pattern; and pressed again, the board. @param {Session} session */
async function fit(session) {
  const { model } = session;
  const { camera } = model;
  if (model.match) return model.toggleMatchView();
  const { bounds } = await session.request("status");
  const isAgain = JSON.stringify(camera.fitted?.region) === JSON.stringify(bounds);
  model.following.stop();
  if (bounds && !(isAgain && camera.board !== PLANE)) camera.fit(bounds);
  else if (isEndless(camera.board)) model.goHome();
  else camera.fit(camera.board);
}

/** Ends one thing: the long command, else the selection, else a census's marks, else the cursor and any following. @param {Session} session */
function backOut(session) {
  const { model } = session;
  if (model.progress) session.cancel();
  else if (model.selection) deselect(session);
  else if (model.located) model.located = null;
  else {
    model.cursor = null;
    model.following.stop();
  }
}

/** @param {Session} session */
async function reset(session) {
  session.model.undoTargets.learn(await session.withProgress("Resetting", (report) => session.change("reset", {}, report)));
}

/** @param {Session} session */
function quit({ model, link }) {
  link.leave();
  if (model.link !== "left") model.say("You are already out of this game.");
}

/** @param {Session} session */
async function toggleLock(session) {
  const { model } = session;
  const locked = !model.status?.locked;
  await session.change("lock", { locked });
  await session.refreshStatus(); // the daemon's own word may come only after the message was found outdated
  const text = locked ? `Locked: only ${model.isDaemonHost ? "" : "you and "}hosts can change the game.` : "Unlocked: players can change the game again.";
  model.say(text, false, () => model.status?.locked === locked);
}

/** @type {Record<string, Action | undefined>} */
const ACTIONS = {
  i: sends("place", { pattern: "u", replace: true }),
  p: sends("play"),
  s: sends("stop"),
  c: sends("clear"),
  1: places("pattern1"),
  2: places("pattern2"),
  3: places("pattern3"),
  t: openCustom,
  a: openSave,
  l: chooseFile,
  q: quit,
  n: stepForward,
  b: stepBack,
  "\\": reset,
  "}": raiseStride,
  "{": lowerStride,
  "^": openStride,
  "%": takeCensus,
  '"': openAbout,
  j: openJump,
  u: undo,
  r: redo,
  h: openHistory,
  "]": (session) => changeSpeed(session, 1),
  "[": (session) => changeSpeed(session, -1),
  o: openLibrary,
  z: (session) => session.change("random", session.model.selection ?? session.model.camera.region()),
  m: markCorner,
  y: (session) => (session.model.selection ? copy(session) : copyBoard(session)),
  x: (session) => copy(session, true),
  e: erase,
  delete: erase,
  v: pasteOwnCopy,
  d: identify,
  "?": explain,
  ")": (session) => changeState(session, 1),
  "(": (session) => changeState(session, -1),
  "'": takeState,
  $: openStates,
  "#": openSettings,
  g: openGames,
  lock: toggleLock,
  "*": openWall,
  "/": beginLine,
  "~": goToOwnBoard,
  "!": openPuzzles,
  ".": check,
  0: sends("attempt"),
  class: openClass,
  "&": openMatches,
  matches: openMatches,
  f: fit,
  "+": ({ model }) => model.camera.zoom(Math.SQRT2),
  "=": ({ model }) => model.camera.zoom(Math.SQRT2),
  "-": ({ model }) => model.camera.zoom(Math.SQRT1_2),
  escape: backOut,
};

/** @type {Record<string, Action | undefined>} */
const WITH_GHOST = {
  r: rotateGhost,
  ">": rotateGhost,
  "<": rotateGhostBack,
  f: flipGhost,
  ",": (session) => advanceGhost(session, 1),
  backspace: (session) => advanceGhost(session, -1),
  m: changePasteMode,
  "#": useGhostsRule,
  escape: dropGhost,
};

/** @param {Session} session @param {string} key */
export function actionForKey({ model }, key) {
  const mayTransform = model.selection && !model.match && model.role !== "viewer";
  return (model.ghost && WITH_GHOST[key]) || (model.match && MATCH_KEYS[key]) || (mayTransform && WITH_SELECTION[key]) || ACTIONS[key];
}

/** @param {HTMLElement} button @param {string} key */
function actionForButton(button, key) {
  if (button.closest("#holding")) return WITH_GHOST[key];
  return (button.closest("#shaping") && WITH_SELECTION[key]) || ACTIONS[key];
}

/** @param {Session} session */
export function listenToButtons(session) {
  for (const button of document.querySelectorAll("button")) {
    const { key, action } = button.dataset;
    const run = actionForButton(button, key ?? action ?? "");
    if (run) button.onclick = () => session.attempt(() => run(session));
    if (key) button.setAttribute("aria-keyshortcuts", key);
  }
  session.onJoin.push(({ role }) => {
    for (const key of role === "viewer" ? "" : "123") {
      const asked = session.link.request("inspect", { pattern: `pattern${key}` });
      asked.then(({ name }) => name && write(`[data-key="${key}"]`, name.slice(0, 40)), () => {}); // its key will say why
    }
  });
}
