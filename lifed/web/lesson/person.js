// What a host can do about one person.

import { copyText } from "../board/selection.js";
import { revert } from "../board/undoing.js";
import { ask } from "../dialogs/asking.js";
import { counted } from "../model/numbers.js";
import { visit } from "../net/standing.js";
import { makeCode } from "../ui/codes.js";
import { find, makeButton, write } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */
/** @import {Invitation} from "../types.js" */
/** @typedef {{name: string, identity?: string | null, muted?: boolean}} Someone */

/** A guest has only a name. @param {Someone} someone */
const personOf = ({ name, identity }) => identity ?? name;

/** @param {Session} session @param {Someone} someone */
export async function toggleMute(session, someone) {
  await session.request("mute", { person: personOf(someone), muted: !someone.muted });
  session.model.say(someone.muted ? `${someone.name} can play again.` : `${someone.name} can now only watch.`);
}

/** @param {Session} session @param {Someone} someone */
async function revertAll(session, someone) {
  const { reverted } = await revert(session, { person: personOf(someone) });
  session.model.say(`Reverted ${counted(reverted.length, "edit")} by ${someone.name}. History can take that back.`);
}

/** @param {Session} session @param {Someone} someone */
async function dismiss(session, someone) {
  if (!(await ask(`Dismiss ${someone.name}? They are disconnected from every game, and their invitation or key stops working.`, "Dismiss"))) return;
  await session.request("dismiss", { person: personOf(someone) });
  session.model.say(`Dismissed ${someone.name}.`);
}

/** @param {Session} session @param {Someone} someone */
export async function purge(session, someone) {
  if (!(await ask(`Delete every game that ${someone.name} owns, with its history, for good?`, "Delete them"))) return;
  const { deleted } = await session.request("purge", { person: personOf(someone) });
  session.model.say(`Deleted ${counted(deleted.length, "game")} of ${someone.name}'s.`);
}

/** @param {Session} session @param {Someone | Invitation} someone @param {() => unknown} [afterwards] */
export async function openPerson(session, someone, afterwards) {
  const { model } = session;
  const dialog = find("#person", HTMLDialogElement);
  const picture = find("#person-code", HTMLElement);

  /** @param {string} label @param {(session: Session, someone: Someone) => unknown} action */
  const closingButton = (label, action) => makeButton(label, () => session.attempt(async () => {
    dialog.close();
    await action(session, someone);
    await afterwards?.();
  }));

  const buttons = [closingButton(`Revert their edits in ${model.hello?.game}`, revertAll)];
  if (model.isDaemonHost) {
    buttons.push(closingButton(someone.muted ? "Unmute" : "Mute", toggleMute), closingButton("Dismiss", dismiss), closingButton("Delete their games", purge));
  }
  picture.replaceChildren();
  if ("url" in someone) {
    const { invitations } = await session.request("invite", { names: [someone.name], role: someone.role, qr: true });
    picture.replaceChildren(makeCode(invitations[0].qr ?? []));
    find("#person-link", HTMLInputElement).value = someone.url;
    const copying = makeButton("Copy their link", () => session.attempt(() => copyText(session, someone.url, "the link")));
    buttons.unshift(makeButton("Open their board", () => visit(someone.game)), copying);
  }
  find("#person-link", HTMLElement).hidden = !("url" in someone);
  write("#person h2", someone.name);
  find("#person .buttons", HTMLElement).replaceChildren(...buttons);
  dialog.showModal();
}
