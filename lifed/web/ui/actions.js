// What each key does. A button with a `data-key` does the same, and a key works only if it could.

import { canvas } from "../board/painting.js";
import { PLANE, nearest } from "../model/camera.js";
import { find, say, write } from "./dom.js";
import { dropGhost, flipGhost, landGhost, rotateGhost, toggle } from "../board/editing.js";
import { openLibrary } from "../dialogs/library.js";
import { Refusal } from "../net/link.js";
import { RATES, generationAt } from "./panels.js";

/** @import {Session} from "../net/session.js" */
/** @typedef {(session: Session) => unknown} Action */

const PAN_PIXELS = 60;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };

/** @param {string} cmd @param {object} [fields] @returns {Action} */
const sends = (cmd, fields) => (session) => session.request(cmd, fields);

/** @param {string} pattern @returns {Action} */
const places = (pattern, replace = false) => async (session) => {
  session.model.camera.reveal((await session.request("place", { pattern, replace })).at);
};

/** Names the entry that this person saw, so that five people undo one Clear. @param {"undo" | "redo"} verb @returns {Action} */
const takesBack = (verb) => async (session) => {
  const { undoTargets } = session.model;
  try {
    undoTargets.learn(await session.request(verb, { entry: undoTargets.meant(verb, performance.now() / 1000) }));
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "conflict") throw error;
    undoTargets.catchUp();
    say("Someone else got there first. Press it again to go further.");
  }
};

/** The pattern; and pressed again, the board. @param {Session} session */
async function fit(session) {
  const { camera } = session.model;
  const { bounds } = await session.refreshStatus();
  camera.following = null;
  const isAgain = JSON.stringify(camera.fitted) === JSON.stringify(bounds) && camera.board !== PLANE;
  if (bounds && !isAgain) camera.fit(bounds);
  else session.model.goHome();
}

/** @param {number} step @returns {Action} */
const changesSpeed = (step) => () => {
  const slider = find("#speed", HTMLInputElement);
  slider.stepUp(step);
  slider.dispatchEvent(new Event("change"));
};

/** @type {Record<string, Action | undefined>} */
const WATCHING = {
  a: () => find("#save", HTMLDialogElement).showModal(),
  q: (session) => session.leave(),
  f: fit,
  "+": ({ model }) => model.camera.zoom(Math.SQRT2),
  "=": ({ model }) => model.camera.zoom(Math.SQRT2),
  "-": ({ model }) => model.camera.zoom(Math.SQRT1_2),
  escape: ({ model }) => (model.cursor = model.camera.following = null),
};

/** @type {Record<string, Action | undefined>} */
const EDITING = {
  i: places("u", true),
  p: sends("play"),
  s: sends("stop"),
  c: sends("clear"),
  1: places("pattern1"),
  2: places("pattern2"),
  3: places("pattern3"),
  t: () => find("#custom", HTMLDialogElement).showModal(),
  l: () => find("#file", HTMLInputElement).click(),
  n: sends("step"),
  b: sends("rewind", { back: 1 }),
  u: takesBack("undo"),
  r: takesBack("redo"),
  o: openLibrary,
  z: (session) => session.request("random", session.model.camera.region()),
  "]": changesSpeed(1),
  "[": changesSpeed(-1),
};

/** @type {Record<string, Action | undefined>} */
const WITH_GHOST = { r: rotateGhost, f: flipGhost, escape: dropGhost };

/** Keys that mean something else on a button or a slider. @param {Session} session @param {KeyboardEvent} event @returns {Action | undefined} */
function onTheBoard({ model }, event) {
  const arrow = ARROWS[event.key.toLowerCase()];
  const { camera } = model;
  if (arrow && (event.shiftKey || !model.mayEdit)) return () => camera.pan(arrow[1] * PAN_PIXELS, arrow[0] * PAN_PIXELS);
  if (arrow) {
    const [[row, col], stride] = [model.focus(), camera.scale()];
    return () => camera.reveal((model.cursor = nearest(camera.board, [row + arrow[0] * stride, col + arrow[1] * stride])));
  }
  if (!model.mayEdit || (event.key !== " " && event.key !== "Enter")) return undefined;
  if (model.ghost) return landGhost;
  if (camera.scale() > 1) return () => say("Zoom in to draw.", true);
  return (session) => toggle(session, (model.cursor = model.focus()));
}

/** @param {Session} session @param {string} key */
const actionFor = ({ model }, key) => WATCHING[key] ?? (model.mayEdit ? EDITING[key] : undefined);

/** @param {Session} session */
export function listenToKeysAndButtons(session) {
  const { model } = session;
  /** @param {Action | undefined} action */
  const run = (action) => session.attempt(() => action?.(session));

  document.addEventListener("keydown", (event) => {
    // Focus can linger in a dialog that has just closed.
    const target = event.target instanceof Element && event.target.closest("dialog") ? canvas : event.target;
    const isTyping = target instanceof HTMLInputElement && !["range", "radio"].includes(target.type);
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    const isOnBoard = target === canvas || target === document.body;
    const action = (model.ghost && WITH_GHOST[key]) || actionFor(session, key) || (isOnBoard && onTheBoard(session, event));
    if (!action) return;
    event.preventDefault();
    run(action);
  });

  for (const button of document.querySelectorAll("button")) {
    const { key } = button.dataset;
    if (!key) continue;
    button.setAttribute("aria-keyshortcuts", key);
    button.onclick = () => run(actionFor(session, key));
  }
  // After a mouse click, Space and Enter are meant for the board, not for that button again.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof HTMLButtonElement) canvas.focus({ preventScroll: true });
  }, { capture: true });
  for (const [id, action] of Object.entries({ rotate: rotateGhost, flip: flipGhost, drop: dropGhost })) {
    find(`#${id}`, HTMLElement).onclick = () => run(action);
  }

  const speed = find("#speed", HTMLInputElement);
  speed.onchange = () => run(sends("speed", { rate: RATES[speed.valueAsNumber] }));

  const rewind = find("#rewind", HTMLInputElement);
  rewind.onchange = () => {
    const goal = generationAt(model, rewind.valueAsNumber);
    run(async () => {
      const { generation } = await session.request("stop");
      if (goal < generation) await session.request("rewind", { generation: goal });
      else await session.request("step", { generations: goal - generation });
    });
  };

  const pair = find("#pair", HTMLInputElement);
  pair.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    const words = pair.value.split(/[\s,;()]+/).filter(Boolean);
    pair.value = "";
    if (!words.length) find("#custom", HTMLDialogElement).close();
    else if (words.length === 2 && words.every((word) => /^-?\d+$/.test(word))) run(sends("set", { cells: [words.map(Number)] }));
    else say("Give a row and a column, as whole numbers.", true);
  };

  document.addEventListener("joined", () => {
    for (const key of model.hello?.role === "viewer" ? "" : "123") {
      const asked = session.link.request("inspect", { pattern: `pattern${key}` });
      asked.then(({ name }) => name && write(`[data-key="${key}"]`, name.slice(0, 40)), () => {}); // its key will say why
    }
  });
}
