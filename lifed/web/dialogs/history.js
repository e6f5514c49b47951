// Who did what: taking back one edit, or going back to just before any of it.

import { revert } from "../board/undoing.js";
import { find, make, makeButton, write } from "../ui/dom.js";
import { describeEvent } from "../ui/panels.js";

/** @import {Session} from "../net/session.js" */

const MOST_SHOWN = 200;
const NEVER_REVERTED = ["new", "clear", "load", "attempt", "assign", "undo", "redo", "rewind", "restore"]; // fresh starts, and going back

/** @param {Session} session */
export async function openHistory(session) {
  const dialog = find("#history", HTMLDialogElement);

  /** @param {number} entry */
  async function restore(entry) {
    session.model.checkMayEdit();
    dialog.close();
    await session.withProgress("Going back", (report) => session.change("restore", { entry }, report));
  }

  /** A refusal says what would work instead, so the list stays open for it. @param {number} entry */
  async function takeBack(entry) {
    await revert(session, { entry });
    dialog.close();
  }

  const { entries } = await session.request("history", { limit: MOST_SHOWN + 1 });
  const rows = entries.slice(-MOST_SHOWN).reverse().map((each) => {
    const when = new Date(each.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const button = makeButton("Go back", () => session.attempt(() => restore(each.entry)));
    Object.assign(button, { className: "editing", title: "To just before this" });
    const row = make("li", make("span", describeEvent(each), make("small", `entry ${each.entry}, ${when}`)), button);
    if (NEVER_REVERTED.includes(each.kind) || !(session.model.role === "host" || session.model.isOwn(each))) return row;
    const reverting = makeButton("Revert", () => session.attempt(() => takeBack(each.entry)));
    button.before(Object.assign(reverting, { className: "editing", title: "Only this, keeping all that came later" }));
    return row;
  });
  find("#entries", HTMLElement).replaceChildren(...rows);
  const cut = entries.length > MOST_SHOWN ? `The latest ${MOST_SHOWN} edits. ` : "";
  write("#history .note", rows.length ? `${cut}Revert takes back one edit and keeps the later ones. Going back to just before one is for everyone, and can be undone.` : "Nothing has been edited yet.");
  dialog.showModal();
}
