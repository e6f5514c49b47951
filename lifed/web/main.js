// Puts the page together.

import { canvas, drawBoard } from "./board/painting.js";
import { listenToPointers } from "./board/pointer.js";
import { listenToCensus, showLocated } from "./building/census.js";
import { showStride } from "./building/stride.js";
import { listenForFiles } from "./dialogs/files.js";
import { listenToShare } from "./dialogs/share.js";
import { listenToClass } from "./lesson/class.js";
import { listenToStrip, showStrip } from "./lesson/strip.js";
import { listenToTask, showTask } from "./lesson/task.js";
import { listenToMatch } from "./match/controls.js";
import { showMatch } from "./match/panel.js";
import { Session } from "./net/session.js";
import { listenToButtons } from "./ui/actions.js";
import { listenToKeys } from "./ui/keys.js";
import { listenToMessages, showMessages } from "./ui/messages.js";
import { listenToPanels, showPanels } from "./ui/panels.js";
import { listenToName, showPeople } from "./ui/people.js";
import { listenToSliders, showSliders } from "./ui/sliders.js";
import { listenToSwatches, showSwatches } from "./ui/swatches.js";
import { listenToTalk, showTalk } from "./ui/talk.js";

const session = new Session((model) => {
  drawBoard(model);
  showPanels(model);
  showSliders(model);
  showStride(model);
  showLocated(model);
  showSwatches(session);
  showPeople(session);
  showStrip(model);
  showTask(model);
  showMatch(model);
  showTalk(model);
  showMessages(model);
});
const { model } = session;

function measure() {
  model.isPhone = matchMedia("(pointer: coarse), (max-width: 30rem)").matches;
  const { width, height } = canvas.getBoundingClientRect();
  model.camera.resize(width, height, devicePixelRatio);
  session.changed();
}

const listeners = [listenToButtons, listenToKeys, listenToPointers, listenToSliders, listenToPanels];
for (const listen of [...listeners, listenToMessages, listenToName, listenForFiles, listenToShare, listenToCensus]) listen(session);
for (const listen of [listenToSwatches, listenToTalk, listenToStrip, listenToTask, listenToClass, listenToMatch]) listen(session);
session.onJoin.push(({ status }) => {
  // The controls for this role, and any task, decide how much room the board has.
  showPanels(model);
  showStrip(model);
  showTask(model, status.task);
  measure();
});
new ResizeObserver(measure).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").onchange = () => session.changed();
document.addEventListener("visibilitychange", () => {
  session.changed();
  if (!document.hidden && model.link === "connected") session.inBackground(() => session.catchUp());
});
measure();
session.link.open();
