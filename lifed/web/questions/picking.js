// Having a person point at a cell, by mouse, finger or keys, with no change to the board.

/** @import {Action, Session} from "../net/session.js" */
/** @typedef {{what: string, action: Action, piece: import("../board/piece.js").Piece | null}} Picking It ends if the hand changes. */

/** @param {Session} session @param {string} what @param {Action} action It finds the cell at the cursor. */
export function pick(session, what, action) {
  session.model.picking = { what, action, piece: session.model.piece };
  session.focus("board");
}

/** @param {Session} session */
export function takePick(session) {
  const { picking } = session.model;
  session.model.picking = null;
  return picking?.action(session);
}
