// The board's rule, edge and size.

import { Refusal } from "../model/refusal.js";
import { find, onFileChosen, onSubmit } from "../ui/dom.js";
import { useRuleFile } from "./files.js";

/** @import {Session} from "../net/session.js" */

/** Golly's letter for each edge that can have an endless side. @type {Record<string, string | undefined>} */
const TUBE_LETTERS = { dead: "P", wrap: "T" };

const dialog = find("#settings", HTMLDialogElement);
const [rule, rows, cols, shape] = ["#rule", "#rows", "#cols", "#golly-shape"].map((selector) => find(selector, HTMLInputElement));
const edge = find("#edge", HTMLSelectElement);

/** Leaves open only the fields that count. */
function showFields() {
  edge.disabled = Boolean(shape.value.trim());
  rows.disabled = edge.disabled || edge.value === "unbounded";
  cols.disabled = rows.disabled || edge.value === "sphere";
  if (edge.value === "sphere") cols.value = rows.value;
  for (const [side, other] of [[rows, cols], [cols, rows]]) {
    side.required = !TUBE_LETTERS[edge.value] || !other.value;
    side.placeholder = side.required ? "" : "endless";
  }
}

/** The fields of `new` that say what the board is to be. */
function boardAskedFor() {
  if (shape.value.trim()) return { shape: shape.value.trim() };
  if (edge.value === "unbounded") return { edge: edge.value };
  if (rows.value && cols.value) return { edge: edge.value, rows: rows.valueAsNumber, cols: cols.valueAsNumber };
  return { shape: `${TUBE_LETTERS[edge.value]}${cols.valueAsNumber || 0},${rows.valueAsNumber || 0}` };
}

/** @param {Session} session */
export function openSettings(session) {
  const { model } = session;
  model.checkMayEdit();
  const { status } = model;
  if (!status || model.role !== "host") throw new Refusal("forbidden", "Only a host can change the rule, the edge or the size.");

  const size = status.edge === "unbounded" ? [40, 80] : [status.rows, status.cols];
  [rows.value, cols.value] = size.map((length) => String(length ?? ""));
  [rule.value, edge.value, shape.value] = [status.rule, status.edge, ""];
  showFields();
  const untouched = JSON.stringify(boardAskedFor());

  async function apply() {
    const board = boardAskedFor();
    if (JSON.stringify(board) !== untouched) await session.change("new", { ...board, rule: rule.value, keep: true });
    else if (rule.value !== model.status?.rule) await session.change("rule", { rule: rule.value });
    dialog.close();
  }

  dialog.oninput = showFields;
  for (const button of find("#rules", HTMLElement).querySelectorAll("button")) button.onclick = () => (rule.value = button.innerText);
  onFileChosen("#choose-rule", "#rule-file", (file) => session.attempt(() => useRuleFile(session, file)));
  onSubmit("#settings .fields", () => session.attempt(apply));
  dialog.showModal();
}
