// The small dialogs: a question, a custom cell, and a generation to jump to.

import { asSentence } from "../model/banner.js";
import { cellIn, exactly, generationIn } from "../model/numbers.js";
import { find, onSubmit, write } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */

/** @param {string} question @param {string} yes The label of the button that agrees. @returns {Promise<boolean>} */
export function ask(question, yes) {
  const dialog = find("#question", HTMLDialogElement);
  write("#question p", asSentence(question));
  write("#question [value=yes]", yes);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

/** @param {Session} session */
export function openCustom(session) {
  const [dialog, field] = [find("#custom", HTMLDialogElement), find("#pair", HTMLInputElement)];
  const { camera } = session.model;

  async function add() {
    if (!field.value.trim()) return dialog.close();
    const [top, left] = cellIn(field.value, camera.board);
    field.value = "";
    camera.reveal({ top, left, rows: 1, cols: 1 });
    return session.change("set", { cells: [[top, left]] });
  }

  session.model.checkMayEdit();
  onSubmit("#custom .fields", () => session.attempt(add));
  dialog.showModal();
}

/** Stops, and goes back or on. @param {Session} session @param {(now: bigint) => bigint} goalFrom */
export async function goToGeneration(session, goalFrom) {
  const { model, link } = session;
  await session.change("stop");
  const { generation: now, history } = await session.request("status");
  const goal = goalFrom(now);
  // As far as history knows the way, it is followed: a step would leave out the edits along it.
  const latestKnown = history.ahead && history.ahead > now ? history.ahead : now;
  const generation = goal < latestKnown ? goal : latestKnown;
  if (generation !== now) {
    const label = generation < now ? "Rewinding" : "A jump";
    await session.withProgress(label, (report) => session.change("rewind", { generation, forward: true }, report));
  }
  if (generation === goal) return;
  const fields = { generations: goal - generation };
  const stepped = await session.withProgress("A jump", (report) => link.requestAside("step", fields, report), true);
  if (!stepped.completed) model.say(`The jump was ended at generation ${exactly(stepped.generation)}.`);
}

/** @param {Session} session */
export function openJump(session) {
  const [dialog, field] = [find("#jump", HTMLDialogElement), find("#goal", HTMLInputElement)];

  async function jump() {
    generationIn(field.value, 0n); // a mistake is told while the dialog is still open
    dialog.close();
    await goToGeneration(session, (now) => generationIn(field.value, now));
  }

  session.model.checkMayEdit();
  onSubmit("#jump .fields", () => session.attempt(jump));
  dialog.showModal();
  field.select();
}
