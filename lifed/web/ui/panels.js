// Everything around the board.

import { colourOf, find, make, write } from "./dom.js";

/** @import {Model} from "../model/model.js" */
/** @import {Status} from "../types.js" */

/** @type {(number | "max")[]} */
export const RATES = [0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 500, 2000, 10_000, 100_000, "max"];
const MOST_REWIND_STOPS = 1000n;

/** @param {bigint | number} count */
const exactly = (count) => count.toLocaleString("en");

/** @param {Model} model */
function rewindable({ status, frame, furthest }) {
  const now = frame?.generation ?? 0n;
  const reach = status?.history.generation ?? 0n;
  const first = reach < now ? reach : now;
  const span = (furthest > now ? furthest : now) - first;
  return { first, now, span, stops: span < MOST_REWIND_STOPS ? span : MOST_REWIND_STOPS };
}

/** The generation at a stop of the rewind slider. @param {Model} model @param {number} stop */
export function generationAt(model, stop) {
  const { first, span } = rewindable(model);
  const stops = BigInt(find("#rewind", HTMLInputElement).max);
  return first + (stops && (span * BigInt(stop)) / stops);
}

/** A slider in someone's hand is left alone. @param {Model} model @param {Status} status */
function showSliders(model, { rate }) {
  const [speed, rewind] = [find("#speed", HTMLInputElement), find("#rewind", HTMLInputElement)];
  const { first, now, span, stops } = rewindable(model);
  if (speed.dataset.rate !== String(rate)) {
    speed.dataset.rate = String(rate);
    speed.max = String(RATES.length - 1);
    speed.valueAsNumber = RATES.findIndex((each) => each === "max" || (rate !== "max" && each >= rate));
  }
  const shownRate = speed.matches(":active") ? RATES[speed.valueAsNumber] : rate;
  speed.ariaValueText = shownRate === "max" ? "as fast as it goes" : `${exactly(shownRate)} a second`;
  write("#speed-text", speed.ariaValueText);
  const isHeld = rewind.matches(":active");
  if (!isHeld) Object.assign(rewind, { max: stops, value: span && ((now - first) * stops) / span });
  rewind.ariaValueText = `generation ${exactly(isHeld ? generationAt(model, rewind.valueAsNumber) : now)}`;
  write("#rewind-text", rewind.ariaValueText);
}

/** @param {bigint[]} populations */
function showGraph(populations) {
  const low = populations.reduce((least, each) => (each < least ? each : least), populations[0] ?? 0n);
  const high = populations.reduce((most, each) => (each > most ? each : most), low);
  const height = (/** @type {bigint} */ each) => (high > low ? Number(high - each) / Number(high - low) : 0.5);
  const points = populations.map((each, at) => `${(200 * at) / Math.max(populations.length - 1, 1)},${40 * height(each)}`);
  find("#graph", SVGElement).setAttribute("points", points.join(" "));
  write("#range", high > low ? `${exactly(low)} to ${exactly(high)}` : "");
}

/** Rebuilds a list only when it has changed, so that focus stays put. @param {string} selector @param {string[]} facts @param {() => Node[]} build */
function showList(selector, facts, build) {
  const list = find(selector, HTMLElement);
  if (list.dataset.shown === JSON.stringify(facts)) return;
  list.dataset.shown = JSON.stringify(facts);
  list.replaceChildren(...build().map((item) => make("li", item)));
}

/** @param {Model} model */
function showPeople({ others, camera }) {
  showList("#people", others.map(({ id, name }) => `${id} ${name}`), () =>
    others.map(({ id, name, role }) => {
      const button = Object.assign(make("button", name), { value: id, title: `Follow this ${role}'s view` });
      button.style.setProperty("--person", colourOf(id));
      return button;
    }),
  );
  for (const button of find("#people", HTMLElement).querySelectorAll("button")) {
    button.ariaPressed = String(Number(button.value) === camera.following);
  }
}

/** @param {Model} model */
export function showPanels(model) {
  const { hello, status } = model;
  const now = model.frame ?? status;
  const clock = now?.running ? "running" : "stopped";
  write("#state", model.link === "connected" ? `${clock}${status?.locked ? ", locked" : ""}` : model.link);
  find("#rejoin", HTMLElement).hidden = model.link !== "left";
  find("#holding", HTMLElement).hidden = !model.ghost;
  find("#tools", HTMLElement).hidden = Boolean(model.ghost);
  document.body.classList.toggle("viewer", !hello || hello.role === "viewer");
  for (const controls of document.querySelectorAll("fieldset")) controls.disabled = !model.mayEdit;
  if (!hello || !status || !now) return;
  write("#game", hello.game);
  write("#generation", exactly(now.generation));
  write("#population", exactly(now.population));
  write("#shape", `${status.rows ? `${status.rows} × ${status.cols}, ` : ""}${status.edge}, ${status.rule}`);
  write("#viewers", `${exactly(status.viewers)} watching`);
  find("#name", HTMLInputElement).placeholder = `Your name (${hello.name})`;
  showSliders(model, status);
  showGraph(model.populations);
  showPeople(model);
  const events = model.events.map(({ who, summary, generation }) => `${who || "The game"} ${summary} at generation ${exactly(generation)}`);
  showList("#events", events, () => events.map((line) => make("span", line)));
}
