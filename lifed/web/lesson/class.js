// The Class dialog, from which a host of the daemon runs a lesson. It has a tab for people and one for the task.

import { find } from "../ui/dom.js";
import { assignFromFile, listenToMarks, showMarks, showPuzzleChoice } from "./marks.js";
import { pollWhileOpen } from "./polling.js";
import { inviteFromFile, listenToRoster, showRoster } from "./roster.js";

/** @import {Session} from "../net/session.js" */

const POLL_MILLISECONDS = 2000;

const dialog = find("#class", HTMLDialogElement);
const tabs = [...find("#class-tabs", HTMLElement).querySelectorAll("button")];
const isOnTask = () => dialog.dataset.part === "task";

/** @param {Session} session @param {string} part */
async function turnTo(session, part) {
  session.model.checkConnected();
  await (part === "task" ? Promise.all([showPuzzleChoice(session), showMarks(session)]) : showRoster(session));
  dialog.dataset.part = part;
  for (const tab of tabs) tab.ariaPressed = String(tab.value === part);
}

/** @param {Session} session */
export async function openClass(session) {
  await turnTo(session, dialog.dataset.part ?? "people");
  if (dialog.open) return;
  dialog.showModal();
  pollWhileOpen(session, dialog, POLL_MILLISECONDS, async () => isOnTask() && showMarks(session));
}

/** @param {Session} session */
export function listenToClass(session) {
  listenToRoster(session);
  listenToMarks(session);
  for (const tab of tabs) tab.onclick = () => session.attempt(() => turnTo(session, tab.value));
  dialog.addEventListener("drop", (event) => {
    event.stopPropagation(); // anywhere else, it would be taken for a pattern
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    session.attempt(() => (isOnTask() ? assignFromFile : inviteFromFile)(session, file));
  });
}
