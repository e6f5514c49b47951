// The strip of ways around a class, which someone alone never sees, and following a host's spotlight.

import { Refusal } from "../model/refusal.js";
import { steer } from "../model/spotlight.js";
import { Remembered } from "../net/remembered.js";
import { Standing, visit } from "../net/standing.js";
import { find, write } from "../ui/dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */

/** Whether anyone was invited when this browser last opened the Class dialog. */
export const teaches = new Remembered("localStorage", "teaches");
const trip = new Remembered("sessionStorage", "spotlight");

/** @param {Model} model */
function whereabouts({ hello, status, isOnOwnBoard }) {
  if (hello?.spotlight && hello.spotlight === hello.game) return `In the spotlight${status?.owner ? `: ${status.owner}` : ""}`;
  if (isOnOwnBoard) return status?.locked ? "Your board: others can only watch" : "Your board: open to others";
  return status?.owner ? `${status.owner}'s board` : "";
}

/** @param {Model} model */
export function showStrip(model) {
  const { hello, status, isDaemonHost, isOnOwnBoard } = model;
  if (!hello) return;
  const isInClass = Boolean(hello.own_game || hello.spotlight || (isDaemonHost && teaches.value));
  const isLit = hello.spotlight === hello.game;
  document.body.classList.toggle("in-class", isInClass);
  find("#strip", HTMLElement).hidden = !isInClass;
  find("#strip", HTMLElement).classList.toggle("lit", isLit);
  write("#whereabouts", whereabouts(model));
  find("#my-board", HTMLElement).hidden = !hello.own_game || hello.own_game === hello.game;
  find("#to-spotlight", HTMLElement).hidden = !hello.spotlight || isLit;
  find("#end-spotlight", HTMLElement).hidden = !isLit;
  find("#open-board", HTMLElement).hidden = !isOnOwnBoard || model.role !== "host";
  write("#open-board", status?.locked ? "Let others in" : "Lock it");
}

/** @param {Session} session */
export function goToOwnBoard({ model }) {
  if (!model.hello?.own_game) throw new Refusal("not_found", "Only someone with an invitation has a board of their own.");
  if (!model.isOnOwnBoard) visit(model.hello.own_game);
}

/** A phone on its side has no height to spare, so there the strip, the task and a match's figures stand beside the board. */
function placeForScreen() {
  const isLow = matchMedia("(max-height: 30rem) and (orientation: landscape)");
  const place = () => find(isLow.matches ? "aside" : "main", HTMLElement).prepend(find("#strip", HTMLElement), find("#task", HTMLElement), find("#match", HTMLElement));
  isLow.onchange = place;
  place();
}

/** @param {Session} session */
export function listenToStrip(session) {
  const { model } = session;

  /** @param {boolean} isNews */
  function followSpotlight(isNews) {
    if (!model.hello) return;
    const course = steer(JSON.parse(trip.value || "{}"), model.hello.game, model.hello.spotlight, isNews);
    trip.value = JSON.stringify(course.trip);
    if (course.goTo && !new Standing(course.goTo).keepsOut(session.link.role)) visit(course.goTo);
  }

  placeForScreen();
  session.onJoin.push(() => followSpotlight(false));
  session.onEvent.push(({ kind }) => kind === "spotlight" && followSpotlight(true));
  find("#to-spotlight", HTMLElement).onclick = () => visit(model.hello?.spotlight ?? "main");
  find("#end-spotlight", HTMLElement).onclick = () => session.attempt(() => session.request("spotlight"));
}
