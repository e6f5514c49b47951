// The census: its list of objects, and showing on the board where one kind of them is.

import { goToGeneration } from "../dialogs/asking.js";
import { makePreview, Previews } from "../dialogs/previews.js";
import { between, lastCell } from "../model/geometry.js";
import { counted, exactly } from "../model/numbers.js";
import { find, make, write } from "../ui/dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Censused, CensusLine, Region} from "../types.js" */

const MARGIN = 3; // cells, around the places that are brought into sight
const LARGEST_CELL = 16; // pixels, when the view closes in on one place
const ONLY_TIME = ["step", "rewind"]; // edits after which the places still hold
const dialog = find("#census", HTMLDialogElement);

/** @param {Censused} census @param {string} subject */
function summaryOf({ kind, searched, since, objects }, subject) {
  if (kind === "growing") return `${subject} keeps growing, as a gun or a puffer does. It ran for ${counted(searched, "generation")}.`;
  if (since === null) return `${subject} had not settled after ${counted(searched, "generation")}.`;
  const total = objects.reduce((sum, { count }) => sum + count, 0);
  if (!total) return `${subject} is empty from generation ${exactly(since)}.`;
  return `${subject} settles at generation ${exactly(since)} into ${counted(total, "object")}. Choose one to see where it is.`;
}

/** A box around them all, with a margin. @param {Region[]} places */
function around(places) {
  const corners = places.flatMap((place) => [[place.top, place.left], lastCell(place)]);
  const [rows, cols] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return between([Math.min(...rows) - MARGIN, Math.min(...cols) - MARGIN], [Math.max(...rows) + MARGIN, Math.max(...cols) + MARGIN]);
}

/** @param {Model} model @param {CensusLine} line @param {bigint} since */
function locate(model, line, since) {
  dialog.close();
  model.selection = model.anchor = model.ghost = null;
  model.located = { line, since, visited: -1 };
  model.camera.reveal(around(line.places));
}

/** Closes in on each place in turn. @param {Model} model */
function visitNext({ located, camera, following }) {
  if (!located) return;
  const { places } = located.line;
  located.visited = (located.visited + 1) % places.length;
  following.stop();
  camera.fit(around([places[located.visited]]), LARGEST_CELL);
}

/** Of the selection on its own, or else of the board. @param {Session} session */
export async function takeCensus(session) {
  const { model, link } = session;
  const { selection } = model;
  model.checkConnected();
  model.located = null;
  const census = await session.withProgress("Taking a census", (report) => link.requestAside("census", { ...selection }, report));
  const { since, objects, warnings = [] } = census;
  const previews = new Previews(session);
  const rows = objects.map((line) => {
    const picture = /^x[spq]\d/.test(line.apgcode) ? previews.of(line.apgcode) : makePreview();
    const button = make("button", picture, make("span", line.name ?? line.apgcode, make("small", line.name ? line.apgcode : "")), make("b", exactly(line.count)));
    button.disabled = since === null || !line.places.length;
    button.onclick = () => session.attempt(() => locate(model, line, since ?? 0n));
    return make("li", button);
  });
  write("#census-summary", summaryOf(census, selection ? "On its own, the selection" : "The board"));
  write("#census .note", warnings.length ? `Note: ${warnings.join("; ")}.` : "");
  find("#objects", HTMLElement).replaceChildren(...rows);
  dialog.showModal();
}

/** @param {Model} model */
export function showLocated({ located, frame, ghost, selection }) {
  find("#located", HTMLElement).hidden = !located || Boolean(ghost || selection);
  if (!located || !frame) return;
  const { line, since, visited } = located;
  const isSpaceship = line.apgcode.startsWith("xq");
  const isElsewhere = isSpaceship ? frame.generation !== since : frame.generation < since;
  const facts = [
    `${exactly(line.count)} × ${line.name ?? line.apgcode}`,
    line.places.length < line.count && `the first ${line.places.length} marked`,
    isElsewhere && `at generation ${exactly(since)}`,
    visited >= 0 && `number ${visited + 1}`,
  ];
  write("#located span", facts.filter(Boolean).join(", "));
  find("#go-settled", HTMLElement).hidden = !isElsewhere;
}

/** @param {Session} session */
export function listenToCensus(session) {
  const { model } = session;
  find("#go-settled", HTMLElement).onclick = () => session.attempt(() => goToGeneration(session, () => model.located?.since ?? 0n));
  find("#next-place", HTMLElement).onclick = () => session.attempt(() => visitNext(model));
  find("#back-to-census", HTMLElement).onclick = () => dialog.showModal();
  session.onEvent.push(({ entry, kind }) => {
    if (entry !== undefined && !ONLY_TIME.includes(kind)) model.located = null;
  });
}
