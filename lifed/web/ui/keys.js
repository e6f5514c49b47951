// Which keys are the game's, and keeping the focus where they reach it.

import { landGhost, toggle } from "../board/editing.js";
import { canvas } from "../board/painting.js";
import { copy, selectAll } from "../board/selection.js";
import { download } from "../dialogs/files.js";
import { nearest } from "../model/geometry.js";
import { actionForKey } from "./actions.js";
import { takesText } from "./dom.js";

/** @import {Action} from "./actions.js" */
/** @import {Session} from "../net/session.js" */

const PAN_PIXELS = 60;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };

/** Keys that mean something else on a button or a slider. @param {Session} session @param {KeyboardEvent} event @returns {Action | undefined} */
function onTheBoard(session, event) {
  const { model } = session;
  const key = event.key.toLowerCase();
  const arrow = ARROWS[key];
  const { camera } = model;
  const pans = event.shiftKey || (model.role === "viewer" && !model.anchor);
  if (arrow && pans) return actionForKey(session, `shift+${key}`) ?? (() => camera.pan(arrow[1] * PAN_PIXELS, arrow[0] * PAN_PIXELS));
  if (arrow) {
    return () => {
      const [[row, col], stride] = [model.focus(), camera.scale()];
      const [top, left] = nearest(camera.board, [row + arrow[0] * stride, col + arrow[1] * stride]);
      model.pointAt([top, left]);
      camera.reveal({ top, left, rows: 1, cols: 1 });
    };
  }
  if (event.key !== " " && event.key !== "Enter") return undefined;
  return model.ghost ? landGhost : (session) => toggle(session, (model.cursor = model.focus()));
}

/** @param {Session} session @param {KeyboardEvent} event @param {boolean} isOnBoard @returns {Action | undefined} */
function actionFor(session, event, isOnBoard) {
  const key = event.key.toLowerCase();
  // Many keyboards need AltGr or Option for [ ] and #, and Windows reports AltGr as Ctrl with Alt.
  const isSymbol = event.altKey && /^[^a-z0-9\s]$/.test(key);
  if (isSymbol || !(event.ctrlKey || event.metaKey || event.altKey)) {
    return actionForKey(session, key) ?? (isOnBoard ? onTheBoard(session, event) : undefined);
  }
  if (event.altKey || event.shiftKey || !isOnBoard) return undefined;
  if (key === "a") return selectAll;
  if (key === " ") return actionForKey(session, ",");
  if (key === "s") return () => download(session, "rle", "rle", false);
  return session.model.selection && (key === "c" || key === "x") ? () => copy(session, key === "x") : undefined;
}

/** @param {Session} session */
export function listenToKeys(session) {
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    // Focus can linger in a dialog that has just closed.
    const target = event.target instanceof Element && event.target.closest("dialog") ? canvas : event.target;
    const action = !takesText(target) && actionFor(session, event, target === canvas || target === document.body);
    if (!action) return;
    event.preventDefault();
    session.attempt(() => action(session));
  });
  // After a control is used with the mouse, Space, Enter and the arrows are meant for the board again.
  document.addEventListener("click", ({ target, detail }) => {
    const isControl = target instanceof Element && target.closest("button, summary, label, input") && !target.closest("dialog");
    if (detail && isControl && !takesText(target)) canvas.focus({ preventScroll: true });
  }, { capture: true });
  document.addEventListener("pointerup", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches("#tools *, .slider, .slider *")) return;
    setTimeout(() => canvas.focus({ preventScroll: true })); // a label gives its input the focus after this
  });
}
