// The Class dialog's list of people: inviting them, and handing out their links.

import { saveTable, withFile } from "../dialogs/files.js";
import { counted } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { makeCode } from "../ui/codes.js";
import { find, make, makeButton, onFileChosen, onSubmit, showList, write } from "../ui/dom.js";
import { openPerson, toggleMute } from "./person.js";
import { teaches } from "./strip.js";

/** @import {Session} from "../net/session.js" */
/** @import {Invitation} from "../types.js" */

const [names, role] = [find("#names", HTMLTextAreaElement), find("#invited-role", HTMLSelectElement)];
const restriction = find("#restricted", HTMLInputElement);

/** @param {Session} session @param {Invitation} invitation */
function rowFor(session, invitation) {
  const { name, game, muted } = invitation;
  const facts = [game, invitation.role !== "player" && invitation.role, muted && "muted"].filter(Boolean).join(", ");
  const verb = muted ? "Unmute" : "Mute";
  const muting = makeButton(verb, () => session.attempt(() => toggleMute(session, invitation).then(() => showRoster(session))));
  const more = makeButton("Link and more", () => session.attempt(() => openPerson(session, invitation, () => showRoster(session))));
  Object.assign(muting, { className: "quiet", ariaLabel: `${verb} ${name}` });
  Object.assign(more, { ariaLabel: `Link and more for ${name}` });
  return make("li", make("span", name, make("small", facts)), muting, more);
}

/** @param {Session} session */
export async function showRoster(session) {
  const { invitations, restricted } = await session.link.request("invite");
  teaches.value = invitations.length ? "yes" : "";
  restriction.checked = restricted;
  find("#handing-out", HTMLElement).hidden = !invitations.length;
  write("#invited", `${invitations.length} invited`);
  const facts = invitations.map(({ identity, name, muted, role, url }) => [identity, name, muted, role, url]);
  showList("#roster", facts, () => invitations.map((invitation) => rowFor(session, invitation)));
}

/** @param {Session} session @param {{names: string[]} | {data: string}} who */
async function invite(session, who) {
  const { invitations, warnings = [] } = await session.request("invite", { ...who, role: role.value || null });
  session.model.say(`${counted(invitations.length, "link")} ready to hand out.`);
  find("#invite-warnings", HTMLElement).replaceChildren(...warnings.map((warning) => make("li", warning)));
  await showRoster(session);
}

/** @param {Session} session */
async function inviteTyped(session) {
  const typed = names.value.split("\n").map((line) => line.trim()).filter(Boolean);
  if (!typed.length) throw new Refusal("bad_request", "Type some names first, one on each line.");
  await invite(session, { names: typed });
  names.value = "";
}

/** @param {Session} session @param {File} file */
export const inviteFromFile = (session, file) => withFile(file, (data) => invite(session, { data }));

/** The sheet is all that the print style sheet shows, for as long as it holds anything. @param {Session} session */
async function printCodes(session) {
  const { invitations } = await session.request("invite", { qr: true });
  const cards = invitations.map(({ name, url, qr }) => make("li", make("b", name), makeCode(qr ?? []), make("small", url)));
  find("#sheet", HTMLElement).replaceChildren(...cards);
  print();
}

/** @param {Session} session */
async function restrict(session) {
  const restricted = restriction.checked;
  try {
    await session.request("restrict", { restricted });
  } catch (error) {
    restriction.checked = !restricted;
    throw error;
  }
  session.model.say(restricted ? "The shared player's link is off." : "The shared player's link works again.");
}

/** @param {Session} session */
export function listenToRoster(session) {
  onSubmit("#inviting", () => session.attempt(() => inviteTyped(session)));
  onFileChosen("#choose-names", "#names-file", (file) => session.attempt(() => inviteFromFile(session, file)));
  find("#save-links", HTMLElement).onclick = () => session.attempt(async () => saveTable("links.csv", (await session.request("invite")).csv));
  find("#print-codes", HTMLElement).onclick = () => session.attempt(() => printCodes(session));
  restriction.onchange = () => session.attempt(() => restrict(session));
  // A phone prints some time after `print` has returned, so the sheet lasts as long as the dialog.
  find("#class", HTMLElement).addEventListener("close", () => {
    for (const selector of ["#sheet", "#invite-warnings"]) find(selector, HTMLElement).replaceChildren();
  });
}
