// Who did what, and going back to just before any of it.

import { find, make, makeButton, write } from "../ui/dom.js";
import { describeEvent } from "../ui/panels.js";

/** @import {Session} from "../net/session.js" */

const MOST_SHOWN = 200;

/** @param {Session} session */
export async function openHistory(session) {
  const dialog = find("#history", HTMLDialogElement);

  /** @param {number} entry */
  async function restore(entry) {
    session.model.checkMayEdit();
    dialog.close();
    await session.withProgress("Going back", (report) => session.change("restore", { entry }, report));
  }

  const { entries } = await session.request("history", { limit: MOST_SHOWN + 1 });
  const rows = entries.slice(-MOST_SHOWN).reverse().map((each) => {
    const when = new Date(each.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const button = makeButton("Go back", () => session.attempt(() => restore(each.entry)));
    Object.assign(button, { className: "editing", title: "To just before this" });
    return make("li", make("span", describeEvent(each), make("small", when)), button);
  });
  find("#entries", HTMLElement).replaceChildren(...rows);
  const cut = entries.length > MOST_SHOWN ? `The latest ${MOST_SHOWN} edits. ` : "";
  write("#history .note", rows.length ? `${cut}Going back to just before one is for everyone, and can be undone.` : "Nothing has been edited yet.");
  dialog.showModal();
}
