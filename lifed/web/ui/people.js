// Who is here: this person's own name and role, and the others, to follow or, for a host, to deal with.

import { ask } from "../dialogs/asking.js";
import { openPerson } from "../lesson/person.js";
import { Remembered } from "../net/remembered.js";
import { colourOf, find, make, makeButton, showList, write } from "./dom.js";
import { makeHostMark } from "./talk.js";

/** @import {Session} from "../net/session.js" */
/** @import {Person} from "../types.js" */

const nameField = find("#name", HTMLInputElement);

/** @param {Session} session @param {Person} person */
async function remove(session, { id, name }) {
  if (!(await ask(`Remove ${name} from this game?`, "Remove"))) return;
  await session.request("remove", { person: id });
  session.model.say(`Removed ${name}.`);
}

/** A host of only this game is its owner. @param {import("../types.js").Standing} standing */
function titleOf({ role, muted, daemon_host }) {
  if (muted) return "muted";
  return role === "host" && !daemon_host ? "owner" : role;
}

/** @param {Session} session @param {Person} person */
function rowFor(session, person) {
  const { model } = session;
  const toggle = () => model.follow(model.following.id === person.id ? null : person);
  const follow = makeButton(person.name, () => session.attempt(toggle));
  Object.assign(follow, { value: person.id, className: "follow", title: "Follow their view" });
  follow.style.setProperty("--person", colourOf(person.id));
  const row = make("li", follow, person.daemon_host ? makeHostMark() : make("small", titleOf(person)));
  if (model.role !== "host" || (person.daemon_host && !model.isDaemonHost)) return row;
  const removal = makeButton("Remove", () => session.attempt(() => remove(session, person)));
  row.append(Object.assign(removal, { className: "quiet", ariaLabel: `Remove ${person.name}` }));
  const more = makeButton("⋯", () => session.attempt(() => openPerson(session, person)));
  row.append(Object.assign(more, { className: "quiet", ariaLabel: `More for ${person.name}`, title: "Revert their edits, mute or dismiss" }));
  return row;
}

/** @param {Session} session */
export function showPeople(session) {
  const { hello, others, following } = session.model;
  if (!hello) return;
  nameField.placeholder = `Your name (${hello.name})`;
  nameField.readOnly = Boolean(hello.own_game);
  if (nameField.readOnly) Object.assign(nameField, { value: hello.name, title: "An invitation's name cannot be changed" });
  write("#role", titleOf(hello));
  const facts = [titleOf(hello), others.map((person) => [person.id, person.name, titleOf(person)])];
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
