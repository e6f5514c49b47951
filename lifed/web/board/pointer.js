// Mouse, pen and touch on the board. A second finger turns whatever was begun into a pinch.

import { FINGER_CELL } from "../model/camera.js";
import { holds, nearest } from "../model/geometry.js";
import { find } from "../ui/dom.js";
import { abandonStroke, beginStroke, checkMayDraw, extendStroke, landGhost, sendStroke } from "./editing.js";
import { canvas } from "./painting.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @typedef {[across: number, down: number]} Point */
/** @typedef {Stroke | "pan" | "zoom in" | "carry" | "select" | "nothing"} Gesture */

const [MIDDLE_BUTTON, RIGHT_BUTTON] = [1, 2];
const TAP_PIXELS = 8; // a press that moves no further is a tap
const DOUBLE_CLICK_MILLISECONDS = 500;

/** @param {Point[]} points The first two count. */
function middleAndSpread([one, other = one]) {
  const spread = Math.hypot(one[0] - other[0], one[1] - other[1]);
  return [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2, Math.max(spread, 1)];
}

/** @param {MouseEvent} one @param {MouseEvent} other */
const areClose = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) <= TAP_PIXELS;

/** @param {Session} session */
export function listenToPointers(session) {
  const { model } = session;
  const { camera } = model;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** @type {Gesture} */
  let gesture = "nothing";
  /** @type {PointerEvent | null} */
  let press = null;
  /** Among many states, a tap on a cell that has the chosen one empties it. A drag from there draws. */
  let tapEmpties = false;
  /** The second half of a double click falls through a dialog that the first half has closed. @type {MouseEvent | null} */
  let clickInDialog = null;

  /** @param {PointerEvent} event @returns {Gesture} */
  function gestureFor(event) {
    const chosen = find("[name=tool]:checked", HTMLInputElement);
    const tool = model.match && !chosen.offsetParent ? "draw" : chosen.value; // a match may hide the tools
    const isRepeat = clickInDialog && event.timeStamp - clickInDialog.timeStamp < DOUBLE_CLICK_MILLISECONDS && areClose(event, clickInDialog);
    if (isRepeat) return "nothing";
    if (down.size > 1 || event.button === MIDDLE_BUTTON || event.altKey) return "pan";
    if (model.ghost && event.button !== RIGHT_BUTTON) return "carry";
    if (!model.match && (tool === "select" || event.ctrlKey || event.metaKey)) return "select";
    if (tool === "move") return "pan";
    const obstacle = model.match ? model.seat.obstacle(model.match) : model.obstacle();
    if (model.match && obstacle) {
      model.say(obstacle, false, () => Boolean(model.match && model.seat.obstacle(model.match) === obstacle));
      return "pan";
    }
    if (model.showing?.kind === "preview") {
      model.showing = null; // the view is about to change, so this press only ends the preview
      return "nothing";
    }
    if (event.pointerType === "touch" && camera.size < FINGER_CELL && !obstacle) return "zoom in";
    try {
      checkMayDraw(session);
    } catch (error) {
      model.sayRefused(error);
      return "pan";
    }
    model.selection = model.anchor = null;
    tapEmpties = model.hasStates && !model.match && model.stateOf(camera.cellAt(event.offsetX, event.offsetY)) === model.drawingState;
    return beginStroke(session, tool !== "erase" && event.button !== RIGHT_BUTTON ? model.drawingState : 0);
  }

  /** @param {PointerEvent} event */
  function begin(event) {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (typeof gesture === "object") abandonStroke(session, gesture);
    if (gesture === "select") model.selection = model.anchor = null;
    [press, gesture] = [event, gestureFor(event)];
    if (gesture === "select") model.anchor = nearest(camera.board, camera.cellAt(event.offsetX, event.offsetY));
    if (gesture === "zoom in") model.say("Tap to zoom in: these cells are too small for a finger.", false, () => camera.size < FINGER_CELL);
    move(event);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const [last, earlier] = [down.get(event.pointerId), [...down.values()]];
    const cell = camera.cellAt(event.offsetX, event.offsetY);
    if (last) down.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (last && (gesture === "pan" || gesture === "zoom in")) {
      const before = middleAndSpread(earlier);
      const [across, top, spread] = middleAndSpread([...down.values()]);
      if (across !== before[0] || top !== before[1]) camera.pan(before[0] - across, before[1] - top);
      if (spread !== before[2]) camera.zoom(spread / before[2], across, top);
    } else if (gesture === "select" || holds(camera.board, cell)) model.pointAt(nearest(camera.board, cell));
    if (last && typeof gesture === "object") extendStroke(session, gesture, camera.cellAt(...last), cell);
    session.changed();
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (!down.delete(event.pointerId) || down.size) return;
    const [done, isLifted] = [gesture, event.type === "pointerup"];
    gesture = "nothing";
    if (typeof done === "object" && tapEmpties && done.cells.size === 1) done.state = 0;
    if (typeof done === "object") session.attempt(() => sendStroke(session, done));
    else if (done === "select") session.attempt(() => (model.anchor = null));
    else if (done === "carry" && isLifted) session.attempt(() => landGhost(session));
    else if (done === "zoom in" && isLifted && press && areClose(press, event)) {
      camera.zoom((2 * FINGER_CELL) / camera.size, event.offsetX, event.offsetY);
      session.attempt(() => model.say("Zoomed in: now you can draw."));
    }
  }

  document.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("dialog")) clickInDialog = event;
  }, { capture: true });
  canvas.addEventListener("pointerdown", begin);
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", end);
  canvas.addEventListener("pointercancel", end);
  canvas.addEventListener("pointerleave", () => {
    if (!model.ghost && !model.anchor) model.cursor = null;
    session.changed();
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    camera.zoom(2 ** (-pixels / 300), event.offsetX, event.offsetY);
    session.changed();
  }, { passive: false });
}
