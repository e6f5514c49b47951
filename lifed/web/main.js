// Puts the page together.

import { listenToKeysAndButtons } from "./ui/actions.js";
import { canvas, drawBoard } from "./board/painting.js";
import { find } from "./ui/dom.js";
import { listenForFiles } from "./dialogs/files.js";
import { showPanels } from "./ui/panels.js";
import { listenToPointers } from "./board/pointer.js";
import { Session } from "./net/session.js";

const session = new Session((model) => {
  drawBoard(model);
  showPanels(model);
});
const { model } = session;
const name = find("#name", HTMLInputElement);
const join = () => session.link.open(name.value);

listenToKeysAndButtons(session);
listenToPointers(session);
listenForFiles(session);

new ResizeObserver(([{ contentRect }]) => {
  session.attempt(() => model.camera.resize(contentRect.width, contentRect.height));
}).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").onchange = () => session.changed();
document.addEventListener("input", () => session.changed());
document.addEventListener("visibilitychange", () => {
  session.attempt(() => document.hidden || model.link !== "connected" || session.catchUp());
});

find("#people", HTMLElement).onclick = ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const person = Number(target.value);
  session.attempt(() => model.follow(person === model.camera.following ? null : person));
};
find("#rejoin", HTMLElement).onclick = join;
name.value = new URLSearchParams(location.search).get("name") ?? localStorage.getItem("name") ?? "";
name.onchange = () => {
  localStorage.setItem("name", name.value);
  join();
};
name.addEventListener("keyup", ({ key }) => key === "Enter" && name.blur()); // the next key is the game's
join();
