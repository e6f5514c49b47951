// The Speed and Rewind sliders. One that is in someone's hand is left alone.

import { exactly } from "../model/numbers.js";
import { find, write } from "./dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */

/** @type {(number | "max")[]} */
const RATES = [0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 500, 2000, 10_000, 100_000, "max"];
/** @type {Record<string, bigint | undefined>} */
const KEY_STEPS = { ArrowLeft: -1n, ArrowDown: -1n, ArrowRight: 1n, ArrowUp: 1n };
const FRAME_PATIENCE_MILLISECONDS = 1000;

const speed = find("#speed", HTMLInputElement);
const rewind = find("#rewind", HTMLInputElement);

/** @param {Model} model */
export function showSliders({ status, frame, scrubber, undoTargets, stride }) {
  if (!status) return;
  if (speed.dataset.rate !== String(status.rate) && !undoTargets.changesUnderWay) {
    const { rate } = status;
    speed.dataset.rate = String(rate);
    speed.valueAsNumber = RATES.findIndex((each) => each === "max" || (rate !== "max" && each >= rate));
    speed.dataset.stop = speed.value;
  }
  const rate = speed.value === speed.dataset.stop ? status.rate : RATES[speed.valueAsNumber];
  speed.ariaValueText = rate === "max" ? "as fast as it goes" : `${exactly(rate)}${stride > 1 ? " steps" : ""} a second`;
  write("#speed-text", speed.ariaValueText);

  scrubber.update(status.history, (frame ?? status).generation);
  if (!scrubber.isHeld) Object.assign(rewind, { max: scrubber.stops, value: scrubber.stop });
  rewind.ariaValueText = `generation ${exactly(scrubber.shown)}`;
  write("#rewind-text", rewind.ariaValueText);
}

/** @param {Session} session @param {number} stops */
export async function changeSpeed(session, stops) {
  speed.valueAsNumber += stops;
  const rate = RATES[speed.valueAsNumber];
  try {
    await session.change("speed", { rate });
    Object.assign(session.model.status ?? {}, { rate }); // the daemon's own word comes a little later
  } finally {
    delete speed.dataset.rate; // so that it is set from the game's again
  }
}

/** Until a frame shows that generation, the slider would spring back to the old one. @param {Model} model @param {bigint} generation */
async function untilShown(model, generation) {
  const deadline = performance.now() + FRAME_PATIENCE_MILLISECONDS;
  while (model.frame?.generation !== generation && model.scrubber.goal === generation && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** @param {Session} session */
export function listenToSliders(session) {
  const { model } = session;
  const { scrubber } = model;
  let isSending = false;

  /** One rewind is under way at a time, and the next goes to wherever the slider has got to. */
  async function goToGoal() {
    if (isSending) return;
    isSending = true;
    let reached = model.frame?.running ? null : scrubber.now;
    try {
      while (scrubber.goal !== null && scrubber.goal !== reached && !scrubber.isHeld) {
        const fields = { generation: (reached = scrubber.goal), forward: true };
        await session.withProgress("Rewinding", (report) => session.change("rewind", fields, report));
        await session.refreshStatus();
        await untilShown(model, reached);
      }
    } finally {
      isSending = false;
      scrubber.now = reached ?? scrubber.now;
      if (!scrubber.isHeld) scrubber.goal = null;
    }
  }

  function release() {
    if (!scrubber.isHeld) return;
    scrubber.isHeld = false;
    session.attempt(goToGoal);
  }

  speed.max = String(RATES.length - 1);
  speed.oninput = () => session.changed();
  speed.onchange = () => session.attempt(() => changeSpeed(session, 0));
  rewind.oninput = () => {
    scrubber.moveTo(rewind.valueAsNumber);
    session.changed();
  };
  rewind.onchange = () => (scrubber.isHeld ? release() : session.attempt(goToGoal));
  rewind.onpointerdown = () => (scrubber.isHeld = true);
  for (const ending of ["pointerup", "touchend", "touchcancel", "blur"]) addEventListener(ending, release);
  rewind.onkeydown = (event) => {
    const generations = KEY_STEPS[event.key];
    if (!generations) return;
    event.preventDefault();
    scrubber.moveBy(generations);
    session.attempt(goToGoal);
  };
}
