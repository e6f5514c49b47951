// The board's rule, edge and size.

import { Refusal } from "../model/refusal.js";
import { find, onSubmit } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */

/** @param {Session} session */
export function openSettings(session) {
  const { model } = session;
  const dialog = find("#settings", HTMLDialogElement);
  const [rule, rows, cols] = ["#rule", "#rows", "#cols"].map((selector) => find(selector, HTMLInputElement));
  const edge = find("#edge", HTMLSelectElement);
  model.checkMayEdit();
  const { status } = model;
  if (!status || model.role !== "host") throw new Refusal("forbidden", "Only a host can change the rule, the edge or the size.");

  const apply = async () => {
    const isBounded = edge.value !== "unbounded";
    const size = isBounded ? { rows: rows.valueAsNumber, cols: cols.valueAsNumber } : { rows: null, cols: null };
    const keepsShape = edge.value === status.edge && size.rows === status.rows && size.cols === status.cols;
    if (!keepsShape) await session.change("new", { ...size, edge: edge.value, rule: rule.value, keep: true });
    else if (rule.value !== status.rule) await session.change("rule", { rule: rule.value });
    dialog.close();
  };

  const showSize = () => (rows.disabled = cols.disabled = edge.value === "unbounded");
  [rule.value, edge.value, rows.valueAsNumber, cols.valueAsNumber] = [status.rule, status.edge, status.rows ?? 40, status.cols ?? 80];
  edge.onchange = showSize;
  showSize();
  for (const button of find("#rules", HTMLElement).querySelectorAll("button")) button.onclick = () => (rule.value = button.innerText);
  onSubmit("#settings .fields", () => session.attempt(apply));
  dialog.showModal();
}
