// Who is here: this person's own name and role, and the others, to follow or to remove.

import { ask } from "../dialogs/asking.js";
import { Remembered } from "../net/remembered.js";
import { colourOf, find, make, makeButton, showList, write } from "./dom.js";

/** @import {Session} from "../net/session.js" */
/** @import {Person} from "../types.js" */

const nameField = find("#name", HTMLInputElement);

/** @param {Session} session @param {Person} person */
async function remove(session, { id, name }) {
  if (!(await ask(`Remove ${name} from this game?`, "Remove"))) return;
  await session.request("remove", { person: id });
  session.model.say(`Removed ${name}.`);
}

/** @param {Session} session @param {Person} person */
function rowFor(session, person) {
  const { model } = session;
  const toggle = () => model.follow(model.following.id === person.id ? null : person);
  const follow = makeButton(person.name, () => session.attempt(toggle));
  Object.assign(follow, { value: person.id, className: "follow", title: "Follow their view" });
  follow.style.setProperty("--person", colourOf(person.id));
  const row = make("li", follow, make("small", person.role));
  if (model.role !== "host") return row;
  const removal = makeButton("Remove", () => session.attempt(() => remove(session, person)));
  row.append(Object.assign(removal, { className: "quiet", ariaLabel: `Remove ${person.name}` }));
  return row;
}

/** @param {Session} session */
export function showPeople(session) {
  const { hello, others, following } = session.model;
  if (!hello) return;
  nameField.placeholder = `Your name (${hello.name})`;
  write("#role", hello.role);
  const facts = [hello.role, others.map(({ id, name, role }) => [id, name, role])];
  showList("#people", facts, () => others.map((person) => rowFor(session, person)));
  for (const button of find("#people", HTMLElement).querySelectorAll("button")) {
    if (button.value) button.ariaPressed = String(Number(button.value) === following.id);
  }
}

/** @param {Session} session */
export function listenToName(session) {
  const { model, link } = session;
  const [ofBrowser, ofTab] = [new Remembered("localStorage", "name"), new Remembered("sessionStorage", "name")];
  ofTab.value = new URLSearchParams(location.search).get("name") ?? ofTab.value;
  link.name = nameField.value = ofTab.value || ofBrowser.value;

  async function rename() {
    link.name = ofTab.value = ofBrowser.value = nameField.value;
    const address = new URL(location.href);
    address.searchParams.delete("name"); // a reload would bring the old one back
    history.replaceState(null, "", address);
    if (model.link !== "connected") return; // the next connection brings it
    const { name } = await session.request("rename", { name: link.name });
    if (model.hello) model.hello.name = name;
  }

  nameField.onchange = () => session.attempt(rename);
  nameField.onkeyup = ({ key }) => key === "Enter" && nameField.blur(); // the next key is the game's
}
