// What can be done with a selected region.

import { exactly, sizeOf } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";

/** @import {Session} from "../net/session.js" */
/** @import {Identified, Region} from "../types.js" */

/** @param {Session} session */
export function selected({ model }) {
  if (!model.selection) throw new Refusal("bad_request", "Select some cells first, with the Select tool.", () => !model.selection);
  return model.selection;
}

/** @param {Session} session */
export function deselect({ model }) {
  model.selection = model.anchor = null;
}

/** The first press marks a corner at the cursor, and the second fixes the other. @param {Session} session */
export function markCorner({ model }) {
  model.anchor = model.anchor ? null : model.focus();
  model.pointAt(model.focus());
}

/** @param {Session} session */
export async function selectAll(session) {
  const { bounds } = await session.request("status");
  if (!bounds) throw new Refusal("not_found", "There are no live cells to select.");
  Object.assign(session.model, { selection: bounds, anchor: null });
}

/** Whether it worked. A page without TLS, as in most classrooms, has only the older way. @param {string} text */
async function toSystemClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  return isCopied;
}

/** @param {Session} session @param {string} text @param {string} what */
export async function copyText({ model }, text, what) {
  const isCopied = await toSystemClipboard(text);
  model.say(isCopied ? `Copied ${what}.` : `This browser would not put ${what} on the clipboard.`, !isCopied);
}

/** RLE for a forum or another board: it has no walls and no position. @param {Session} session @param {Region | null} region */
async function exportBare(session, region) {
  const { text } = await session.request("export", { format: "rle", walls: false, ...region });
  return text.replace(/^#CXRLE.*\n/m, "");
}

/** @param {Session} session */
export async function copyBoard(session) {
  session.model.clipboard = await exportBare(session, null);
  await copyText(session, session.model.clipboard, "the board's RLE without its walls");
}

/** @param {Session} session */
export async function copy(session, isCut = false) {
  const [{ model }, region] = [session, selected(session)];
  if (isCut) model.checkMayEdit();
  model.clipboard = await exportBare(session, region);
  if (isCut) await session.change("erase", region);
  deselect(session);
  const where = (await toSystemClipboard(model.clipboard)) ? "" : ", but only within this page";
  model.say(`${isCut ? "Cut" : "Copied"} ${sizeOf(region)} cells as RLE${where}.`);
}

/** @param {Session} session */
export async function erase(session) {
  await session.change("erase", selected(session));
  deselect(session);
}

/** @param {Identified} found */
export function describe({ kind, searched, since, period, displacement, apgcode }) {
  if (since === null) return `Nothing repeated within ${exactly(searched)} generations.`;
  if (!period) return `It dies out at generation ${exactly(since)}.`;
  const [down, across] = displacement ?? [0, 0];
  const facts = [
    `${kind === "oscillator" ? "An" : "A"} ${kind}`,
    period > 1 && `period ${exactly(period)}`,
    (down || across) && `moving ${down} down and ${across} across`,
    `from generation ${exactly(since)}`,
    apgcode,
  ];
  return `${facts.filter(Boolean).join(", ")}.`;
}

/** Says what becomes of the one selected cell, or else of the one at the cursor. @param {Session} session */
export async function explain(session) {
  const { model } = session;
  const at = model.selection && model.selectsOneCell ? [model.selection.top, model.selection.left] : (model.cursor = model.focus());
  const { reason, state } = await session.request("explain", { at });
  const now = typeof state === "number" ? `, now in state ${state},` : "";
  model.say(`The cell at row ${exactly(at[0])}, column ${exactly(at[1])}${now} ${reason}`);
}

/** The selection, or else the whole board. @param {Session} session */
export async function identify(session) {
  const { model, link } = session;
  model.checkConnected();
  const found = await session.withProgress("Identifying", (report) => link.requestAside("identify", { ...model.selection }, report));
  model.say([describe(found), ...(found.warnings ?? []).map((warning) => `Note: ${warning}`)].join(" "));
}
