// The controls beside the board. An upright phone shows them one sheet at a time.

import { pasteClipboard } from "../dialogs/files.js";
import { populations } from "../dialogs/populations.js";
import { RATES, holdRewind, moveRewind, setRate, stopOf } from "../dialogs/time.js";
import { isInClass, toggleLock } from "../lesson/strip.js";
import { matchMenu } from "../match/controls.js";
import { outlook } from "../match/outlook.js";
import { describeEvent, exactly, listed, sizeOf } from "../model/words.js";
import { button } from "../ui/controls.js";
import { tag, view } from "../ui/markup.js";
import { keyButton } from "./keys.js";
import { people, talk } from "./people.js";

/** @import {Model} from "../model/model.js" */
/** @import {Listener} from "../net/session.js" */
/** @import {Markup, Props} from "../ui/markup.js" */

const MENU_KEYS = ["1", "2", "3"];
/** @type {Record<string, bigint | undefined>} */
const KEY_STEPS = { ArrowLeft: -1n, ArrowDown: -1n, ArrowRight: 1n, ArrowUp: 1n };

/** @type {Listener} */
export function nameMenu(session, { type }) {
  for (const key of type === "hello" && !session.model.onlyWatches ? MENU_KEYS : []) {
    session.inBackground(async () => {
      session.model.menu[key] = await session.query("inspect", { pattern: `pattern${key}` }).catch(() => undefined); // its key will say why
    });
  }
}

/** The board's size, edge and rule. @param {Model} model */
export function shapeOf({ status, camera }) {
  if (!status) return "";
  const edge = /[*+-]/.test(status.shape ?? "") ? `${status.edge} (${status.shape})` : status.edge; // a twist or a shift
  return listed((status.rows || status.cols) && sizeOf(camera.board), edge, status.rule);
}

/** @param {string} label @param {string} text @param {boolean} isAllowed @param {Props} props */
const slider = (label, text, isAllowed, props) => tag("label.slider", label, tag("small", text),
  tag("input", { type: "range", "aria-valuetext": text, "aria-disabled": !isAllowed, ...props }));

const time = view("life-time", (session) => {
  const { model } = session;
  const { status, scrubber, stride } = model;
  if (!status || model.onlyWatches) return null;
  const rate = model.wantedRate ?? status.rate;
  const speed = rate === "max" ? "as fast as it goes" : `${exactly(rate)}${stride > 1 ? " steps" : ""} a second`;
  return tag("section",
    tag("h2.of-sheet", "Time"),
    slider("Speed", speed, model.may("speed"), {
      max: RATES.length - 1,
      value: String(stopOf(rate)),
      oninput: ({ target }) => session.attempt(() => (model.wantedRate = RATES[target.value])),
      onchange: ({ target }) => session.attempt(() => setRate(session, RATES[target.value])),
    }),
    slider("Rewind", `generation ${exactly(scrubber.shown)}`, model.may("rewind"), {
      max: scrubber.stops,
      value: scrubber.isHeld ? undefined : String(scrubber.stop),
      onpointerdown: () => holdRewind(session),
      oninput: ({ target }) => moveRewind(session, () => scrubber.moveTo(target.valueAsNumber)),
      onkeydown(event) {
        const generations = KEY_STEPS[event.key];
        if (!generations) return;
        event.preventDefault();
        moveRewind(session, () => scrubber.moveBy(generations));
      },
    }),
    tag("div.buttons",
      keyButton("Undo", "u", { needs: "takeback" }),
      keyButton("Redo", "r", { needs: "putback" })));
});

const menu = view("life-menu", ({ model }) => tag("section", tag("h2.of-sheet", "Board"), tag("div.buttons.menu",
  keyButton("Initial", "i", { needs: "place" }),
  keyButton("Clear", "c", { needs: "clear" }),
  MENU_KEYS.map((key) =>
    keyButton(model.menu[key]?.name?.slice(0, 40) ?? `Pattern ${key}`, key, { needs: "place", classes: { long: key === "3" } })),
  keyButton("Custom", "t", { needs: "set" }),
  keyButton("Load", "l", { needs: "load" }),
  keyButton("Save", "a"),
  keyButton("Quit", "q"),
  keyButton("Library", "o", { needs: "place", look: "long" }))));

const more = view("life-more", (session) => {
  const { model } = session;
  const isEditing = !model.match;
  return tag("details", { open: model.layout === "upright" },
    tag("summary.of-sheet", "More"),
    tag("p.note.narrow", `Board: ${shapeOf(model)}`),
    tag("div.buttons",
      isEditing && [
        model.layout !== "upright" &&
          keyButton("Reset", "\\", { needs: "reset", title: "Go back to just after the last edit" }),
        keyButton("Step size", "^", { needs: "stride" }),
        keyButton("Jump", "j", { needs: "step" }),
        keyButton("Soup", "z", { needs: "random" }),
      ],
      keyButton("History", "h"),
      isEditing && [
        keyButton("Identify", "d"),
        keyButton("Census", "%"),
        model.may("origin") && keyButton("Origin", "|", { title: "Find the reaction that made an object" }),
        model.may("parent") && keyButton("Parent", "`", { title: "Find cells that become the selection, or the board, in one generation" }),
        keyButton("Graph", "_", { title: "The population over the generations to come" }),
        keyButton("About", '"'),
        button("Paste", pasteClipboard, { shortcut: "v", needs: "place" }),
      ],
      keyButton("Games", "g"),
      model.may("lock") && button(model.status?.locked ? "Unlock" : "Lock", toggleLock),
      !isInClass(session) && keyButton("Wall", "*"),
      isEditing && model.may("rule") && keyButton("Rule, edge and size", "#", { look: "long" })),
    model.layout !== "upright" && [isEditing && populations, events]);
});

const events = view("life-events", ({ model }) =>
  tag("section", tag("h2", "What happened"), tag("ol.events", model.events.map((event) => tag("li", describeEvent(event))))));

/** @type {Markup} */
export const sidebar = ({ model: { layout, sheet, match } }) => {
  const on = (/** @type {string} */ name) => layout !== "upright" || sheet === name;
  return [
    layout !== "upright" && outlook,
    match ? on("people") && matchMenu : [on("time") && time, on("board") && menu],
    on("more") && more,
    on("people") && [people, talk],
    layout === "upright" && [on("time") && !match && populations, on("people") && events],
  ];
};
