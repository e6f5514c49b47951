// The puzzles that come with lifed, and which of them this browser has solved.

import { ask } from "../dialogs/asking.js";
import { withFile } from "../dialogs/files.js";
import { Remembered } from "../net/remembered.js";
import { find, make, onFileChosen } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */

/** Their keys, between spaces. */
const solvedHere = new Remembered("localStorage", "solved puzzles");

/** @param {string} key */
const isSolved = (key) => solvedHere.value.split(" ").includes(key);

/** @param {string} key */
export function noteSolved(key) {
  if (!isSolved(key)) solvedHere.value += ` ${key}`;
}

/** They are asked for only when they are first needed. @param {Session} session */
export async function puzzlesOf({ model, link }) {
  model.puzzles ??= (await link.request("puzzles")).puzzles;
  return model.puzzles;
}

/** @param {Session} session @param {{puzzle?: string, data?: string, assigned?: boolean}} task */
export async function attemptTask(session, task) {
  const { model } = session;
  const sharesTheBoard = model.company.some(({ role, daemon_host }) => role !== "viewer" && !(daemon_host && model.isOnOwnBoard));
  if (sharesTheBoard && !model.status?.locked && !(await ask("This replaces the board for everyone who is here.", "Go on"))) return;
  await session.change("attempt", task);
  find("#puzzles", HTMLDialogElement).close();
}

/** @param {Session} session */
export async function openPuzzles(session) {
  const { model } = session;
  model.checkMayEdit();
  const puzzles = await puzzlesOf(session);
  const next = puzzles.find(({ key }) => !isSolved(key));
  const rows = puzzles.map((puzzle) => {
    const { key, title, text } = puzzle;
    const button = make("button", make("i", isSolved(key) ? "✓" : ""), make("span", title, make("small", text)));
    Object.assign(button, { autofocus: puzzle === next, title: isSolved(key) ? "Solved" : "", value: key });
    button.onclick = () => session.attempt(() => attemptTask(session, { puzzle: key }));
    return make("li", button);
  });
  find("#puzzle-list", HTMLElement).replaceChildren(...rows);
  const classTask = Object.assign(find("#class-task", HTMLElement), { hidden: !model.hello?.own_game && !model.status?.task?.assigned });
  classTask.onclick = () => session.attempt(() => attemptTask(session, { assigned: true }));
  onFileChosen("#choose-puzzle", "#puzzle-file", (file) => session.attempt(() => withFile(file, (data) => attemptTask(session, { data }))));
  find("#puzzles", HTMLDialogElement).showModal();
}
