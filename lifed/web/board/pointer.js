// Mouse, pen and touch on the board. A second finger turns whatever was begun into a pinch.

import { canvas } from "./painting.js";
import { holds } from "../model/camera.js";
import { find } from "../ui/dom.js";
import { abandonStroke, beginStroke, extendStroke, landGhost, sendStroke } from "./editing.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @typedef {[across: number, down: number]} Point */

const SMALLEST_DRAWABLE_CELL = 2;
const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;

/** @param {Point[]} points The first two count. */
function middleAndSpread([one, other = one]) {
  const spread = Math.hypot(one[0] - other[0], one[1] - other[1]);
  return [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2, Math.max(spread, 1)];
}

/** @param {Session} session */
export function listenToPointers(session) {
  const { model } = session;
  const { camera } = model;
  /** @type {Map<number, Point>} */
  const down = new Map();
  /** @type {Stroke | "pan" | "carry" | null} */
  let doing = null;

  /** @param {PointerEvent} event */
  function begin(event) {
    const tool = find("[name=tool]:checked", HTMLInputElement).value;
    if (down.size > 1 || !model.mayEdit || event.button === MIDDLE_BUTTON || event.altKey) return "pan";
    if (model.ghost && event.button !== RIGHT_BUTTON) return "carry";
    if (tool === "move" || camera.size < SMALLEST_DRAWABLE_CELL) return "pan";
    return beginStroke(session, tool === "draw" && event.button !== RIGHT_BUTTON);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const [last, earlier] = [down.get(event.pointerId), [...down.values()]];
    const cell = camera.cellAt(event.offsetX, event.offsetY);
    if (last) down.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (last && doing === "pan") {
      const before = middleAndSpread(earlier);
      const [across, top, spread] = middleAndSpread([...down.values()]);
      if (across !== before[0] || top !== before[1]) camera.pan(before[0] - across, before[1] - top);
      if (spread !== before[2]) camera.zoom(spread / before[2], across, top);
    } else if (holds(camera.board, cell)) model.cursor = cell;
    if (last && doing && typeof doing === "object") extendStroke(session, doing, camera.cellAt(...last), cell);
    session.changed();
  }

  /** @param {PointerEvent} event */
  function end(event) {
    if (!down.delete(event.pointerId) || down.size) return;
    const done = doing;
    doing = null;
    if (done === "carry" && event.type === "pointerup") session.attempt(() => landGhost(session));
    else if (done && typeof done === "object") session.attempt(() => sendStroke(session, done));
  }

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, [event.offsetX, event.offsetY]);
    if (doing && typeof doing === "object") abandonStroke(session, doing);
    doing = begin(event);
    move(event);
  });
  canvas.addEventListener("pointermove", move);
  canvas.addEventListener("pointerup", end);
  canvas.addEventListener("pointercancel", end);
  canvas.addEventListener("pointerleave", () => session.attempt(() => model.ghost || (model.cursor = null)));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1);
    session.attempt(() => camera.zoom(2 ** (-pixels / 300), event.offsetX, event.offsetY));
  }, { passive: false });
}
