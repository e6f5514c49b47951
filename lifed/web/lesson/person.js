// What a host can do about one person.

import { revert } from "../dialogs/history.js";
import { counted, warningsOf } from "../model/words.js";
import { ROLES } from "../net/credentials.js";
import { copyText } from "../ui/clipboard.js";
import { button, linkField, qrCode } from "../ui/controls.js";
import { ask, openDialog } from "../ui/dialog.js";
import { tag } from "../ui/markup.js";

/** @import {Session} from "../net/session.js" */
/** @typedef {{name: string, identity?: string | null, muted?: boolean}} Someone */
/** @typedef {(session: Session, someone: Someone) => Promise<void>} Measure */

/** Someone without a key has only a name. @param {Someone} someone */
const personOf = ({ name, identity }) => identity ?? name;

/** @type {Measure} */
export async function toggleMute(session, someone) {
  await session.request("mute", { person: personOf(someone), muted: !someone.muted });
  session.model.say(someone.muted ? `${someone.name} can play again.` : `${someone.name} can now only watch.`);
}

/** @type {Measure} */
async function revertAll(session, someone) {
  const result = await revert(session, "revert", { person: personOf(someone) });
  session.model.say(`Reverted what ${someone.name} did here. ${warningsOf(result)}`);
}

/** @param {string} role @returns {Measure} */
const appoints = (role) => async (session, someone) => {
  const question = `Make ${someone.name} a host? They will see every board, link and mark, and can do all that you can.`;
  if (role === "host" && !(await ask(session, question, "Make a host"))) return;
  const fields = /** @type {wire.Fields<"appoint">} */ ({ person: personOf(someone), role });
  const result = await session.request("appoint", fields);
  session.model.say(`${someone.name} is now a ${role}. ${warningsOf(result)}`);
};

/** @type {Measure} */
async function dismiss(session, someone) {
  const question = `Dismiss ${someone.name}? They are disconnected, and their link stops working. Their marks are kept.`;
  if (!(await ask(session, question, "Dismiss"))) return;
  await session.request("dismiss", { person: personOf(someone) });
  session.model.say(`Dismissed ${someone.name}.`);
}

/** @type {Measure} */
export async function purge(session, someone) {
  if (!(await ask(session, `Delete every game that ${someone.name} owns, with its history, for good?`, "Delete them"))) return;
  const { deleted } = await session.request("purge", { person: personOf(someone) });
  session.model.say(`Deleted ${counted(deleted.length, "game")} of ${someone.name}'s.`);
}

/** @param {Session} session @param {wire.Person | wire.Invitation} someone @param {() => unknown} [afterwards] */
export async function openPerson(session, someone, afterwards) {
  const looking = "url" in someone && session.request("invite", { person: someone.identity, qr: true });
  const [invited] = looking ? (await looking.finally(afterwards)).invitations : []; // the list may be out of date
  /** @param {string} label @param {wire.Command} cmd @param {Measure} measure */
  const offer = (label, cmd, measure) => session.model.may(cmd) && button(label, async () => {
    close();
    await measure(session, someone);
    await afterwards?.();
  });
  const close = openDialog(session, { title: someone.name, label: "One person", look: "tall.person" }, () => [
    invited && [qrCode(invited.qr ?? []), linkField("Their link", invited.url)],
    tag("div.buttons",
      invited && [
        button("Open their board", () => session.visit(invited.game)),
        button("Copy their link", () => copyText(session, invited.url)),
        !session.model.isOwn(invited) &&
          ROLES.map((role) => role !== invited.role && offer(`Make a ${role}`, "appoint", appoints(role))),
      ],
      offer(`Revert their edits in ${session.game}`, "revert", revertAll),
      offer(someone.muted ? "Unmute" : "Mute", "mute", toggleMute),
      offer("Dismiss", "dismiss", dismiss),
      offer("Delete their games", "purge", purge)),
  ]);
}
