// A link to this game, and its QR code. The daemon makes both, and only for a role up to one's own.

import { copyText } from "../board/selection.js";
import { find, make, write } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */

const MARGIN = 4; // light squares around a code, which a camera needs

/** A pixel for each square; the style sheet enlarges it. @param {string[]} grid */
function drawCode(grid) {
  const canvas = find("#code", HTMLCanvasElement);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  canvas.width = canvas.height = grid.length + 2 * MARGIN;
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "#000";
  for (const [row, line] of grid.entries()) {
    for (const { index } of line.matchAll(/X/g)) pen.fillRect(MARGIN + index, MARGIN + row, 1, 1);
  }
}

/** @param {Session} session */
export function listenToShare(session) {
  const dialog = find("#sharing", HTMLDialogElement);
  const [role, site] = [find("#share-role", HTMLSelectElement), find("#share-site", HTMLSelectElement)];
  const field = find("#link", HTMLInputElement);
  /** @type {string | null} */
  let highest = null;

  /** @param {string | null} wanted */
  async function show(wanted) {
    [field.value, find("#code", HTMLCanvasElement).width] = ["", 0]; // never one role's link under another's name
    const shared = await session.request("share", { role: wanted });
    const showLink = () => {
      const { url, qr } = shared.links[site.selectedIndex];
      field.value = url;
      drawCode(qr);
    };
    role.value = shared.role;
    // The daemon starts with a viewer's link only for someone who may not share a player's.
    if (!wanted) highest = shared.role === "viewer" && session.link.role !== "host" ? "viewer" : session.link.role;
    for (const [rank, option] of [...role.options].entries()) {
      option.disabled = rank > [...role.options].findIndex(({ value }) => value === highest);
    }
    site.replaceChildren(...shared.links.map(({ url }) => make("option", new URL(url).host)));
    find("#share-sites", HTMLElement).hidden = shared.links.length < 2;
    write("#sharing .note", shared.role === "host" ? "Anyone with this link can lock and delete games." : "");
    site.onchange = showLink;
    showLink();
    if (!dialog.open) dialog.showModal();
  }

  find("#share", HTMLElement).onclick = () => session.attempt(() => show(null));
  role.onchange = () => session.attempt(() => show(role.value));
  field.onfocus = () => field.select();
  find("#copy-link", HTMLElement).onclick = () => session.attempt(() => copyText(session, field.value, "the link"));
}
