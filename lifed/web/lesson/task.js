// The panel above the board that says what its task is, and how the last check went.

import { counted } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { find, make, showList, write } from "../ui/dom.js";
import { attemptTask, noteSolved, puzzlesOf } from "./puzzles.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Task} from "../types.js" */

const panel = find("#task", HTMLElement);

/** @param {Task} task */
function limitsOf({ budget, area, library }) {
  const cells = budget === null ? "cells" : `at most ${counted(budget, "cell")}`;
  const adding = (budget !== null || area) && `Add ${cells}${area ? " inside the dashed outline" : ""}.`;
  return [adding, !library && "No patterns from the library."].filter(Boolean).join(" ");
}

/** Where the board's task is among the puzzles, or -1. @param {Model} model */
const placeOf = ({ puzzles, status }) => puzzles?.findIndex(({ title }) => title === status?.task?.title) ?? -1;

/** A class stays on its task until a host gives it another. @param {Model} model */
function nextPuzzle(model) {
  const task = model.status?.task;
  if (!task?.solved || task.assigned || placeOf(model) < 0) return undefined;
  return model.puzzles?.[placeOf(model) + 1];
}

/** @param {Model} model */
export function showTask(model, task = model.status?.task) {
  panel.hidden = !task;
  if (!task) return;
  const next = nextPuzzle(model);
  panel.classList.toggle("solved", task.solved);
  write("#task-title", task.title);
  write("#task-state", task.solved ? "✓ Solved" : "");
  const paragraphs = task.text.split(/\n\s*\n/);
  showList("#task-text", [paragraphs, limitsOf(task)], () => [...paragraphs.map((text) => make("p", text)), make("small", limitsOf(task))]);
  find("#next-puzzle", HTMLElement).hidden = !next;
  find("#next-puzzle", HTMLElement).title = next?.title ?? "";
  find("[data-key='.']", HTMLElement).classList.toggle("primary", !next);
  find("#leave-task", HTMLElement).hidden = task.assigned;
}

/** The reason stays in sight until the board is edited. @param {Session} session */
export async function check(session) {
  const { model } = session;
  if (!model.status?.task) throw new Refusal("not_found", "This board has no task. Puzzles has some.");
  const { solved, reason } = await session.withProgress("Checking", (report) => session.request("check", {}, report));
  model.say(`${solved ? "Solved!" : "Not yet."} ${reason.charAt(0).toUpperCase()}${reason.slice(1)}`, !solved);
  if (!solved) return;
  await Promise.all([session.refreshStatus(), puzzlesOf(session)]);
  const puzzle = model.puzzles?.[placeOf(model)];
  if (puzzle) noteSolved(puzzle.key);
}

/** @param {Session} session */
export function listenToTask(session) {
  const { model } = session;
  find("#leave-task", HTMLElement).onclick = () => session.attempt(() => session.change("new"));
  find("#next-puzzle", HTMLElement).onclick = () => session.attempt(() => attemptTask(session, { puzzle: nextPuzzle(model)?.key }));
  session.onJoin.push(({ status }) => status.task && session.inBackground(() => puzzlesOf(session)));
}
