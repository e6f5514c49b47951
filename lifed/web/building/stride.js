// The step size, which Next, Back and the running clock all use.

import { clamp } from "../model/geometry.js";
import { exactly, generationIn } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { find, onSubmit, write } from "../ui/dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */

const LARGEST_STRIDE = 10 ** 15;
const STRIDES = [1, 2, 4, 8, 15, 30, 60, 120, ...Array.from({ length: 13 }, (_, at) => 10 ** (at + 3))]; // as in the terminal

/** @param {Session} session @param {number} stride */
async function setStride(session, stride) {
  await session.change("stride", { generations: stride });
  Object.assign(session.model.status ?? {}, { stride }); // the daemon's own word comes a little later
}

/** @param {Session} session */
export const raiseStride = (session) =>
  session.inTurn(() => setStride(session, STRIDES.find((stride) => stride > session.model.stride) ?? LARGEST_STRIDE));

/** @param {Session} session */
export const lowerStride = (session) =>
  session.inTurn(() => setStride(session, STRIDES.findLast((stride) => stride < session.model.stride) ?? 1));

/** @param {Session} session */
export function openStride(session) {
  const [dialog, field] = [find("#striding", HTMLDialogElement), find("#new-stride", HTMLInputElement)];

  async function apply() {
    const stride = /^\s*\d/.test(field.value) ? Number(generationIn(field.value, 0n)) : 0;
    if (stride < 1 || stride > LARGEST_STRIDE) throw new Refusal("bad_request", "Give a step size from 1 to 10^15, such as 30 or 2^10.");
    await setStride(session, stride);
    dialog.close();
  }

  session.model.checkMayEdit();
  onSubmit("#striding .fields", () => session.attempt(apply));
  field.value = String(session.model.stride);
  dialog.showModal();
  field.select();
}

/** A large step can take long, so it can be cancelled. @param {Session} session */
export function stepForward(session) {
  const generations = session.model.stride;
  if (generations === 1) return session.change("step");
  return session.inTurn(() => session.withProgress("Stepping", (report) => session.change("step", { generations }, report)));
}

/** @param {Session} session */
export function stepBack(session) {
  const { stride } = session.model;
  if (stride === 1) return session.change("rewind", { back: 1 });
  return session.inTurn(async () => {
    const { generation } = await session.request("status"); // the last frame may be from before a step
    return session.change("rewind", { back: clamp(Number(generation), 1, stride) });
  });
}

/** @param {Model} model */
export function showStride({ stride }) {
  find("#stride-figure", HTMLElement).hidden = stride === 1;
  write("#stride", exactly(stride));
}
