// Making a move: drawing, stamping, taking back, and telling the daemon.

import { Refusal } from "../model/refusal.js";
import { cellsCounted } from "./seat.js";

/** @import {Stroke} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Cell} from "../types.js" */

/** The match, provided that this person may place cells in it now. It ends any preview. @param {Session} session */
export function beginPlacing({ model }) {
  const { match, seat } = model;
  if (!match) throw new Refusal("not_found", "There is no match on this board.");
  const obstacle = seat.obstacle(match);
  if (obstacle) throw new Refusal("forbidden", obstacle, () => Boolean(model.match && seat.obstacle(model.match) === obstacle));
  model.showing = null;
  return match;
}

/** Sends a duel's move as it is when its turn comes, so changes made on a slow link share one request. @param {Session} session */
export function sendMove(session) {
  const { model } = session;
  const { seat } = model;
  return session.inTurn(async () => {
    const { move, known } = seat;
    if (!seat.isUnsent || !known || model.link !== "connected") return;
    try {
      const seated = await session.link.request("move", { cells: move, round: known.round });
      if (seat.move === move) seat.isUnsent = false;
      model.learnSeat(seated);
    } catch (error) {
      if (error instanceof Refusal && error.code === "lost") return; // the next connection sends it again
      seat.isUnsent = false;
      seat.move = seat.known?.cells ?? [];
      throw error;
    }
  });
}

/** @param {Session} session */
async function afterChange(session) {
  if (session.model.match?.kind !== "duel") return;
  session.model.seat.isUnsent = true;
  await sendMove(session);
}

/** A drag adds what it can, or erases. A tap on a cell of the move takes that cell back. @param {Session} session @param {Stroke} stroke */
export async function placeStroke(session, { state, cells }) {
  const { model } = session;
  const { seat } = model;
  const match = beginPlacing(session);
  const drawn = [...cells.values()];
  const isTap = drawn.length === 1;
  if (isTap ? seat.has(drawn[0]) : !state) seat.change(seat.move.filter((cell) => !cells.has(String(cell))));
  else if (state) {
    const { taken, reason } = seat.sift(drawn, match, (cell) => model.stateOf(cell) > 0);
    if (reason) sayForThisRound(session, reason);
    if (!taken.length) return;
    seat.change([...seat.move, ...taken]);
  }
  await afterChange(session);
}

/** @param {Session} session @param {string} reason */
function sayForThisRound({ model }, reason) {
  const phase = model.match?.phase;
  model.say(reason, true, () => model.match?.phase === phase);
}

/** A stamp lands whole or not at all. It stays in hand if it is refused, and in an arena for the next time. @param {Session} session @param {Cell[]} cells */
export async function placeStamp(session, cells) {
  const { model } = session;
  const { seat } = model;
  const match = beginPlacing(session);
  if (match.kind === "arena") return spend(session, cells);
  const { taken, reason } = seat.sift(cells, match, (cell) => model.stateOf(cell) > 0);
  if (reason) return sayForThisRound(session, reason);
  model.ghost = null;
  seat.change([...seat.move, ...taken]);
  return afterChange(session);
}

/** @param {Session} session @param {Cell[]} cells */
async function spend(session, cells) {
  const { model } = session;
  const earned = () => model.seat.known?.left ?? 0;
  const isShort = () => earned() < cells.length;
  if (isShort()) throw new Refusal("forbidden", `That takes ${cellsCounted(cells.length)}: wait until you have earned them.`, isShort);
  model.learnSeat(await session.request("move", { cells }));
}

/** @param {Session} session */
export function takeBack(session) {
  beginPlacing(session);
  session.model.seat.takeBack();
  return afterChange(session);
}

/** @param {Session} session */
export function clearMove(session) {
  beginPlacing(session);
  session.model.seat.change([]);
  return afterChange(session);
}

/** In a duel it makes the move final, and in an arena it places the shape. @param {Session} session */
export async function commitMove(session) {
  const { model } = session;
  const { seat } = model;
  const { kind, round } = beginPlacing(session);
  model.ghost = null;
  if (kind === "duel") {
    await sendMove(session);
    model.learnSeat(await session.request("ready", { round }));
    return;
  }
  if (!seat.move.length) throw new Refusal("bad_request", "Draw a shape first. Lone cells die, so keep them together.");
  await spend(session, seat.move);
  seat.forgetMove();
}

/** Someone who accepts a rematch gets their old team, unless it has been taken. @param {Session} session */
export async function enlist(session) {
  const { model } = session;
  const oldTeam = model.rematchCaller ? model.match?.teams.find(({ team }) => team === model.seat.lastTeam) : null;
  model.learnSeat(await session.request("enlist", { team: oldTeam?.seats === 0 ? oldTeam.team : null }));
}
