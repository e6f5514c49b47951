// The banner, which says how things stand, and the message, which says how the last attempt went.

import { openAnotherGame } from "../dialogs/games.js";
import { asSentence, bannerFor } from "../model/banner.js";
import { find, write } from "./dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */

const [banner, button] = [find("#banner", HTMLElement), find("#banner button", HTMLElement)];
const [message, stage] = [find("#message", HTMLElement), find("#stage", HTMLElement)];

/** @param {Model} model */
export function showMessages(model) {
  const standing = bannerFor(model);
  banner.hidden = !standing;
  banner.classList.toggle("error", Boolean(standing?.isError));
  write("#banner span", standing?.text ?? "");
  write("#banner button", standing?.button ?? "");
  stage.classList.toggle("stale", model.link !== "connected");

  if (model.message?.isCurrent?.() === false) model.message = null;
  // An open dialog is where the person is looking, and what is said of it ends with it.
  const dialog = [...document.querySelectorAll("dialog")].findLast(({ open }) => open);
  if (dialog && model.message) model.message.isCurrent ??= () => dialog.open;
  if (message.parentNode !== (dialog ?? stage)) (dialog ?? stage).append(message);
  message.classList.toggle("error", Boolean(model.message?.isError));
  write("#message", model.message ? asSentence(model.message.text) : "");
}

/** @param {Session} session */
export function listenToMessages(session) {
  const { model, link } = session;
  const actions = {
    "Join again": () => link.open(),
    "Open the main game": () => location.assign("/"),
    "Open another game": () => openAnotherGame(session),
    Cancel: () => session.cancel(),
    "Stop following": () => model.following.stop(),
  };
  button.onclick = () => {
    const label = bannerFor(model)?.button;
    if (label) session.attempt(actions[label]);
  };
  for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => session.changed());
}
