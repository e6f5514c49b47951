// What the page says over the board for as long as it is so. It follows from the model, so it is never outdated.

/** @import {Model} from "./model.js" */
/** @typedef {{text: string, isError?: boolean, button?: "Join again" | "Open the main game" | "Open another game" | "Cancel" | "Stop following"}} Banner */

export const MUTED = "A host has muted you, so you can only watch.";

/** With a full stop, and a capital if it starts with an ordinary word. @param {string} text */
export function asSentence(text) {
  const sentence = text.trim().replace(/^(?!lifed )[a-z](?=[a-z']*[,:]?( |$))/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** @param {Model} model @returns {Banner | null} */
function aboutTheLink({ link, linkReason }) {
  const reason = linkReason && ` (${linkReason.trim()})`;
  switch (link) {
    case "connected":
      return null;
    case "connecting":
      return { text: "Connecting…" };
    case "silent":
      return { text: `The daemon is not answering${reason}. What you see may be out of date.`, isError: true };
    case "reconnecting":
      return { text: `Not connected${reason}. Trying again…`, isError: true };
    case "refused":
      return { text: asSentence(`Cannot join: ${linkReason}`), isError: true, button: "Join again" };
    case "removed":
      return { text: "A host removed you from this game.", isError: true, button: "Open another game" };
    case "dismissed":
      return { text: "A host dismissed you. To come back, you need a new invitation.", isError: true };
    case "deleted":
      return { text: "This game was deleted.", isError: true, button: "Open the main game" };
    case "left":
      return { text: "You have left. The game goes on for the others.", button: "Join again" };
  }
}

/** @param {Model} model @returns {Banner | null} */
export function bannerFor(model) {
  const { progress, following } = model;
  const trouble = aboutTheLink(model);
  if (trouble) return trouble;
  if (progress && progress.percent !== null) return { text: `${progress.label}… ${progress.percent}%`, button: "Cancel" };
  if (progress?.isSlow) return { text: `${progress.label}…`, button: "Cancel" };
  if (model.slowRequests) return { text: "Waiting for the daemon…" };
  if (model.ghost && model.match) return null; // the match's own hint says what to do
  if (model.ghost?.advance) return { text: `Advanced to generation ${model.ghost.advance}. ${model.isPhone ? "Drag it into place." : "Click or press Enter to place it."}` };
  if (model.ghost && model.isPhone) return { text: "Drag it into place, and lift your finger." };
  if (model.ghost) return { text: "Click or press Enter to place it. R rotates, F flips, Escape cancels." };
  if (!following.person) return model.hello?.muted ? { text: MUTED } : null;
  const { name } = following.person;
  return { text: following.id === null ? `${name} has left or looked away, so the view stands still.` : `Following ${name}`, button: "Stop following" };
}
