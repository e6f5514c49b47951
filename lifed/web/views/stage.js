// The board, and all that lies over it, so that it keeps its size when those come and go.

import { board } from "../board/board.js";
import { gesturesFor } from "../board/gestures.js";
import { colour, colourOf } from "../board/inks.js";
import { transforms } from "../board/selection.js";
import { located } from "../dialogs/census.js";
import { openAnotherGame } from "../dialogs/games.js";
import { waiting } from "../match/panel.js";
import { asSentence } from "../model/words.js";
import { outcomeLine, outcomesButton } from "../questions/outcomes.js";
import { button } from "../ui/controls.js";
import { messageIn } from "../ui/dialog.js";
import { View, tag, view } from "../ui/markup.js";
import { SELECTION_KEYS, keyButton } from "./keys.js";
import { overheard } from "./people.js";

/** @import {Painter} from "../board/painter.js" */
/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Markup, Props} from "../ui/markup.js" */

/** @type {[name: string, arrow: string, move: Cell][]} */
const NUDGES = [["left", "←", [0, -1]], ["up", "↑", [-1, 0]], ["down", "↓", [1, 0]], ["right", "→", [0, 1]]];

/** @param {Session} session @returns {Markup} */
function troubleOf({ model: { link, linkCause }, game, visitor }) {
  const cause = linkCause && ` (${linkCause.trim()})`;
  const home = visitor.ownGame.value || "main";
  const again = button("Join again", (session) => session.link.open());
  const away = home !== game && button(home === "main" ? "Open the main game" : "My board", (session) => session.visit(home));
  return {
    connected: null,
    connecting: `Connecting${cause}…`,
    silent: `The daemon is not answering${cause}. What you see may be out of date.`,
    reconnecting: `Not connected${cause}. Trying again…`,
    refused: [asSentence(`Cannot join: ${linkCause}`), again],
    removed: ["A host removed you from this game.", away, button("Open another game", openAnotherGame), again],
    dismissed: "A host dismissed you. To come back, you need a new invitation.",
    restricted: ["The shared link is off, so only an invitation lets you in.", again],
    deleted: ["This game was deleted.", away, button("Start it empty", (session) => session.visit(game, { isAsked: true }))],
    left: ["You have left. The game goes on for the others.", again],
  }[link];
}

/** @param {Model} model @returns {Markup} */
function activityOf({ jobs, piece, picking, match, isPhone, layout, following, hello }) {
  const job = jobs.find(({ label, isSlow, percent }) => label && (isSlow || percent !== null));
  const placing = isPhone ? "Drag it into place, and lift your finger." : "Click or press Enter to place it.";
  const cancel = button("Cancel", (session) => session.cancel());
  if (jobs.some(({ isCompiling }) => isCompiling)) return ["Waiting: lifed is compiling, only this once…", cancel];
  if (job) return [`${job.label}…${job.percent === null ? "" : ` ${job.percent}%`}`, cancel];
  if (jobs.some(({ isSlow }) => isSlow)) return "Waiting for the daemon…";
  if (picking) {
    const text = isPhone ? `Tap ${picking.what}.` : `Click ${picking.what}, or use the arrows and Enter.`;
    return [text, button("Cancel", ({ model }) => (model.picking = null))];
  }
  if (piece && match) return null; // the match's own hint says what to do
  const whatIf = layout !== "upright" && outcomesButton; // in the bar it would take a row from the board
  if (piece?.pinnedAt) return [`${isPhone ? "Tap" : "Click or press Enter"} to place it where it is, or drag it.`, whatIf];
  if (piece?.advance) return [`Advanced to generation ${piece.advance}. ${placing}`, whatIf];
  if (piece) return [isPhone ? placing : `${placing} R rotates, F flips, Escape cancels.`, whatIf];
  if (!following.person) return hello?.muted && "A host has muted you, so you can only watch.";
  const { name } = following.person;
  const text = following.id === null ? `${name} has left or looked away, so the view stands still.` : `Following ${name}`;
  return [text, button("Stop following", () => following.stop())];
}

/** It says how things stand. That follows from the model, so it is never outdated. */
export const banner = view("life-banner", (session) => {
  const content = troubleOf(session) ?? activityOf(session.model);
  const error = !["connected", "connecting", "left"].includes(session.model.link);
  return content && tag("p.banner", { role: "status", classes: { error } }, content);
});

/** @type {Markup} */
const shaping = ({ model }) => model.selection && !model.piece && !model.anchor && !model.onlyWatches &&
  tag("div.group.floating", { role: "group", "aria-label": "Change the selection in place" },
    NUDGES.map(([name, arrow, move]) =>
      button(arrow, transforms({ move }), { needs: "transform", look: "sign", label: `Nudge ${name}`, title: `Nudge ${name} (Shift-arrow)` })),
    keyButton("Rotate", "r", { needs: "transform" }, SELECTION_KEYS),
    keyButton("Flip", "f", { needs: "transform" }, SELECTION_KEYS),
    keyButton("+1", ",", {
      needs: "transform", look: "sign", label: "Advance the selection", title: "Advance the selection alone (comma)",
    }, SELECTION_KEYS),
    model.layout === "desk" && keyButton("Census", "%"));

/** @param {Painter} painter @param {Model} model */
function paint(painter, model) {
  const { piece, match, showing, forecast } = model;
  const picture = showing?.board ?? model.frame;
  if (match) painter.territories(match, model.seat.team);
  if (forecast && !showing) painter.forecast(forecast.board);
  if (picture) painter.frame(picture, model.earlier);
  painter.newCells(showing?.placed ?? (match?.showing ? match.last_move.flatMap(({ cells }) => cells) : []));
  if (match && !showing?.board) painter.hiddenCells(model.seat);
  for (const stroke of model.strokes) painter.stroke(stroke);
  if (model.status?.task?.area) painter.area(model.status.task.area);
  if (model.located) painter.places(model.located.line.places);
  if (model.selection) painter.selection(model.selection);
  if (piece && match) painter.draft(model.cellsOf(piece), model.drawingState);
  else if (piece) painter.piece(piece, model.placeOf(piece));
  else if (model.cursor && !model.isPhone) painter.cursor(model.cursor, colour("ghost"));
  for (const { id, name, cursor } of model.others) if (cursor) painter.cursor(cursor, colourOf(id), name);
}

customElements.define("life-stage", class extends View {
  /** @type {{session: Session, handlers: Props} | null} */
  #gestures = null;

  /** @param {Session} session */
  render(session) {
    const { model } = session;
    const { camera, palette, link, tool, wantedFocus } = model;
    if (this.#gestures?.session !== session) this.#gestures = { session, handlers: gesturesFor(session) };
    /** @type {Model["measure"]} */
    function measure(width, height, pixelRatio) {
      const before = JSON.stringify(camera);
      model.measure(width, height, pixelRatio);
      if (JSON.stringify(camera) !== before) session.changed();
    }
    return [
      board({ camera, palette, hasTeams: Boolean(model.status?.match), measure, paint: (painter) => paint(painter, model) }, {
        ...this.#gestures.handlers,
        tabindex: 0,
        role: "application",
        "aria-busy": !model.frame,
        "aria-label": "The board. Arrows move the cursor, Space toggles a cell, Shift and arrows pan.",
        classes: { stale: link !== "connected", grabbed: tool === "move" },
        after: (element) => wantedFocus === "board" && element.focus({ preventScroll: true }),
      }),
      waiting,
      tag("div.overlay", shaping, located, banner, outcomeLine, overheard),
      !model.hasTaskAbove && messageIn(),
    ];
  }
});

export const stage = tag("life-stage");
