// The Match dialog, and the way to a match's game and back. Another game is another page, so the plan travels in storage.

import { ask } from "../dialogs/asking.js";
import { pollWhileOpen } from "../lesson/polling.js";
import { Refusal } from "../model/refusal.js";
import { Remembered } from "../net/remembered.js";
import { visit } from "../net/standing.js";
import { find, make, makeButton, showList, write } from "../ui/dom.js";
import { enlist } from "./placing.js";
import { isLive } from "./seat.js";
import { describeListing } from "./words.js";

/** @import {Model} from "../model/model.js" */
/** @import {Session} from "../net/session.js" */
/** @typedef {{terms?: object, enlists: boolean, gathers?: boolean}} Plan What to do on reaching a game. */

const POLL_MILLISECONDS = 2000;
const MOST_ON_THE_LADDER = 50;
/** Whoever opens four teams is often at the projector, so they are not seated unasked. @type {Record<string, Plan>} */
const CHOICES = {
  easy: { terms: { kind: "duel", computer: 1, level: "easy" }, enlists: true },
  hard: { terms: { kind: "duel", computer: 1, level: "hard" }, enlists: true },
  friend: { terms: { kind: "duel" }, enlists: true },
  teams: { terms: { kind: "duel", teams: 4 }, enlists: false },
  arena: { terms: { kind: "arena" }, enlists: true },
};

const dialog = find("#matches", HTMLDialogElement);
const planned = new Remembered("sessionStorage", "match plan");
const cameFrom = new Remembered("sessionStorage", "game before the match");

/** Each person has one game for the matches that they start. @param {Model} model */
const ownMatchGame = ({ hello }) => `match-${(hello?.identity ?? "guest").toLowerCase().replace(/[^a-z0-9]/g, "").slice(0, 8)}`;

/** Where Leave goes; null for someone who is there already. @param {Model} model */
export function wayBack({ hello }) {
  const places = [cameFrom.value, hello?.own_game ?? "main"];
  return places[0] === hello?.game ? null : (places.find((game) => game && game !== hello?.game) ?? null);
}

/** The seat is kept, so its owner can come back to it. @param {Session} session */
export function leaveMatch({ model }) {
  const game = wayBack(model);
  cameFrom.value = "";
  if (game) visit(game);
  else model.closeResult();
}

/** @param {Session} session */
export const gatherEveryone = (session) => session.request("spotlight", { name: session.model.hello?.game });

/** @param {Session} session @param {Plan} plan */
async function carryOut(session, { terms, enlists, gathers }) {
  const { model } = session;
  const { match } = await session.refreshStatus();
  if (terms && match && isLive(match) && match.phase !== "waiting") {
    if (!(await ask("A match is under way in this game. Abandon it, and start the new one?", "Abandon it"))) return;
    await session.request("abandon");
  }
  if (terms) await session.request("match", terms);
  await session.refreshStatus();
  model.learnSeat(await session.request("seat"));
  if (enlists) await enlist(session);
  if (gathers) await gatherEveryone(session);
}

/** @param {Session} session @param {string} game @param {Plan} plan */
async function goTo(session, game, plan) {
  const { hello, match } = session.model;
  if (game === hello?.game) {
    await carryOut(session, plan);
    dialog.close();
    return;
  }
  if (!match) cameFrom.value = hello?.game ?? "";
  planned.value = JSON.stringify({ game, plan });
  visit(game);
}

/** The fields under More options that have been filled in. */
function chosenTerms() {
  const form = find("#match-options", HTMLFormElement);
  if (!form.checkValidity()) {
    find("#match-more", HTMLDetailsElement).open = true;
    form.reportValidity();
    throw new Refusal("bad_request", "One of the options is out of range.");
  }
  const filled = [...new FormData(form)].filter(([, value]) => value !== "");
  return Object.fromEntries(filled.map(([name, value]) => [name, Number.isNaN(Number(value)) ? value : Number(value)]));
}

/** @param {Session} session @param {Plan} choice */
function start(session, choice) {
  const { model } = session;
  const isHere = find("#match-here", HTMLInputElement).checked && model.role === "host";
  const plan = { ...choice, terms: { ...choice.terms, ...chosenTerms() }, gathers: isHere && model.isDaemonHost };
  model.checkConnected();
  return goTo(session, isHere && model.hello ? model.hello.game : ownMatchGame(model), plan);
}

/** @param {Session} session */
async function listMatches(session) {
  const { games } = await session.link.request("games");
  const isViewer = session.model.role === "viewer";
  const live = games.flatMap(({ name, owner, match }) => (match && (match.open || match.phase !== "over") ? [{ name, owner, match }] : []));
  live.sort((one, other) => Number(other.match.open) - Number(one.match.open));
  write("#no-matches", live.length ? "" : "Nobody has a match open just now.");
  showList("#match-list", [live, isViewer], () => live.map(({ name, owner, match }) => {
    const enlists = match.open && !isViewer;
    const button = makeButton(enlists ? "Join" : "Watch", () => session.attempt(() => goTo(session, name, { enlists })));
    button.classList.toggle("primary", enlists);
    const row = make("li", make("span", make("bdi", owner ?? name), make("small", describeListing(match))), button);
    return Object.assign(row, { title: name });
  }));
}

/** @param {Session} session */
async function showLadder(session) {
  const { people } = await session.request("ladder");
  const rows = people.slice(0, MOST_ON_THE_LADDER).map(({ name, rating, played, won }, place) =>
    make("li", make("b", String(place + 1)), make("span", make("bdi", name), make("small", `won ${won} of ${played}`)), rating.toFixed(Number(rating < 100))));
  find("#ladder ol", HTMLElement).replaceChildren(...rows);
  write("#ladder .note", rows.length ? "" : "Nobody is rated yet. Duels between people count, and those against the computer do not.");
}

/** @param {Session} session */
export async function openMatches(session) {
  session.model.checkConnected();
  write("#match-here-text", session.model.isDaemonHost ? "Play on this board, and bring everyone to it" : "Play on this board");
  find("#ladder", HTMLDetailsElement).open = false;
  dialog.showModal();
  pollWhileOpen(session, dialog, POLL_MILLISECONDS, () => listMatches(session));
  await listMatches(session);
}

/** @param {Session} session */
export function listenToStarting(session) {
  const ladder = find("#ladder", HTMLDetailsElement);
  ladder.ontoggle = () => ladder.open && session.attempt(() => showLadder(session));
  for (const button of find("#match-choices", HTMLElement).querySelectorAll("button")) {
    button.onclick = () => session.attempt(() => start(session, CHOICES[button.value]));
  }
  session.onJoin.push((hello) => {
    const { game, plan } = JSON.parse(planned.value || "{}");
    planned.value = "";
    if (game === hello.game) session.attempt(() => carryOut(session, plan));
  });
}
