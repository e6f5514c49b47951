// Dialogs, and the message that says how the last attempt went. A dialog is open while the model lists it.

import { asSentence } from "../model/words.js";
import { button, field, form } from "./controls.js";
import { View, tag } from "./markup.js";

/** @import {Session} from "../net/session.js" */
/** @import {Markup} from "./markup.js" */
/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {string} [label] Its accessible name, if the title does not say enough.
 * @property {string} [look] Its classes, between dots.
 * @property {[milliseconds: number, refresh: () => Promise<unknown>]} [poll] Keeps it up to date while it is in sight.
 * @property {(file: File) => unknown} [takeFile] For one that is dropped on it.
 * @property {Record<string, import("../net/session.js").Action>} [keys]
 * @property {() => void} [onClose]
 */
/** @typedef {Dialog & {key: number, render: () => Markup, close: () => void}} OpenDialog */

/** It shows in the dialog that the person is looking at, or with none on the board. @param {OpenDialog} [dialog] @returns {Markup} */
export const messageIn = (dialog) => ({ model }) => {
  const message = model.dialogs.at(-1) === dialog ? model.message : null;
  return tag("p.message", { role: "status", classes: { error: message?.isError } }, message && [
    asSentence(message.text),
    message.remedy && button(message.remedy.label, message.remedy.action),
  ]);
};

customElements.define("life-dialog", class extends View {
  /** @type {OpenDialog | null} */
  dialog = null;
  #opener = document.activeElement;

  disconnectedCallback() {
    if (this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  render() {
    if (!this.dialog) return null;
    const { title, label = title, look, render, close } = this.dialog;
    const props = { "aria-label": label, oncancel: close, onclose: close };
    return tag(look ? `dialog.${look}` : "dialog", { ...props, after: (element) => element.open || element.showModal() },
      title && tag("div.heading", tag("h2", title), tag("button", { onclick: close }, "Close")),
      render,
      messageIn(this.dialog));
  }
});

/** @type {Markup} */
export const dialogs = ({ model }) => model.dialogs.map((dialog) => tag("life-dialog.view", { key: dialog.key, dialog }));

/** Gives the function that closes it. @param {Session} session @param {Dialog} dialog @param {() => Markup} render */
export function openDialog(session, dialog, render) {
  const { model } = session;
  const twin = model.dialogs.find(({ title }) => title && title === dialog.title);
  if (twin) return twin.close; // its key was pressed again while the daemon was being asked
  const opened = { ...dialog, key: Math.random(), render, close };
  function close() {
    if (!model.dialogs.includes(opened)) return;
    model.dialogs = model.dialogs.filter((each) => each !== opened);
    dialog.onClose?.();
    session.draw();
  }
  model.dialogs.push(opened);
  if (dialog.poll) session.poll(...dialog.poll, () => model.dialogs.includes(opened));
  session.draw();
  return close;
}

/**
 * @param {Session} session @param {string} question @param {string} yes The label of the button that agrees.
 * @param {Markup} [fields] @returns {Promise<boolean>}
 */
export const ask = (session, question, yes, fields) => new Promise((resolve) => {
  function agree() {
    resolve(true);
    close();
  }
  const close = openDialog(session, { title: "", label: "A question", onClose: () => resolve(false) }, () => [
    tag("p", asSentence(question)),
    fields,
    tag("div.buttons", button("Cancel", () => close()), button(yes, agree, { look: "primary" })),
  ]);
});

/**
 * A dialog with one field, which by default leaves the board in sight. `submit` can clear the text, or close it.
 * @param {Session} session
 * @param {Dialog & {question: string, verb: string, placeholder: string, text?: string}} dialog
 * @param {(typed: {text: string}, close: () => void) => unknown} submit
 */
export function askForText(session, { question, verb, placeholder, text = "", ...dialog }, submit) {
  const typed = { text };
  const close = openDialog(session, { look: "beside", ...dialog }, () => form(() => submit(typed, close),
    field(question, typed, "text", { placeholder, autofocus: true, onfocus: ({ target }) => target.select() }),
    tag("button", verb)));
}
