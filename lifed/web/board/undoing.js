// Undo and Redo. Alone they go back and forth in time; in company they take back only this person's edits.

import { Refusal } from "../model/refusal.js";

/** @import {Session} from "../net/session.js" */

/** Names the entry that this person saw, so that nothing later is lost to it. @param {Session} session @param {"undo" | "redo"} verb */
async function goBack(session, verb) {
  const { undoTargets } = session.model;
  try {
    undoTargets.learn(await session.change(verb, { entry: undoTargets.meant(verb, performance.now() / 1000) }));
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "conflict") throw error;
    undoTargets.catchUp();
    session.model.say("Someone else got there first. Press it again to go further.");
  }
}

/** @param {Session} session @param {{entry?: number, person?: string, fallback?: boolean}} fields */
export const revert = (session, fields) => session.withProgress("Reverting", (report) => session.change("revert", fields, report));

/** @param {Session} session */
export const undo = (session) => session.inTurn(async () => {
  const { model } = session;
  if (!model.undoesOnlyOwn) return goBack(session, "undo");
  const { entry, reverted } = await revert(session, { fallback: true });
  model.reverts.redoable.push(reverted.length ? entry : null);
  return undefined;
});

/** A revert that can never be taken back must not stand in the way of Redo. @param {Session} session @param {number} entry */
async function bringBack(session, entry) {
  try {
    await revert(session, { entry });
  } catch (error) {
    const isForGood = error instanceof Refusal && ["conflict", "not_found"].includes(error.code) && !session.model.progress;
    if (isForGood) session.model.reverts.redoable.pop();
    throw error;
  }
}

/** @param {Session} session */
export const redo = (session) => session.inTurn(async () => {
  const { model } = session;
  const { reverts } = model;
  model.checkMayEdit();
  const entry = reverts.redoable.at(-1);
  if (entry) await bringBack(session, entry);
  else if (!model.undoesOnlyOwn || reverts.isLastOwn) await goBack(session, "redo");
  else throw new Refusal("not_found", "There is nothing of yours to redo. History can go back for everyone.");
  reverts.redoable.pop();
});
