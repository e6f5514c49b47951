// What if the piece in hand landed? A line says so for where it is, and a list for all the places nearby.

import { preview } from "../board/board.js";
import { advancePiece, placing } from "../board/piece.js";
import { middleOf } from "../model/geometry.js";
import { asSentence, warningsOf } from "../model/words.js";
import { pause } from "../net/session.js";
import { bound, button, note, tick } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { tag } from "../ui/markup.js";
import { pick } from "./picking.js";

/** @import {Piece} from "../board/piece.js" */
/** @import {Session} from "../net/session.js" */

const REST_MILLISECONDS = 60; // for which the piece lies still before the line is asked for
const LINE_SECONDS = 1;
const MOST_LINE_CHARACTERS = 2 ** 16; // a larger file would hold up the connection at each move
const PAGE = 100; // outcomes

/** All that the line depends on, or null where there is to be none. The daemon only adds a piece's cells. @param {Session} session */
function factsOf({ model, visitor }) {
  const { piece, frame } = model;
  if (!piece || !frame?.population || frame.running || model.link !== "connected" || !model.may("outcomes")) return null;
  if (model.match || visitor.pasteMode !== "or" || (piece.source.data?.length ?? 0) > MOST_LINE_CHARACTERS) return null;
  return [piece, ...model.placeOf(piece), piece.rotate, piece.isFlipped, piece.advance, frame, model.events[0]];
}

/** @param {Session} session @param {unknown[] | null} facts */
const stillHold = (session, facts) => Boolean(factsOf(session)?.every((fact, at) => fact === facts?.[at]));

/** Asks for one line at a time, which gives way to any other request. @param {Session} session */
export async function keepOutcome(session) {
  const { model, link } = session;
  const [{ piece, whatIf }, facts] = [model, factsOf(session)];
  if (!facts) [whatIf.answered, whatIf.summary] = [null, ""];
  if (whatIf.asked && !stillHold(session, whatIf.asked)) link.socket?.giveWay();
  if (!piece || !facts || whatIf.asked || stillHold(session, whatIf.answered)) return;
  whatIf.asked = facts;
  await pause(REST_MILLISECONDS);
  if (link.socket && stillHold(session, facts)) {
    const fields = { ...placing(model, piece), exactly: true, seconds: LINE_SECONDS };
    await link.socket.request("outcomes", fields, { givesWay: true }).then(
      ({ outcomes, summary }) => Object.assign(whatIf, { answered: facts, summary: outcomes[0]?.summary ?? summary }),
      ({ code }) => ["cancelled", "rate_limited", "lost"].includes(code) || Object.assign(whatIf, { answered: facts, summary: "" }));
  }
  whatIf.asked = null;
  session.changed();
}

/** @param {Session} session */
export function outcomeLine(session) {
  const { answered, summary } = session.model.whatIf;
  const isCurrent = stillHold(session, answered);
  return summary && tag("p.banner", { role: "status", "aria-busy": !isCurrent },
    isCurrent ? `If it lands here: ${summary}.` : "If it lands here: …");
}

/** @param {string[]} grid */
const patternOf = (grid) => ({
  rows: grid.length,
  cols: grid[0]?.length ?? 0,
  cells: grid.flatMap((line, row) => [...line.matchAll(/X/g)].map(({ index }) => /** @type {Cell} */ ([row, index]))),
});

/** Puts the ghost there, and pins it. @param {Session} session @param {Piece} piece @param {wire.Collision} outcome */
function choose(session, piece, { at, rotate, flip, advance }) {
  const { model, visitor } = session;
  Object.assign(piece, { pinnedAt: at, rotate, isFlipped: Boolean(flip) });
  if (flip === "vertical") piece.turn(180);
  const region = { top: at[0], left: at[1], rows: piece.rows, cols: piece.cols };
  [model.cursor, visitor.pasteMode] = [middleOf(region), "or"];
  model.camera.reveal(region);
  session.focus("board");
  return advancePiece(session, piece, advance - piece.advance);
}

/** @param {Session} session @param {Piece} piece */
export async function listOutcomes(session, piece) {
  session.model.picking = null;
  const found = await session.request("outcomes", placing(session.model, piece), { label: "Trying the places nearby", isAside: true });
  if (session.model.piece !== piece) return;
  const wanted = { survives: false, makes: "", most: PAGE };
  const made = found.outcomes.flatMap(({ objects }) => objects.filter((object) => object.made));
  const names = new Map(made.map(({ apgcode, name }) => [apgcode, name ?? apgcode]));
  const options = [...names].sort((one, other) => one[1].localeCompare(other[1])).map(([value, name]) => tag("option", { value }, name));
  const cards = found.outcomes.map((outcome, key) => ({
    ...outcome,
    card: tag("li", { key }, button([preview(patternOf(outcome.before)), "→", preview(patternOf(outcome.after)), tag("span", asSentence(outcome.summary))], () => {
      close();
      return choose(session, piece, outcome);
    }, { autofocus: !key })),
  }));
  const close = openDialog(session, { title: "Outcomes", look: "broad.tall" }, () => {
    const shown = cards.filter(({ survives, objects }) =>
      (survives || !wanted.survives) && (!wanted.makes || objects.some(({ apgcode, made }) => made && apgcode === wanted.makes)));
    return [
      tag("p", asSentence(found.summary), shown.length > 0 && " Choose one to move the piece there."),
      note(warningsOf(found)),
      tag("div.fields",
        tag("label", "Makes", bound("select", /** @type {{makes: string}} */ (wanted), "makes", {}, [tag("option", { value: "" }, "anything"), options])),
        tick("The piece survives", wanted.survives, () => (wanted.survives = !wanted.survives))),
      note(shown.length < cards.length && `${shown.length || "None"} of the ${cards.length}.`),
      tag("ul.cards.scrolls.outcomes", { key: `${wanted.survives} ${wanted.makes}` }, shown.slice(0, wanted.most).map(({ card }) => card)),
      shown.length > wanted.most && button("Show more", () => (wanted.most += PAGE)),
    ];
  });
}

/**
 * It first asks where: the way to it drags the ghost along, and a finger cannot move the ghost without landing it.
 * @param {Session} session
 */
export function outcomesButton({ model }) {
  const { piece, frame } = model;
  if (!piece || !frame?.population || !model.may("outcomes")) return null;
  const list = (/** @type {Session} */ session) => listOutcomes(session, piece);
  return button("What if", piece.pinnedAt ? list : (session) => pick(session, "roughly where to try it", list), {
    shortcut: "w", title: "List what it would make of the board, from each place nearby",
  });
}
