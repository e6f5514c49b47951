// Saying a line, and showing what others have said and done.

import { PASSING_SECONDS } from "../model/talk.js";
import { find, make, onSubmit, showList } from "./dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Line} from "../model/talk.js" */
/** @import {Session} from "../net/session.js" */

const [field, onlyHere] = [find("#line", HTMLInputElement), find("#only-here", HTMLInputElement)];
const log = find("#lines", HTMLElement);

/** The mark of a host is an element, which no name or line can imitate. */
export const makeHostMark = () => Object.assign(make("mark", "host"), { title: "A host of every game" });

/** @param {Line} line */
function rowFor({ who, text, isSaid, isFromHost }) {
  const row = make("li", make("bdi", who || "The game"), ...(isFromHost && isSaid ? [makeHostMark()] : []), make("span", text));
  row.classList.toggle("said", isSaid);
  row.classList.toggle("from-host", isSaid && isFromHost);
  return row;
}

/** @param {Model} model */
export function showTalk(model) {
  const { talk, hello } = model;
  const passing = talk.passing(performance.now() / 1000);
  const isWanted = model.company.length || talk.lines.length || document.body.classList.contains("in-class") || document.activeElement === field;
  find("#talk", HTMLElement).hidden = !isWanted;
  field.placeholder = hello?.daemon_host && !onlyHere.checked ? "Say to every game" : "Say to this game";
  showList("#passing", passing, () => passing.map(rowFor));
  find("#pinned", HTMLElement).hidden = !talk.pinned;
  showList("#pinned ul", talk.pinned, () => (talk.pinned ? [rowFor(talk.pinned)] : []));
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
  if (showList("#lines", talk.lines, () => talk.lines.map(rowFor)) && wasAtEnd) log.scrollTop = log.scrollHeight;
}

export function beginLine() {
  find("#talk", HTMLElement).hidden = false;
  field.focus();
}

/** @param {Session} session */
export function listenToTalk(session) {
  async function send() {
    const text = field.value.trim();
    if (!text) return field.blur();
    await session.request("say", { text, here: onlyHere.checked });
    if (field.value.trim() === text) field.value = ""; // a line that was refused stays, to be sent again
    return undefined;
  }

  onSubmit("#talk form", () => session.attempt(send));
  field.addEventListener("keydown", ({ key }) => key === "Escape" && field.blur());
  onlyHere.onchange = () => session.changed();
  find("#pinned button", HTMLElement).onclick = () => session.attempt(() => (session.model.talk.pinned = null));
  session.onEvent.push(({ entry }) => entry === undefined && setTimeout(() => session.changed(), PASSING_SECONDS * 1000 + 50));
}
