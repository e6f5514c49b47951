// The figures and controls around the board, and on a phone the tabs that open them.

import { asSentence } from "../model/banner.js";
import { exactly, sizeOf } from "../model/numbers.js";
import { find, make, showList, write } from "./dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Happening} from "../types.js" */

/** @param {Happening} event */
export const describeEvent = ({ who, kind, summary, generation }) =>
  kind === "round" || kind === "over" ? asSentence(summary) : `${who || "The game"} ${summary} at generation ${exactly(generation)}`;

/** @param {bigint[]} populations */
function showGraph(populations) {
  const low = populations.reduce((least, each) => (each < least ? each : least), populations[0] ?? 0n);
  const high = populations.reduce((most, each) => (each > most ? each : most), low);
  const height = (/** @type {bigint} */ each) => (high > low ? Number(high - each) / Number(high - low) : 0.5);
  const points = populations.map((each, at) => `${(200 * at) / Math.max(populations.length - 1, 1)},${40 * height(each)}`);
  find("#graph", SVGElement).setAttribute("points", points.join(" "));
  write("#range", high > low ? `${exactly(low)} to ${exactly(high)}` : "");
}

/** @param {Model} model */
function stateOf({ link, frame, status, isOnOwnBoard }) {
  if (link !== "connected") return link === "silent" ? "not answering" : link;
  const clock = (frame ?? status)?.running ? "running" : "stopped";
  return status?.locked && !isOnOwnBoard ? `${clock}, locked` : clock;
}

/** A control that cannot be used now is dimmed, but still answers a press with the reason. @param {Model} model */
function showControls(model) {
  const { ghost, selection } = model;
  const wasViewer = document.body.dataset.role === "viewer";
  if (wasViewer !== (model.role === "viewer")) find(`[name=tool][value=${wasViewer ? "draw" : "move"}]`, HTMLInputElement).checked = true;
  document.body.dataset.role = model.role;
  document.body.classList.toggle("daemon-host", model.isDaemonHost);
  document.body.classList.toggle("unavailable", Boolean(model.obstacle(true)));
  find("#holding", HTMLElement).hidden = !ghost;
  find("#ghosts-rule", HTMLElement).hidden = !ghost?.rule || ghost.rule === model.status?.rule;
  find("#explain", HTMLElement).hidden = !model.selectsOneCell;
  find("#selecting", HTMLElement).hidden = Boolean(ghost) || !selection;
  find("#shaping", HTMLElement).hidden = Boolean(ghost || model.anchor) || !selection;
  find("#paste-mode", HTMLButtonElement).value = model.pasteMode;
  write("#paste-mode", `Mode: ${model.pasteMode}`);
  find("#tools", HTMLElement).hidden = Boolean(ghost || selection);
  write("#more [data-action=lock]", model.status?.locked ? "Unlock" : "Lock");
}

/** @param {Model} model */
export function showPanels(model) {
  const { hello, status } = model;
  const now = model.frame ?? status;
  write("#state", stateOf(model));
  showControls(model);
  if (!hello || !status || !now) return;
  write("#game", hello.game);
  write("#generation", exactly(now.generation));
  write("#population", exactly(now.population));
  const edge = /[*+-]/.test(status.shape ?? "") ? `${status.edge} (${status.shape})` : status.edge; // a twist or a shift
  const shape = [(status.rows || status.cols) && sizeOf(model.camera.board), edge, status.rule].filter(Boolean).join(", ");
  write("#shape", shape);
  write("#shape-in-more", `Board: ${shape}`);
  write("#viewers", `${exactly(status.viewers)} watching`);
  showGraph(model.populations);
  const lines = model.events.map(describeEvent);
  showList("#events", lines, () => lines.map((line) => make("li", line)));
}

/** @param {Session} session */
export function listenToPanels(session) {
  const tabs = [...find("#tabs", HTMLElement).querySelectorAll("button")].filter(({ value }) => value);
  for (const tab of tabs) {
    tab.onclick = () => {
      const sheet = document.body.dataset.sheet === tab.value ? "" : tab.value;
      document.body.dataset.sheet = sheet;
      for (const each of tabs) each.ariaExpanded = String(each.value === sheet);
      if (sheet === "more") find("#more", HTMLDetailsElement).open = true;
    };
  }
  session.onJoin.push(({ role }) => {
    if (role === "viewer") find("[name=tool][value=move]", HTMLInputElement).checked = true;
  });
}
