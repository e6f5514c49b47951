// What can be done with a selected region.

import { Refusal } from "../model/refusal.js";
import { asSentence, exactly, sizeOf, warningsOf } from "../model/words.js";
import { copyText } from "../ui/clipboard.js";
import { note } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { tag } from "../ui/markup.js";

/** @import {Action, Session} from "../net/session.js" */

/** @param {Session} session */
function selected({ model }) {
  if (model.selection) return model.selection;
  throw new Refusal("Select some cells first, with the Select tool.", { isCurrent: () => !model.selection });
}

/** The first press marks a corner at the cursor, and the second fixes the other. @param {Session} session */
export function markCorner({ model }) {
  model.anchor = model.anchor ? null : model.focus();
  model.pointAt(model.focus());
}

/** @param {Session} session */
export async function selectAll(session) {
  const { bounds } = await session.request("status", {});
  if (!bounds) throw new Refusal("There are no live cells to select.");
  Object.assign(session.model, { selection: bounds, anchor: null });
}

/** Keeps RLE for a forum or another board: it has no walls and no position. @param {Session} session @param {Region} [region] */
async function keepBare(session, region) {
  const { text } = await session.request("export", { format: "rle", walls: false, ...region });
  session.visitor.clipboard = text.replace(/^#CXRLE.*\n/m, "");
  return session.visitor.clipboard;
}

/** @param {Session} session */
export const copyBoard = (session) => copyText(session, keepBare(session), "the board's RLE without its walls");

/** @param {Session} session */
export function copy(session, isCut = false) {
  const region = selected(session);
  async function take() {
    const text = await keepBare(session, region);
    if (isCut) await session.request("erase", region);
    session.model.deselect();
    return text;
  }
  return copyText(session, take(), `${sizeOf(region)} cells as RLE`, isCut ? "Cut" : "Copied");
}

/** @param {Session} session */
export async function erase(session) {
  await session.request("erase", selected(session));
  session.model.deselect();
}

/** Each change waits its turn, since it starts from where the last left the selection. @param {wire.Fields<"transform">} fields @returns {Action} */
export const transforms = (fields) => (session) => session.inTurn(async () => {
  const [{ model }, before] = [session, selected(session)];
  model.anchor = null;
  const carrying = model.carried?.region === before ? model.carried.carrying : null;
  const label = "Changing the selection";
  const { region, entry } = await session.request("transform", { ...before, ...fields, carrying }, { label });
  if (model.selection === before) model.carry({ region, carrying: entry });
});

/** The selection, or else the whole board. @param {Session} session */
export async function identify(session) {
  const found = await session.request("identify", { ...session.model.selection }, { label: "Identifying", isAside: true });
  const { summary, facts } = found;
  if (!facts?.length) return session.model.say(`${asSentence(summary)} ${warningsOf(found)}`);
  openDialog(session, { title: "Identify" }, () => [
    tag("p", asSentence(summary)),
    tag("dl.facts.scrolls", { tabindex: 0 }, facts.map(([label, text]) => [tag("dt", label), tag("dd", text)])),
    note(warningsOf(found)),
  ]);
}

/** @param {Region | null} region */
export const isOneCell = (region) => region?.rows === 1 && region.cols === 1;

/** Says what becomes of the one selected cell, or else of the one at the cursor. @param {Session} session */
export async function explain(session) {
  const { model } = session;
  const { selection } = model;
  /** @type {Cell} */
  const at = selection && isOneCell(selection) ? [selection.top, selection.left] : (model.cursor = model.focus());
  const { reason, state } = await session.request("explain", { at });
  const now = typeof state === "number" ? `, now in state ${state},` : "";
  model.say(`The cell at row ${exactly(at[0])}, column ${exactly(at[1])}${now} ${reason}`);
}
