// The library's patterns that a move has room for, the best growers first.

import { canvas } from "../board/painting.js";
import { makePreview } from "../dialogs/previews.js";
import { find, make, write } from "../ui/dom.js";
import { populationAfter } from "./growth.js";
import { requestPatiently } from "./patience.js";
import { beginPlacing } from "./placing.js";
import { cellsCounted } from "./seat.js";

/** @import {Session} from "../net/session.js" */
/** @import {Inspected, Listing} from "../types.js" */
/** @typedef {Inspected & {name: string, kind: string | null}} Stamp */

const MOST_INSPECTED = 120; // of a library's patterns
const INSPECTED_AT_ONCE = 8;
const MOST_GENERATIONS = 100; // over which growth is judged

/** @type {WeakMap<Session, Promise<Stamp[]>>} */
const fetched = new WeakMap();

/** @param {Session} session */
async function fetchStamps(session) {
  const { patterns } = await requestPatiently(session, "patterns", { folder: "" });
  const listings = patterns.filter(({ rule, kind }) => !rule && kind).slice(0, MOST_INSPECTED);
  const inspect = async (/** @type {Listing} */ { key, name, kind }) => ({ ...(await requestPatiently(session, "inspect", { pattern: key })), name, kind });
  /** @type {Stamp[]} */
  const stamps = [];
  for (let start = 0; start < listings.length; start += INSPECTED_AT_ONCE) {
    stamps.push(...(await Promise.all(listings.slice(start, start + INSPECTED_AT_ONCE).map(inspect))));
  }
  return stamps;
}

/** They are fetched once, and best before a round's time is running. @param {Session} session */
export function stampsOf(session) {
  const stamps = fetched.get(session) ?? fetchStamps(session);
  fetched.set(session, stamps);
  stamps.catch(() => fetched.delete(session));
  return stamps;
}

/** @param {Session} session @param {Stamp} stamp */
function takeInHand(session, stamp) {
  const { model } = session;
  find("#stamps", HTMLDialogElement).close();
  canvas.focus();
  beginPlacing(session);
  if (model.isPhone) model.cursor = null; // so it appears in the middle of the view
  model.ghost = { ...stamp, rule: null, states: stamp.cells.map(() => model.drawingState), source: {}, rotate: 0, flip: false, advance: 0 };
}

/** @param {Session} session */
export async function openStamps(session) {
  const { seat, camera } = session.model;
  const match = beginPlacing(session);
  const stamps = await stampsOf(session);
  const room = seat.room(match) - (match.kind === "duel" ? seat.move.length : 0);
  const territory = seat.known?.territory ?? camera.board;
  const generations = Math.min(match.generations, MOST_GENERATIONS);
  const fitting = stamps.filter(({ cells, rows, cols }) => cells.length <= room && rows <= territory.rows && cols <= territory.cols);
  const ranked = fitting.map((stamp) => ({ stamp, grown: populationAfter(stamp.cells, generations) }));
  ranked.sort((one, other) => other.grown / other.stamp.cells.length - one.grown / one.stamp.cells.length);
  const cards = ranked.map(({ stamp, grown }) => {
    const fate = grown > stamp.cells.length ? `grows to ${grown}` : stamp.kind;
    const button = make("button", makePreview(stamp), make("span", stamp.name, make("small", `${cellsCounted(stamp.cells.length)}, ${fate}`)));
    button.onclick = () => session.attempt(() => takeInHand(session, stamp));
    return make("li", button);
  });
  find("#stamp-list", HTMLElement).replaceChildren(...cards);
  write("#stamps .note", cards.length ? `Up to ${cellsCounted(room)}, the best growers first.` : `No stamp fits in ${cellsCounted(room)}: draw, or take some back.`);
  find("#stamps", HTMLDialogElement).showModal();
}
