// Choosing the state to draw in: a strip of swatches under the board, and a dialog that can search them all.

import { inksFor } from "../board/inks.js";
import { canvas } from "../board/painting.js";
import { Refusal } from "../model/refusal.js";
import { labelOf } from "../model/states.js";
import { find, make, showList } from "./dom.js";

/** @import {Session} from "../net/session.js" */

const SWATCH_PIXELS = 48;
const MOST_UNSEARCHED_STATES = 4;

/** @param {Session} session */
function checkHasStates({ model }) {
  if (!model.hasStates) throw new Refusal("not_found", "This rule has only live cells and dead ones.", () => !model.hasStates);
}

/** @param {Session} session @param {number} state */
function choose({ model }, state) {
  model.drawingState = state;
  find("[name=tool][value=draw]", HTMLInputElement).checked = true;
}

/** Takes the next state or the one before, and goes round at the ends. @param {Session} session @param {1 | -1} step */
export function changeState(session, step) {
  checkHasStates(session);
  const { drawingState, palette } = session.model;
  const count = palette.length - 1;
  choose(session, 1 + ((drawingState - 1 + step + count) % count));
}

/** Chooses the state of the cell at the cursor. @param {Session} session */
export function takeState(session) {
  checkHasStates(session);
  const { model } = session;
  const state = model.stateOf(model.focus());
  if (!state || state >= model.palette.length) throw new Refusal("not_found", "Point at a cell that has a state, close enough to draw on it.");
  choose(session, state);
}

/** A button for each state but 0, which is what Erase draws. @param {Session} session */
function swatchesOf(session) {
  const { model } = session;
  const inks = inksFor(model.palette);
  return [...model.palette.keys()].slice(1).map((state) => {
    const sample = Object.assign(make("canvas"), { width: SWATCH_PIXELS, height: SWATCH_PIXELS });
    inks.drawCells(/** @type {CanvasRenderingContext2D} */ (sample.getContext("2d")), state, [[0, 0, SWATCH_PIXELS, SWATCH_PIXELS]]);
    const button = make("button", sample, make("span", labelOf(state, model.status?.state_names)));
    button.onclick = () => session.attempt(() => choose(session, state));
    return Object.assign(button, { value: String(state), title: button.textContent, ariaPressed: String(state === model.drawingState) });
  });
}

/** @param {Session} session */
export function showSwatches(session) {
  const { model } = session;
  find("#states", HTMLElement).hidden = !model.hasStates;
  if (!model.hasStates) return;
  find("#states > button", HTMLElement).hidden = model.palette.length <= MOST_UNSEARCHED_STATES;
  const looks = [inksFor(model.palette).styles.slice(0, model.palette.length), model.status?.state_names];
  const isRebuilt = showList("#swatches", looks, () => swatchesOf(session));
  const chosen = find(`#swatches [value="${model.drawingState}"]`, HTMLElement);
  if (!isRebuilt && chosen.ariaPressed === "true") return;
  // Only the chosen one is a stop for Tab, or there could be 255 of them.
  for (const swatch of find("#swatches", HTMLElement).querySelectorAll("button")) {
    Object.assign(swatch, { ariaPressed: String(swatch === chosen), tabIndex: swatch === chosen ? 0 : -1 });
  }
  if (document.activeElement?.closest("#swatches")) chosen.focus();
  chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {Session} session */
export function openStates(session) {
  checkHasStates(session);
  const [dialog, search, list] = [find("#all-states", HTMLDialogElement), find("#state-search", HTMLInputElement), find("#state-list", HTMLElement)];
  const swatches = swatchesOf(session);

  function showMatches() {
    const query = search.value.trim().toLowerCase();
    const matches = swatches.filter(({ value, title }) => (/^\d+$/.test(query) ? value.startsWith(query) : title.toLowerCase().includes(query)));
    list.replaceChildren(...(matches.length ? matches : ["No state matches."]));
  }

  list.onclick = ({ target }) => {
    if (!(target instanceof Element && target.closest("button"))) return;
    dialog.close();
    canvas.focus();
  };
  search.oninput = showMatches;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation(); // the dialog has closed by the time that the board would hear of it
    list.querySelector("button")?.click();
  };
  search.value = "";
  showMatches();
  dialog.showModal();
  if (session.model.isPhone) search.blur(); // a keyboard would cover the list
}

/** @param {Session} session */
export function listenToSwatches(session) {
  find("#swatches", HTMLElement).onkeydown = ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") session.attempt(() => changeState(session, key === "ArrowLeft" ? -1 : 1));
  };
}
