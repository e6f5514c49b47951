// What the page says of a match. No DOM and no network.

import { cellsCounted } from "./seat.js";

/** @import {Model} from "../model/model.js" */
/** @import {MatchListing, MatchStatus, Team} from "../types.js" */

/** @param {number} seconds */
export function asClock(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** As the wall and the list of matches show it. @param {MatchListing} match */
export function describeListing({ kind, phase, teams, seats, open }) {
  const title = kind === "arena" ? "Arena" : teams > 2 ? `${teams} teams` : "Duel";
  if (open) return `${title}: open, ${seats} joined`;
  return `${title}: ${phase === "over" ? "over" : "under way"}`;
}

/** @param {MatchStatus} match @param {number | null} ownTeam */
export function verdictOf({ abandoned, winner, scores, teams }, ownTeam) {
  if (abandoned) return "A host abandoned the match.";
  const figures = scores.toSorted((one, other) => other - one).join(" to ");
  if (!winner) return `A draw, ${figures}.`;
  const { name, computer } = teams[winner - 1];
  if (winner === ownTeam) return `You win, ${figures}!`;
  return `${computer ? `The computer (${name})` : name} wins, ${figures}.`;
}

/** @param {Team} team @param {MatchStatus} match */
export function readinessOf({ seats, ready }, { kind, phase }) {
  if (!seats) return phase === "over" ? "" : "free";
  if (kind === "arena" || phase !== "placing") return phase === "waiting" ? `${seats} in` : "";
  if (ready === seats) return "✓ ready";
  return seats > 1 ? `${ready}/${seats} ready` : "placing";
}

/** @param {Team} team @param {MatchStatus} match */
export function playersOf({ computer, players, seats }, { level }) {
  if (computer) return `computer, ${level}`;
  const names = players.map(({ name, ready }) => (ready ? `${name} ✓` : name));
  if (seats > players.length) names.push(`${seats - players.length} more`);
  return names.join(", ");
}

/** What is going on, and what to do about it. @param {Model} model @param {MatchStatus} match */
export function hintFor({ seat, showing, rematchCaller, ghost, isPhone }, match) {
  if (match.phase === "over") return verdictOf(match, seat.team);
  if (match.paused) return "Paused by a host.";
  if (showing?.kind === "preview") return "Preview: your move, if nobody else moved.";
  if (!seat.team && rematchCaller) return `${rematchCaller} calls a rematch.`;
  if (match.phase === "waiting") return "Waiting for a player on every team.";
  if (!seat.team) return "You are watching. Most live cells wins.";
  if (ghost) return isPhone ? "Drag it into place, and lift your finger." : "Click to place it. R rotates, F flips, Escape cancels.";
  if (match.kind === "arena") {
    const lacking = seat.move.length - (seat.known?.left ?? 0);
    if (lacking > 0) return `Send it once you have earned ${cellsCounted(lacking)} more.`;
    if (seat.move.length) return `Send places your ${cellsCounted(seat.move.length)}.`;
    const isAlone = match.scores[seat.team - 1] > 0 && match.teams.every(({ team, seats }) => team === seat.team || !seats);
    return isAlone ? "You have no rival yet: Invite is in the menu." : "Stamp a shape, or draw one and Send it.";
  }
  if (match.phase === "running") return `Running. Most cells after round ${match.rounds} wins.`;
  if (seat.known?.ready) return "Ready. Waiting for the others.";
  if (seat.move.length) return "Your move is secret. Preview it, or press Ready.";
  return match.round > 1 ? "Add to your cells, or aim at theirs." : "Stamp or draw in your frame. Most cells wins.";
}
