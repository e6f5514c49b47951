// A pattern's name, discoverer and comments. They are other people's text, and stay text.

import { find, make, write } from "../ui/dom.js";

/** @import {Session} from "../net/session.js" */
/** @import {Credits} from "../types.js" */

/** @param {Credits} credits */
export function showCredits({ name, discoverer, comments = [] }) {
  write("#about h3", name ?? "A pattern with no name");
  write("#discoverer", discoverer ? `Discovered by ${discoverer}` : "");
  const lines = comments.length ? comments : ["It has no comments."];
  find("#comments", HTMLElement).replaceChildren(...lines.map((line) => make("p", line)));
  find("#about", HTMLDialogElement).showModal();
}

/** Of the piece in hand, or else of the pattern that the board began with. @param {Session} session */
export async function openAbout(session) {
  showCredits(session.model.ghost ?? (await session.request("about")));
}
