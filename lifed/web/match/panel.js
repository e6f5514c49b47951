// Shows a match: its figures above the board, and the controls that its phase allows.

import { inksFor } from "../board/inks.js";
import { find, make, showList, write } from "../ui/dom.js";
import { drawGraph } from "./graph.js";
import { isLive } from "./seat.js";
import { wayBack } from "./starting.js";
import { asClock, hintFor, playersOf, readinessOf } from "./words.js";

/** @import {Inks} from "../board/inks.js" */
/** @import {Model} from "../model/model.js" */
/** @import {MatchStatus} from "../types.js" */

const MARK_PIXELS = 40; // the style sheet makes it smaller
const URGENT_SECONDS = 5;

/** @param {string} selector @param {unknown} isShown */
const showIf = (selector, isShown) => (find(selector, HTMLElement).hidden = !isShown);

/** @param {Inks} inks @param {number} team */
function makeMark(inks, team) {
  const mark = Object.assign(make("canvas"), { width: MARK_PIXELS, height: MARK_PIXELS, className: "mark" });
  inks.drawCells(/** @type {CanvasRenderingContext2D} */ (mark.getContext("2d")), team, [[0, 0, MARK_PIXELS, MARK_PIXELS]]);
  return mark;
}

/** Until the moves appear, the board stops, or an arena's next match begins. @param {Model} model @param {MatchStatus} match */
function secondsLeft({ status, statusTime, frame }, match) {
  const waited = match.paused ? 0 : (performance.now() - statusTime) / 1000;
  if (match.seconds_left !== null) return match.seconds_left - waited;
  if (match.phase !== "running" || !status || status.rate === "max") return null;
  const end = match.generations * (match.kind === "duel" ? match.round : 1);
  return (end - Number((frame ?? status).generation)) / status.rate;
}

/** @param {Model} model */
export function showClock(model) {
  const { match } = model;
  if (!match) return;
  const seconds = secondsLeft(model, match);
  write("#clock-label", match.paused ? "Paused" : match.phase === "over" && isLive(match) ? "Next in" : "Time");
  write("#clock", seconds === null ? "–" : asClock(seconds));
  find("#clock", HTMLElement).classList.toggle("error", match.phase === "placing" && (seconds ?? 0) <= URGENT_SECONDS);
}

/** @param {Model} model @param {MatchStatus} match @param {Inks} inks */
function showFigures(model, match, inks) {
  const { seat, showing } = model;
  const own = match.teams.find(({ team }) => team === seat.team);
  const left = match.kind === "arena" ? seat.known?.left : seat.room(match) - seat.move.length;
  const isPlacing = own && match.phase === (match.kind === "arena" ? "running" : "placing");
  const styles = inks.styles.slice(0, match.teams.length + 1);
  showList("#own-team", [own?.team, own?.name, styles], () => (own ? [makeMark(inks, own.team), make("span", own.name)] : [make("span", "watching")]));
  write("#round-label", match.kind === "arena" ? "Match" : "Round");
  write("#round", match.kind === "arena" ? String(match.round) : `${match.round || "–"} of ${match.rounds}`);
  write("#cells-left", isPlacing ? String(left) : "–");
  write("#hint", hintFor(model, match));
  const scores = showing?.board?.scores ?? match.scores;
  const rows = match.teams.map((team) => ({ team: team.team, name: team.name, score: scores[team.team - 1], readiness: readinessOf(team, match), players: playersOf(team, match) }));
  showList("#teams", [rows, seat.team, styles], () => rows.map(({ team, name, score, readiness, players }) => {
    const row = make("li", makeMark(inks, team), make("span", name), make("b", String(score)), make("em", readiness), make("small", make("bdi", players)));
    row.classList.toggle("own", team === seat.team);
    return row;
  }));
  showClock(model);
  drawGraph(match, inks, showing?.kind === "replay" ? showing.generation : null);
}

/** @param {Model} model @param {MatchStatus} match */
function showControls(model, match) {
  const { seat, showing, ghost } = model;
  const [isOver, live] = [match.phase === "over", isLive(match)];
  const takesPlayers = live && !model.status?.locked && match.teams.some(({ computer }) => !computer);
  showIf("#placing", seat.team && !isOver && !ghost);
  find("#placing", HTMLElement).classList.toggle("idle", Boolean(seat.obstacle(match)));
  write("#commit", match.kind === "arena" ? "Send" : seat.known?.ready ? "✓ Ready" : "Ready");
  find("#preview", HTMLElement).ariaPressed = String(showing?.kind === "preview");
  showIf("#joining", !seat.team && takesPlayers);
  write("#enlist", model.rematchCaller && seat.lastTeam ? "Accept the rematch" : "Join the match");
  showIf("#replaying", isOver && match.replay !== null);
  showIf("#afterwards", isOver);
  showIf("#rematch", !live);
  write("#replay", showing?.isPlaying ? "Stop" : "Replay");
  const scrubber = find("#scrubber", HTMLInputElement);
  scrubber.max = String(match.replay ?? 0);
  scrubber.value = String(showing?.generation ?? scrubber.max);
  write("#scrubbed", scrubber.value);
  write("#pause", match.paused ? "Resume" : "Pause");
  write("#leave-after", wayBack(model) ? "Leave" : "Close");
  for (const selector of ["#pause", "#abandon"]) showIf(selector, live);
  showIf("#gather", live && model.hello?.spotlight !== model.hello?.game);
  showIf("#close-result", !live);
  showIf("#leave-match", live && wayBack(model));
  showIf("#leave-after", !live || wayBack(model));
}

/** @param {Model} model */
export function showMatch(model) {
  const { match } = model;
  document.body.dataset.match = match?.phase ?? "";
  document.body.classList.toggle("in-match", Boolean(match));
  showIf("#lobby", match?.phase === "waiting");
  if (!match) return;
  find("#match", HTMLElement).classList.toggle("paused", match.paused);
  showControls(model, match);
  showFigures(model, match, inksFor(model.palette, true));
}
