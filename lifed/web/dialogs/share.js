// A link to this game, and its QR code. The daemon makes both, and only for a role up to one's own.

import { toggleLock } from "../lesson/strip.js";
import { ROLES } from "../net/credentials.js";
import { copyText } from "../ui/clipboard.js";
import { bound, button, linkField, note, qrCode } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { tag } from "../ui/markup.js";

/** @import {Session} from "../net/session.js" */

/** @param {string} url @param {string} label */
export const linkToCopy = (url, label) =>
  tag("div.fields", linkField(label, url), button("Copy", (session) => copyText(session, url)));

/** @param {wire.Link} link */
export const linkWithCode = ({ url, qr }, label = "Link") => [qrCode(qr), linkToCopy(url, label)];

/** @param {Session} session */
export async function openShare(session) {
  const { model } = session;
  let shared = await session.request("share", {});
  const hasNoToken = model.hello?.own_game || model.hello?.muted; // then the link gives nobody a role
  const chosen = { role: shared.role, site: "0" };
  const offered = model.may("invite") ? "host" : shared.role;
  const roles = ROLES.map((value, rank, all) =>
    tag("option", { value, disabled: rank > all.indexOf(offered) }, `${value}s`));
  const fetchLinks = async () => (shared = await session.request("share", { role: chosen.role }));
  openDialog(session, { title: "Share", label: "Share this game", look: "tall" }, () => [
    shared.role === chosen.role && linkWithCode(shared.links[Number(chosen.site)]), // never one role's link under another's name
    tag("div.fields",
      !hasNoToken && tag("label", "Lets people in as",
        bound("select", chosen, "role", { oninput: () => session.attempt(fetchLinks) }, roles)),
      shared.links.length > 1 && tag("label", "By the address",
        bound("select", chosen, "site", {}, shared.links.map(({ url }, at) => tag("option", { value: String(at) }, new URL(url).host))))),
    note(!hasNoToken && chosen.role === "host" && "Anyone with this link can lock and delete games."),
    model.isOnOwnBoard && model.status?.locked && !model.hello?.daemon_host && model.may("lock") &&
      tag("div.fields", note("Your board is private, so only a host can open this."), button("Let others in", toggleLock)),
  ]);
}
