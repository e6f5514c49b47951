// Mouse, pen and touch on a game's board. A second finger turns whatever was begun into a pinch.

import { FINGER_CELL } from "../model/camera.js";
import { holds, nearest } from "../model/geometry.js";
import { takePick } from "../questions/picking.js";
import { abandonStroke, beginStroke, extendStroke, mayDraw, sendStroke, toggle } from "./drawing.js";
import { land } from "./piece.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Props} from "../ui/markup.js" */
/** @typedef {[across: number, down: number]} Point */
/** @typedef {Stroke | "pan" | "zoom in" | "carry" | "pick" | "select" | "nothing"} Gesture */

const [MIDDLE_BUTTON, RIGHT_BUTTON] = [1, 2];
const TAP_PIXELS = 8; // a press that moves no further is a tap
const DOUBLE_CLICK_MILLISECONDS = 500;

/** @param {MouseEvent} one @param {MouseEvent} other */
const areClose = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) <= TAP_PIXELS;

/** @param {MouseEvent} first @param {MouseEvent} second */
const isDoubleClick = (first, second) => second.timeStamp - first.timeStamp < DOUBLE_CLICK_MILLISECONDS && areClose(first, second);

/** @param {Point[]} points The first two count. */
function middleAndSpread([one, other = one]) {
  const spread = Math.hypot(one[0] - other[0], one[1] - other[1]);
  return [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2, Math.max(spread, 1)];
}

/** The board's handlers. @param {Session} session @returns {Props} */
export function gesturesFor(session) {
  const { model } = session;
  const { camera } = model;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** @type {Gesture} */
  let gesture = "nothing";
  /** @type {PointerEvent} */
  let press;
  /** Among many states, a tap on a cell that has the chosen one empties it. A drag from there draws. */
  let tapEmpties = false;

  /** @param {PointerEvent} event @param {Cell} cell @returns {Gesture} */
  function gestureFor(event, cell) {
    if (model.clickInDialog && isDoubleClick(model.clickInDialog, event)) return "nothing";
    if (down.size > 1 || event.button === MIDDLE_BUTTON || event.altKey) return "pan";
    if (model.picking) return "pick";
    if (model.piece && event.button !== RIGHT_BUTTON) return "carry";
    if (!model.match && (model.tool === "select" || event.ctrlKey || event.metaKey)) return "select";
    if (model.tool === "move") return "pan";
    if (!mayDraw(model)) {
      if (holds(camera.board, cell)) session.attempt(() => toggle(session, cell)); // for the daemon to say why not
      return "pan";
    }
    if (model.showing) {
      model.showing = null; // the view is about to change, so this press only ends the replay
      return "nothing";
    }
    if (event.pointerType === "touch" && camera.size < FINGER_CELL) return "zoom in";
    model.deselect();
    tapEmpties = model.hasStates && !model.match && model.stateOf(cell) === model.drawingState;
    try {
      return beginStroke(model, model.tool === "erase" || event.button === RIGHT_BUTTON ? 0 : model.drawingState, cell);
    } catch (error) {
      model.sayRefused(error);
      return "pan";
    }
  }

  /** @param {PointerEvent & {target: Element}} event */
  function begin(event) {
    const cell = camera.cellAt(event.offsetX, event.offsetY);
    event.target.setPointerCapture(event.pointerId);
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (typeof gesture === "object") abandonStroke(model, gesture);
    if (gesture === "select") model.deselect();
    [press, gesture] = [event, gestureFor(event, cell)];
    if (gesture === "select") model.anchor = nearest(camera.board, cell);
    if (gesture === "zoom in") model.say("Tap to zoom in: these cells are too small for a finger.", false, () => camera.size < FINGER_CELL);
    move(event);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const [{ pointerId, offsetX, offsetY }, { piece }] = [event, model];
    const [last, earlier, cell] = [down.get(pointerId), [...down.values()], camera.cellAt(offsetX, offsetY)];
    if (last) down.set(pointerId, [offsetX, offsetY]);
    if (piece && gesture === "carry" && !areClose(press, event)) piece.pinnedAt = null;
    if (last && (gesture === "pan" || gesture === "zoom in")) {
      const before = middleAndSpread(earlier);
      const [across, top, spread] = middleAndSpread([...down.values()]);
      if (across !== before[0] || top !== before[1]) camera.pan(before[0] - across, before[1] - top);
      if (spread !== before[2]) camera.zoom(spread / before[2], across, top);
    } else if (gesture === "select" || (holds(camera.board, cell) && !piece?.pinnedAt)) model.pointAt(nearest(camera.board, cell));
    if (last && typeof gesture === "object") extendStroke(model, gesture, camera.cellAt(...last), cell);
    session.changed();
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (!down.delete(event.pointerId) || down.size) return;
    const [done, { piece }, isLifted] = [gesture, model, event.type === "pointerup"];
    gesture = "nothing";
    if (typeof done === "object" && tapEmpties && done.cells.size === 1) done.state = 0;
    if (typeof done === "object") session.attempt(() => sendStroke(session, done));
    else if (done === "select") session.attempt(() => (model.anchor = null));
    else if (done === "pick" && isLifted) session.attempt(takePick);
    else if (done === "carry" && isLifted && piece) session.attempt(() => land(session, piece));
    else if (done === "zoom in" && isLifted && areClose(press, event)) {
      camera.zoom((2 * FINGER_CELL) / camera.size, event.offsetX, event.offsetY);
      session.attempt(() => model.say("Zoomed in: now you can draw."));
    }
  }

  return {
    onpointerdown: begin,
    onpointermove: move,
    onpointerup: end,
    onpointercancel: end,
    oncontextmenu: (event) => event.preventDefault(),
    onpointerleave({ pointerType, clientX, clientY, target }) {
      // WebKit also reports this at the end of each drag, while the mouse is still there.
      if (pointerType === "mouse" && document.elementFromPoint(clientX, clientY) === target) return;
      if (!model.piece && !model.anchor) model.cursor = null;
      session.changed();
    },
    onwheel(event) {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
      camera.zoom(2 ** (-pixels / 300), event.offsetX, event.offsetY);
      session.changed();
    },
  };
}
