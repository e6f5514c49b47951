// Where an object came from, and what could have come before a pattern.

import { preview } from "../board/board.js";
import { overlap } from "../model/geometry.js";
import { asSentence, warningsOf } from "../model/words.js";
import { copyText } from "../ui/clipboard.js";
import { button, note } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { tag } from "../ui/markup.js";
import { pick } from "./picking.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Dialog} from "../ui/dialog.js" */
/** @import {Markup} from "../ui/markup.js" */

const NEAR_PIXELS = 16; // by which a finger may miss an object
const MOST_MARGIN = 8; // the daemon's limit
const PICTURE_PIXELS = 448;

/**
 * Gives the function that closes it.
 * @param {Session} session @param {Dialog} dialog @param {wire.Origin | wire.Parent} found @param {Markup[]} buttons
 */
function show(session, dialog, found, ...buttons) {
  const { region, cells, summary } = found;
  const pattern = { ...region, cells: cells.map(([row, col]) => /** @type {Cell} */ ([row - region.top, col - region.left])) };
  return openDialog(session, { ...dialog, look: "tall" }, () => [
    tag("p", asSentence(summary)),
    cells.length > 0 && preview(pattern, { role: "img", "aria-label": "Its cells", classes: { answer: true } }, PICTURE_PIXELS),
    note(warningsOf(found)),
    tag("div.buttons", buttons),
  ]);
}

/** The live cell nearest to the cursor, if one is close. @param {Model} model */
function liveCellNear(model) {
  const [[row, col], reach] = [model.focus(), Math.ceil(NEAR_PIXELS / Math.max(1, model.camera.size))];
  const steps = Array.from({ length: 2 * reach + 1 }, (_, at) => at - reach);
  const offsets = steps.flatMap((down) => steps.map((across) => [down, across])).sort((one, other) => Math.hypot(...one) - Math.hypot(...other));
  return offsets.map(([down, across]) => /** @type {Cell} */ ([row + down, col + across])).find((cell) => model.stateOf(cell));
}

/** @param {Session} session @param {Cell} at @param {number} [before] */
async function findOrigin(session, at, before) {
  showOrigin(session, at, await session.request("origin", { at, before }, { label: "Looking for its origin", isAside: true }));
}

/** @param {Session} session @param {Cell} at @param {wire.Origin} found */
function showOrigin(session, at, found) {
  function goBack() {
    close(); // so that the progress can be seen, and cancelled
    return findOrigin(session, at, found.when).catch((refusal) => {
      showOrigin(session, at, found);
      throw refusal;
    });
  }
  function copy() {
    session.visitor.clipboard = found.text;
    return copyText(session, found.text, "the ingredients as RLE");
  }
  const close = show(session, { title: "Origin", keys: { y: copy, ...(!found.earliest && { b: goBack }) } }, found,
    button("Further back", goBack, { shortcut: "b", disabled: found.earliest, autofocus: true }),
    button("Copy RLE", copy, { shortcut: "y", autofocus: true }));
}

/** Of the object at the cursor, or else of one that is yet to be picked. @param {Session} session */
export function askOrigin(session) {
  const { model } = session;
  const find = () => findOrigin(session, liveCellNear(model) ?? model.focus());
  model.picking = null;
  return !model.may("origin") || (model.cursor && liveCellNear(model)) ? find() : pick(session, "an object", find);
}

/** Of the selection on its own, or else of the board. @param {Session} session */
export async function askParent(session, margin = 1, selection = session.model.selection) {
  const { model } = session;
  const found = await session.request("parent", { ...selection, margin }, { label: "Looking for a parent", isAside: true });
  const { kind, text, at, over, checksum, region } = found;
  async function take() {
    close();
    await session.request("place", { text, at, over, checksum });
    const taken = overlap(region, model.camera.board);
    Object.assign(model, { selection: taken, anchor: null, piece: null });
    model.camera.reveal(taken);
  }
  function widen() {
    close();
    return askParent(session, margin + 1, selection);
  }
  const mayWiden = kind === "none" && margin < MOST_MARGIN;
  const close = show(session, { title: "Parent", keys: mayWiden ? { w: widen } : {} }, found,
    at && button("Put it on the board", take, { needs: "place", look: "primary.long", autofocus: true }),
    mayWiden && button(`Try a margin of ${margin + 1}`, widen, { shortcut: "w", look: "long", autofocus: true }));
}
