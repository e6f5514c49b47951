// Copying. WebKit allows it only during a press, and most texts come from the daemon after that.

/** @import {Session} from "../net/session.js" */

const PRESS_MILLISECONDS = 1000;

/**
 * WebKit counts a timer as part of the press that set it, for a second, but not a socket's message. So the
 * text is looked for from timers.
 * @param {string | Promise<string>} coming
 */
async function duringThePress(coming) {
  if (typeof coming === "string") return coming;
  let hasCome = false;
  const [noteIt, end] = [() => (hasCome = true), performance.now() + PRESS_MILLISECONDS];
  coming.then(noteIt, noteIt);
  while (!hasCome && performance.now() < end) await new Promise((resolve) => setTimeout(resolve));
  return coming;
}

/** Whether it worked. A page without TLS, as in most classrooms, has only the older way. @param {string} text */
async function toClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text).then(() => true, () => false);
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  const events = /** @type {"copy"[]} */ (["beforecopy", "copy"]); // the first lets an older WebKit copy with no selection
  for (const name of events) document.addEventListener(name, supply);
  const isCopied = document.execCommand("copy");
  for (const name of events) document.removeEventListener(name, supply);
  return isCopied;
}

/**
 * Call it before awaiting anything. If the text comes too late for this press, another is offered.
 * `kept` is the verb for cells that the page itself holds anyway.
 * @param {Session} session @param {string | Promise<string>} coming
 */
export async function copyText(session, coming, what = "the link", kept = "") {
  const text = await duringThePress(coming);
  if (await toClipboard(text)) return session.model.say(kept ? `${kept} ${what}.` : `Copied ${what}.`);
  const remedy = text === coming ? undefined : { label: "Copy now", action: () => copyText(session, text, what) };
  const cause = remedy ? "needs another press to put" : "would not put";
  const said = kept ? `${kept} ${what} within this page. This browser ${cause} them` : `This browser ${cause} ${what}`;
  session.model.message = { text: `${said} on the clipboard.`, isError: !remedy, remedy };
}
