// What a match's buttons and keys do, and keeping the seat across connections.

import { copyText } from "../board/selection.js";
import { ask } from "../dialogs/asking.js";
import { Remembered } from "../net/remembered.js";
import { pathOf } from "../net/standing.js";
import { makeCode } from "../ui/codes.js";
import { find, write } from "../ui/dom.js";
import { showClock } from "./panel.js";
import { clearMove, commitMove, enlist, sendMove, takeBack } from "./placing.js";
import { saveGif, showReplay, togglePreview, toggleReplay } from "./showing.js";
import { openStamps, stampsOf } from "./stamps.js";
import { gatherEveryone, leaveMatch, listenToStarting } from "./starting.js";

/** @import {Session} from "../net/session.js" */
/** @import {Action} from "../ui/actions.js" */

const CLOCK_MILLISECONDS = 200;
const justForked = new Remembered("sessionStorage", "forked match");

/** @param {Session} session */
async function abandon(session) {
  if (await ask("End this match for everyone, with no winner?", "Abandon it")) await session.request("abandon");
}

/** @param {Session} session */
async function rematch(session) {
  await session.request("rematch");
  await session.refreshStatus();
  session.model.learnSeat(await session.request("seat"));
}

/** Goes to a copy of the game, which opens ready to edit. @param {Session} session */
async function fork(session) {
  const name = `fork-${Date.now().toString(36)}`;
  await session.request("fork", { name });
  justForked.value = name;
  location.assign(pathOf(name));
}

/** Otherwise a fork would look just like the match that it came from. @param {Session} session */
function greetFork({ model }) {
  if (justForked.value !== model.hello?.game) return;
  justForked.value = "";
  model.closeResult();
  model.say("This is your own copy of the match's board. Rewind it, edit it and run it.");
}

/** @param {Session} session */
function toggleMenu({ model }) {
  find("#tabs [value=people]", HTMLElement).click();
  model.ghost = null;
}

/** By the button's id. @type {Record<string, Action>} */
const BUTTONS = {
  stamp: openStamps,
  "take-back": takeBack,
  "clear-move": clearMove,
  preview: togglePreview,
  commit: commitMove,
  enlist,
  replay: toggleReplay,
  rematch,
  "fork-match": fork,
  "save-gif": saveGif,
  "leave-after": leaveMatch,
  "leave-match": leaveMatch,
  "close-result": ({ model }) => model.closeResult(),
  pause: (session) => session.request(session.model.match?.paused ? "play" : "stop"),
  abandon,
  gather: gatherEveryone,
  invite: () => find("#share", HTMLElement).click(),
  "match-view": ({ model }) => model.toggleMatchView(),
  "match-menu-button": toggleMenu,
  "copy-invitation": (session) => copyText(session, find("#invitation", HTMLInputElement).value, "the link"),
};

/** The keys that mean something else while a match is shown. @type {Record<string, Action | undefined>} */
export const MATCH_KEYS = { o: openStamps, u: takeBack, c: clearMove, v: togglePreview, y: commitMove, f: BUTTONS["match-view"] };

/** @param {Session} session */
async function showInvitation(session) {
  const { links, warnings = [] } = await session.link.request("share", {});
  find("#invitation", HTMLInputElement).value = links[0].url;
  find("#invitation-code", HTMLElement).replaceChildren(makeCode(links[0].qr));
  write("#lobby .note", warnings.length ? `Note: ${warnings.join("; ")}.` : "");
}

/** Fetches, once a connection, what a match will need. A move that was made while the link was down is sent now. @param {Session} session */
async function prepare(session) {
  session.model.learnSeat(await session.link.request("seat"));
  session.changed();
  await sendMove(session);
  await showInvitation(session);
  if (session.model.role !== "viewer") await stampsOf(session);
}

/** @param {Session} session */
export function listenToMatch(session) {
  const { model } = session;
  let isPrepared = false;

  function prepareOnce() {
    if (!isPrepared) session.inBackground(() => prepare(session));
    isPrepared = true;
  }

  listenToStarting(session);
  for (const [id, action] of Object.entries(BUTTONS)) find(`#${id}`, HTMLElement).onclick = () => session.attempt(() => action(session));
  const scrubber = find("#scrubber", HTMLInputElement);
  scrubber.oninput = () => session.attempt(() => showReplay(session, scrubber.valueAsNumber));
  session.onJoin.push(() => (isPrepared = false));
  session.onStatus.push(() => greetFork(session));
  session.onStatus.push(({ match }) => match && prepareOnce());
  setInterval(() => showClock(model), CLOCK_MILLISECONDS);
}
