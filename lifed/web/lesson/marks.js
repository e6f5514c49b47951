// The Class dialog's task: assigning one, and the marks for it.

import { ask } from "../dialogs/asking.js";
import { saveTable, withFile } from "../dialogs/files.js";
import { find, make, onFileChosen, onSubmit, showList, write } from "../ui/dom.js";
import { puzzlesOf } from "./puzzles.js";

/** @import {Refusal} from "../model/refusal.js" */
/** @import {Session} from "../net/session.js" */
/** @import {Marks} from "../types.js" */

const choice = find("#assigned-puzzle", HTMLSelectElement);

/** @param {Marks} marks */
function rowFor({ name, solved, cells, attempts }) {
  const row = make("tr", Object.assign(make("th", name), { scope: "row" }), make("td", solved ? "✓ yes" : "no"), make("td", String(cells ?? "")), make("td", String(attempts)));
  row.classList.toggle("solved", solved);
  return row;
}

/** The daemon refuses a report until a task has been assigned. @param {Session} session */
export async function showMarks(session) {
  const report = await session.link.request("report").catch((/** @type {Refusal} */ refusal) => {
    if (["not_found", "conflict"].includes(refusal.code)) return null;
    throw refusal;
  });
  find("#marks", HTMLElement).hidden = !report;
  if (!report) return;
  const { task, people } = report;
  write("#marks h3", `${task}: ${people.filter(({ solved }) => solved).length} of ${people.length} solved`);
  showList("#marks tbody", people, () => people.map(rowFor));
}

/** @param {Session} session */
export async function showPuzzleChoice(session) {
  const puzzles = await puzzlesOf(session);
  showList("#assigned-puzzle", puzzles.length, () => puzzles.map(({ key, title }) => Object.assign(make("option", title), { value: key })));
  choice.onchange = () => write("#assigned-text", puzzles[choice.selectedIndex]?.text ?? "");
  choice.dispatchEvent(new Event("change"));
}

/** @param {Session} session @param {{puzzle: string} | {data: string}} task */
async function assign(session, task) {
  const hasMarks = !find("#marks", HTMLElement).hidden;
  if (hasMarks && !(await ask("A new task takes the place of these marks, so download them first if you want them.", "Assign it"))) return;
  const { warnings = [] } = await session.request("assign", task);
  session.model.say(["It is on every invited player's board", ...warnings].join("; "));
  await showMarks(session);
}

/** @param {Session} session @param {File} file */
export const assignFromFile = (session, file) => withFile(file, (data) => assign(session, { data }));

/** @param {Session} session */
export function listenToMarks(session) {
  onSubmit("#assigning", () => session.attempt(() => assign(session, { puzzle: choice.value })));
  onFileChosen("#choose-task", "#task-file", (file) => session.attempt(() => assignFromFile(session, file)));
  find("#save-marks", HTMLElement).onclick = () => session.attempt(async () => saveTable("marks.csv", (await session.request("report")).csv));
}
