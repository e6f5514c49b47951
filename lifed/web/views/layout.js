// The whole page, and the parts above and below the board.

import { isOneCell } from "../board/selection.js";
import { swatches } from "../dialogs/states.js";
import { printedSheet } from "../lesson/roster.js";
import { strip } from "../lesson/strip.js";
import { task } from "../lesson/task.js";
import { matchBar } from "../match/controls.js";
import { outlook } from "../match/outlook.js";
import { matchPanel } from "../match/panel.js";
import { openShare } from "../dialogs/share.js";
import { exactly } from "../model/words.js";
import { notices } from "../places/notices.js";
import { places } from "../places/places.js";
import { isTransient } from "../net/visitor.js";
import { outcomesButton } from "../questions/outcomes.js";
import { button, figure, group } from "../ui/controls.js";
import { dialogs, messageIn } from "../ui/dialog.js";
import { tag, view } from "../ui/markup.js";
import { keyButton, keysWith } from "./keys.js";
import { overheard } from "./people.js";
import { shapeOf, sidebar } from "./sidebar.js";
import { banner, stage } from "./stage.js";

/** @import {Piece} from "../board/piece.js" */
/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Markup} from "../ui/markup.js" */

/** @param {string} word */
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {Model} model */
function stateOf({ link, frame, status, isOnOwnBoard }) {
  if (link !== "connected") return link === "silent" ? "not answering" : link;
  const clock = (frame ?? status)?.running ? "running" : "stopped";
  return status?.locked && !isOnOwnBoard ? `${clock}, locked` : clock;
}

const header = view("life-header", ({ model, game }) => {
  const now = model.frame ?? model.status;
  return tag("header",
    places,
    !isTransient(game) && tag("h1", tag("span", game)),
    tag("dl",
      figure("Generation", exactly(now?.generation ?? 0)),
      figure("Population", exactly(now?.population ?? 0)),
      figure("State", stateOf(model)),
      model.stride > 1 && figure("Step", exactly(model.stride)),
      figure("Board", shapeOf(model), { classes: { wide: true } })),
    tag("div.group", button("Share", openShare)));
});

/** @param {Session} session */
function tools(session) {
  const { model } = session;
  const radios = model.tools.map((tool) => tag("label.tool", { key: tool }, capitalised(tool), tag("input", {
    type: "radio",
    name: "tool",
    checked: tool === model.tool,
    onclick({ detail }) {
      model.chosenTool = tool;
      session.focus(detail ? "board" : null);
    },
  })));
  return radios.length > 0 && tag("div.group", { role: "radiogroup", "aria-label": "What dragging does" }, radios);
}

/** @param {Session} session @param {Piece} piece */
function holding({ model, visitor }, piece) {
  const [keys, { rule }] = [keysWith(piece), piece.shape];
  return group("The pattern in hand",
    keyButton("Rotate", "r", {}, keys),
    keyButton("Flip", "f", {}, keys),
    !model.match && [
      keyButton("−1", "backspace", { look: "sign", label: "Take the piece back", title: "Take the piece back a generation (Backspace)" }, keys),
      keyButton("+1", ",", { look: "sign", label: "Advance the piece", title: "Advance the piece alone (comma)" }, keys),
      keyButton(`Mode: ${visitor.pasteMode}`, "m", {
        title: "Or adds its cells, xor toggles them, and copy overwrites its box",
        classes: { lit: visitor.pasteMode !== "or" },
      }, keys),
      model.layout === "upright" && outcomesButton,
    ],
    rule && rule !== model.status?.rule && model.may("rule") && keyButton("Use its rule", "#", {}, keys),
    button("Cancel", keys.escape),
    model.match && button("Place", keys.enter, { needs: "move", look: "primary" }));
}

/** @type {Markup} */
const selecting = ({ model }) => group("The selection",
  keyButton("Copy", "y"),
  keyButton("Cut", "x", { needs: "erase" }),
  keyButton("Erase", "e", { needs: "erase" }),
  keyButton("Identify", "d"),
  isOneCell(model.selection) ? keyButton("Explain", "?") : model.may("parent") && keyButton("Parent", "`"),
  button("Done", () => model.deselect()));

/** @type {Markup} */
const running = ({ model }) => !model.onlyWatches && group("Running",
  keyButton("Play", "p", { needs: "play", look: "primary" }),
  keyButton("Stop", "s", { needs: "stop" }),
  keyButton("Back", "b", { needs: "rewind", label: "Back one generation" }),
  keyButton("Next", "n", { needs: "step", label: "Next generation" }),
  model.layout === "upright" && keyButton("Reset", "\\", { needs: "reset" }));

const bar = view("life-bar", (session) => {
  const { match, piece, selection, layout, sheet, status } = session.model;
  const hasRoom = layout !== "upright" || !sheet;
  const hasZoom = layout !== "upright" || !(match || (status?.task && (piece || selection || sheet)));
  return tag("div.bar",
    match ? matchBar : [hasRoom && swatches, running],
    piece ? holding(session, piece) : selection ? selecting : hasRoom && tools,
    hasZoom && tag("div.group.zoom", { role: "group", "aria-label": "Zoom" },
      !match && keyButton("−", "-", { look: "sign", label: "Zoom out" }),
      !match && keyButton("+", "+", { look: "sign", label: "Zoom in" }),
      keyButton(match && layout === "low" ? "Zoom" : "Fit", "f")));
});

const tabs = view("life-tabs", ({ model }) => tag("nav.tabs", { "aria-label": "Controls" },
  ["board", "time", "people", "more"].map((sheet) =>
    button(capitalised(sheet), () => (model.sheet = model.sheet === sheet ? "" : sheet), { "aria-expanded": model.sheet === sheet }))));

const away = view("life-away", ({ model: { layout, place } }) => place && tag(`div.page.away.${layout}`,
  tag("header", places),
  notices,
  tag("main", { key: location.pathname, "aria-label": place.title }, tag("div.place.stack", place.render)),
  tag("div.overlay", banner, overheard),
  messageIn()));

/** On a phone a match needs all the room, and on its side there is no height for anything above the board. @type {Markup} */
export const layout = ({ model }) => {
  const { layout, match, sheet, place, hasTaskAbove } = model;
  if (place) return [dialogs, away, printedSheet];
  const isBare = match && layout !== "desk";
  const isAtWork = hasTaskAbove && model.isOnOwnBoard && model.status?.locked && !model.hello?.spotlight;
  const lesson = [(layout !== "upright" || !match || sheet) && !isAtWork && strip, match ? matchPanel : task];
  return [
    dialogs, // first, since nothing else can take the focus until one has closed
    tag(`div.page.${layout}`, { classes: { "has-sheet": sheet, "has-task": hasTaskAbove } },
      !isBare && header,
      tag("main", notices, layout !== "low" && lesson, stage, layout === "upright" && !sheet && outlook, bar),
      (layout !== "upright" || sheet) && tag("aside", layout === "low" && lesson.toReversed(), sidebar),
      layout === "upright" && !match && tabs),
    printedSheet,
  ];
};
