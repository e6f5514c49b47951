// Keeps an open dialog up to date.

/** @import {Session} from "../net/session.js" */

/**
 * Runs `refresh` again and again until the dialog closes: one at a time, and only while someone can see it.
 * @param {Session} session
 * @param {HTMLDialogElement} dialog
 * @param {number} milliseconds
 * @param {() => Promise<unknown>} refresh
 */
export function pollWhileOpen(session, dialog, milliseconds, refresh) {
  let isBusy = false;
  const timer = setInterval(async () => {
    if (isBusy || !dialog.open || document.hidden || session.model.link !== "connected") return;
    isBusy = true;
    await session.inBackground(refresh).finally(() => (isBusy = false));
  }, milliseconds);
  dialog.addEventListener("close", () => clearInterval(timer), { once: true });
}
