// Everything that the page knows of one game. No DOM and no network.

import { Seat, isLive } from "../match/seat.js";
import { Camera, FINGER_CELL, LARGEST_CELL } from "./camera.js";
import { Following } from "./following.js";
import { between, clamp, covers, extentOf, finitePartOf, holds, isEndless, middleOf, overlap } from "./geometry.js";
import { Refusal } from "./refusal.js";
import { Scrubber } from "./scrubber.js";
import { stateIn } from "./states.js";
import { DOINGS } from "./talk.js";
import { counted } from "./words.js";

/** @import {Piece} from "../board/piece.js" */
/** @import {LinkState} from "../net/link.js" */
/** @import {OpenDialog} from "../ui/dialog.js" */
/** @typedef {{state: number, cells: Map<string, Cell>, isConfirmed: boolean}} Stroke */
/** @typedef {{generation: number, isPlaying: boolean, board: wire.Replayed | null, placed: Cell[]}} Showing */
/** @typedef {{board: wire.Replayed, hasStamp: boolean, added: number[] | null}} Forecast `added` is to each gain. */
/** @typedef {{text: string, isError: boolean, isCurrent?: () => boolean, remedy?: Refusal["remedy"]}} Message */
/** @typedef {{label: string, isAside: boolean, isSlow: boolean, isCompiling: boolean, percent: bigint | null}} Job A request under way. */
/** @typedef {{region: Region, carrying?: number | null}} Carried */
/**
 * @typedef {object} Located The objects of a census that are marked.
 * @property {wire.CensusLine} line
 * @property {bigint} since
 * @property {number} visited
 * @property {bigint} taken The census's generation. Before it, an edit may have been undone.
 * @property {boolean} hasLaterEdits Whether a rewind had left a future behind, which another could replay.
 * @property {boolean} [isRewinding] Go there has sent a rewind, whose event is yet to come.
 * @property {() => void} reopen
 */

const KEPT_POPULATIONS = 200;
const KEPT_EVENTS = 30;
const SMALLEST_CLEAR_CELL = 4; // pixels; below this, a small pattern is a speck
const SMALLEST_CROPPED_CELL = 2; // pixels; of a board that fits only below this, a phone would show a mere corner
const CLOSE_UP_GROWTH = 1.25; // at least
const NEAR_THE_ORIGIN = { top: 0, left: 0, rows: 40, cols: 80 };
/** What to do about a refusal, in this client. @type {{[reason in wire.Reason | "lost"]?: string}} */
const ADVICE = {
  unknown_rule: "Drop its .rule file here together with the pattern, or choose both under Load. A host can also drop it alone",
  rule_has_shape: "Under “Rule, edge and size”, the rule and the shape each have a field of their own",
};

export class Model {
  camera = new Camera();
  following = new Following();
  scrubber = new Scrubber();
  seat = new Seat();

  /** @type {LinkState} */ link = "connecting";
  linkCause = "";
  /** @type {wire.Hello | null} */ hello = null;
  /** @type {wire.Status | null} */ status = null;
  /** When the status came, in milliseconds. A match's seconds are counted from then. */ statusTime = 0;
  /** @type {wire.Frame | null} */ frame = null;
  /** The generation before, if it was seen. @type {wire.Frame | null} */ earlier = null;
  /** Hosts first. @type {wire.Person[]} */ others = [];
  /** @type {NonNullable<wire.Present["removed"]>} */ removed = [];
  /** The latest first. @type {(wire.Event | wire.HistoryEntry)[]} */ events = [];
  /** @type {bigint[]} */ populations = [];
  /** The menu's three patterns, by their keys. @type {Record<string, wire.Inspected | undefined>} */ menu = {};
  /** Empty until they are needed. @type {wire.Puzzle[]} */ puzzles = [];
  /** @type {wire.DailyPuzzle | null} */ daily = null;
  /** @type {wire.LobbyListing | null} */ lobby = null;
  /** What is shown in place of the board. @type {import("../places/places.js").Place | null} */ place = null;

  /** @type {"desk" | "upright" | "low"} */ layout = "desk";
  /** Whether cells should start large enough for a finger, even if the board then does not fit. */ isPhone = false;
  /** The controls that an upright phone shows below the board. */ sheet = "";
  /** @type {"board" | "line" | null} */ wantedFocus = null;
  /** The topmost last. @type {OpenDialog[]} */ dialogs = [];
  /** It lasts until the next attempt, or until it is no longer current. @type {Message | null} */ message = null;
  /** A double click's second half falls through a dialog that the first has closed. @type {MouseEvent | null} */
  clickInDialog = null;
  /** @type {Job[]} */ jobs = [];
  /** The invitations on the sheet for the printer. @type {wire.Invitation[]} */ printed = [];

  /** @type {"draw" | "erase" | "move" | "select"} */ chosenTool = "draw";
  /** Never 0, and always one that the rule has. */ drawingState = 1;
  /** Where the Speed slider is, until the daemon agrees. @type {wire.Status["rate"] | null} */ wantedRate = null;
  /** @type {Cell | null} */ cursor = null;
  /** Drawn over the board until a frame can show them. @type {Stroke[]} */ strokes = [];
  /** The pattern in hand. @type {Piece | null} */ piece = null;
  /** @type {Region | null} */ selection = null;
  /** The transform whose cells a selection carries. Any other selection starts afresh. @type {Carried | null} */
  carried = null;
  /** The selection's fixed corner, while the other is being moved. @type {Cell | null} */ anchor = null;
  /** @type {Located | null} */ located = null;
  /** A board that only this person sees, in place of the frame. @type {Showing | null} */ showing = null;
  /** The board after the run, with the move so far. @type {Forecast | null} */ forecast = null;
  /** What was last asked for, and whether it is still on the way. */ forecasting = { asked: "", isBusy: false };
  /** What the line about the piece says, and the facts that it was answered for, or is being asked for. */
  whatIf = { summary: "", answered: /** @type {unknown[] | null} */ (null), asked: /** @type {unknown[] | null} */ (null) };
  /** @type {import("../questions/picking.js").Picking | null} */ picking = null;
  /** The link to a match. @type {wire.Shared | null} */ invitation = null;
  /** Who called the rematch that is waiting for players. @type {string | null} */ rematchCaller = null;

  #isResultClosed = false;
  #matchView = ""; // what the camera was last fitted to for a match
  #isUnmeasured = true; // a new board's controls and task decide how much room it has

  constructor() {
    this.camera.onMove = () => this.following.stop();
  }

  /** Whether the daemon would take a command now. @param {wire.Command} cmd */
  may(cmd) {
    return this.hello?.may.includes(cmd) ?? false;
  }

  /** Whoever may not even say a line is spared the controls that change the game. */
  get onlyWatches() {
    return !this.may("say");
  }

  /** The match on this board, unless this person has put its result away. */
  get match() {
    return this.#isResultClosed ? null : (this.status?.match ?? null);
  }

  /** In a match that is not over. */
  get isSeated() {
    return Boolean(this.match && !this.match.outcome && this.seat.team);
  }

  /** Whether this person is playing, or waiting for, one other, in a game that was made for that. */
  get facesPerson() {
    const { match } = this;
    return this.isSeated && Boolean(match?.transient && match.seats === 1 && !match.level && !match.daily);
  }

  /** The tools that are offered. With none, dragging draws. @returns {Model["chosenTool"][]} */
  get tools() {
    if (this.match) return this.layout === "desk" && this.seat.team && isLive(this.match) ? ["draw", "erase", "move"] : [];
    return this.onlyWatches ? ["move", "select"] : ["draw", "erase", "move", "select"];
  }

  get tool() {
    return this.tools.includes(this.chosenTool) ? this.chosenTool : (this.tools[0] ?? "draw");
  }

  /** The generations in one step. */
  get stride() {
    return this.status?.stride ?? 1;
  }

  get palette() {
    return this.status?.palette ?? [];
  }

  /** Whether the rule has more states than dead and live. */
  get hasStates() {
    return this.palette.length > 2;
  }

  get isOnOwnBoard() {
    return Boolean(this.hello && this.hello.own_game === this.hello.game);
  }

  /** On an upright phone. The board is then so small that nothing may lie over it. */
  get hasTaskAbove() {
    return this.layout === "upright" && Boolean(this.status?.task) && !this.match && !this.sheet;
  }

  /** The others, without this person's own other tabs. */
  get company() {
    return this.others.filter((person) => !this.isOwn(person));
  }

  /** @param {{identity?: string | null}} thing */
  isOwn({ identity }) {
    return Boolean(identity) && identity === this.hello?.identity;
  }

  /** @param {string} text @param {() => boolean} [isCurrent] */
  say(text, isError = false, isCurrent) {
    this.message = { text, isError, isCurrent };
  }

  /** Anything but a refusal is a bug, and is thrown again. @param {unknown} error */
  sayRefused(error) {
    if (!(error instanceof Refusal)) {
      this.say("That failed by a bug in this page.", true);
      throw error;
    }
    const { message, reason, isCurrent, remedy } = error;
    const advice = reason && ADVICE[reason];
    this.message = { text: advice ? `${message}. ${advice}` : message, isError: reason !== "cancelled", isCurrent, remedy };
  }

  /** Brings up to date what follows from the rest. It comes before each drawing. */
  settle() {
    const dialog = this.dialogs.at(-1);
    if (dialog && this.message) this.message.isCurrent ??= () => this.dialogs.includes(dialog);
    if (this.message?.isCurrent?.() === false) this.message = null;
    if (this.match || this.picking?.piece !== this.piece) this.picking = null;
    if (this.status) this.scrubber.update(this.status.history, (this.frame ?? this.status).generation);
    const view = this.match ? JSON.stringify([this.camera.board, this.#closeUp()]) : "";
    if (view && view !== this.#matchView) this.goHome();
    this.#matchView = view;
  }

  /** Takes in the board's size on the screen. @param {number} width @param {number} height @param {number} pixelRatio */
  measure(width, height, pixelRatio) {
    this.camera.resize(width, height, pixelRatio);
    if (this.#isUnmeasured) this.goHome();
    this.#isUnmeasured = false;
  }

  /** @param {LinkState} state */
  learnLink(state, cause = "") {
    [this.link, this.linkCause] = [state, cause];
    if (state === "connected" || state === "silent") return;
    [this.others, this.strokes, this.invitation] = [[], [], null];
    this.seat.isAsked = false;
    const lost = this.following.disconnect();
    if (lost && state === "reconnecting") this.say(`You are no longer following ${lost.name}, as the connection was lost.`);
  }

  /** @param {wire.Status} status */
  learnStatus(status) {
    const old = this.status;
    [this.status, this.statusTime] = [status, performance.now()];
    this.#learnStage(old?.match, status.match);
    if (this.drawingState >= this.palette.length) this.drawingState = 1;
    this.camera.isHexagonal = Boolean(status.hexagonal);
    if (old && old.rows === status.rows && old.cols === status.cols) return;
    this.camera.board = extentOf(status);
    this.cursor = null;
    this.#isUnmeasured = true;
    this.deselect();
    this.goHome();
  }

  /** Puts down whatever belonged to a match's last phase. @param {Model["match"] | undefined} before @param {Model["match"]} now */
  #learnStage(before, now) {
    if (now && isLive(now)) this.#isResultClosed = false;
    if (before?.id === now?.id && before?.phase === now?.phase && before?.round === now?.round) return;
    const isNextArena = before?.kind === "arena" && now?.kind === "arena" && now.phase === "running";
    if (!isNextArena || this.showing?.generation === now.replay) this.showing = null;
    this.piece = this.selection = this.anchor = null;
    if (before?.phase === "waiting" || now?.phase !== "waiting") this.rematchCaller = null;
    if (now?.phase !== "placing") this.#dropMove();
    if (now?.daily) this.daily = null;
  }

  #dropMove() {
    const { length } = this.seat.unsentCells(this.match);
    if (length) this.say(`The round ended before ${counted(length, "cell")} of yours could be sent.`, true);
    this.seat.forgetMove();
  }

  /** @param {wire.Seated} seated */
  learnSeat(seated) {
    if (this.seat.isOutdatedBy(seated)) this.#dropMove();
    this.seat.learn(seated, this.match?.kind === "arena");
    if (seated.team && this.match) this.drawingState = seated.team;
  }

  /** @param {wire.Frame} frame */
  learnFrame(frame) {
    const last = this.frame;
    this.frame = frame;
    if (this.located && frame.generation < this.located.taken) this.located = null;
    this.strokes = this.strokes.filter((stroke) => !stroke.isConfirmed);
    if (last?.generation === frame.generation && last.population === frame.population) return;
    this.earlier = last && last.generation + 1n === frame.generation ? last : null;
    if (last && frame.generation < last.generation) this.populations = [];
    this.populations = [...this.populations.slice(1 - KEPT_POPULATIONS), frame.population];
  }

  /** @param {wire.Event} event */
  learnEvent(event) {
    const { kind, entry, generation } = event;
    if (kind === "rematch" && !this.isOwn(event)) this.rematchCaller = event.who;
    if (kind === "spotlight" && this.hello) this.hello.spotlight = event.game ?? null;
    if (kind === "compiling") this.say(`The game ${event.summary}`, false, () => !this.frame || this.frame.generation === generation);
    if (kind === "halted") this.say(`The game ${event.summary}`, true, () => !this.frame?.running || this.frame.generation <= generation);
    const { located } = this;
    if (kind === "rewind" && located?.isRewinding) located.isRewinding = false;
    else if (entry && kind !== "step" && (kind !== "rewind" || located?.hasLaterEdits)) this.located = null;
    if (event.restarts) this.deselect();
    if (kind === "say" || (!entry && DOINGS.includes(kind) && this.isOwn(event))) return;
    this.events = [event, ...this.events.slice(0, KEPT_EVENTS - 1)];
  }

  /** @param {wire.HistoryEntry[]} entries The earliest first. @param {Model["events"]} known Those from before they were asked for. */
  learnHistory(entries, known) {
    const latest = entries.at(-1)?.entry ?? 0;
    const meanwhile = this.events.filter((event) => !known.includes(event) && (event.entry ?? Infinity) > latest);
    this.events = [...meanwhile, ...entries.toReversed()];
  }

  /** @param {wire.Person[]} people */
  learnPeople(people) {
    this.others = people.filter(({ id }) => id !== this.hello?.person);
    this.others.sort((one, other) => Number(other.role === "host") - Number(one.role === "host"));
    this.follow(this.following.person);
  }

  /** @param {wire.Person | null} person */
  follow(person) {
    this.following.start(person);
    const leader = this.following.leaderAmong(this.others);
    if (leader?.view) this.camera.fit(overlap(leader.view, this.camera.board), LARGEST_CELL);
    else if (leader) this.goHome();
  }

  /** Brings back the ordinary controls, after a match. */
  closeResult() {
    [this.#isResultClosed, this.showing] = [true, null];
  }

  /** On a phone, the territory while this person is placing cells in it; otherwise null, for the whole board. */
  #closeUp() {
    return this.isPhone && this.may("move") && !this.showing ? this.seat.territory : null;
  }

  /** A close-up that would hardly enlarge the cells is not worth the rest. @param {Region | null} closeUp */
  #fitMatch(closeUp) {
    const { camera } = this;
    camera.fit(camera.board);
    const wholeSize = camera.size;
    if (closeUp) camera.fit(closeUp, undefined, FINGER_CELL);
    if (wholeSize >= FINGER_CELL && camera.size < CLOSE_UP_GROWTH * wholeSize) camera.fit(camera.board);
  }

  toggleMatchView() {
    const { camera, seat: { territory } } = this;
    const isWhole = () => covers(camera.region(), camera.board);
    if (!isWhole()) return this.#fitMatch(null);
    this.#fitMatch(territory ?? camera.board);
    if (isWhole() && this.isPhone) camera.fit(territory ?? camera.board, undefined, 2 * FINGER_CELL);
  }

  /** Shows the board, or along an endless side its live cells. */
  goHome() {
    if (this.match) return this.#fitMatch(this.#closeUp());
    const [{ camera }, bounds] = [this, this.status?.bounds];
    const whole = finitePartOf(camera.board, bounds ?? NEAR_THE_ORIGIN);
    camera.fit(whole);
    const mayCrop = !bounds || (!isEndless(camera.board) && camera.size >= SMALLEST_CROPPED_CELL);
    if (this.isPhone && mayCrop && camera.size < FINGER_CELL) camera.fill(bounds ?? whole);
  }

  /** After a fresh start, the zoom that suited the old cells may show nothing of the new. @param {string} kind */
  showRestart(kind) {
    const [{ camera }, bounds] = [this, this.status?.bounds];
    if (this.following.person || this.match) return;
    if (kind === "load" || isEndless(camera.board) || camera.size < SMALLEST_CLEAR_CELL) this.goHome();
    if (bounds && camera.size < SMALLEST_CLEAR_CELL) camera.fit(bounds, FINGER_CELL);
    if (bounds) camera.reveal(bounds);
  }

  /** @param {Carried} carried */
  carry(carried) {
    [this.carried, this.selection, this.anchor] = [carried, carried.region, null];
  }

  deselect() {
    this.selection = this.anchor = null;
  }

  /** Moves the cursor, and with it the free corner of a selection. @param {Cell} cell */
  pointAt(cell) {
    this.cursor = cell;
    if (this.anchor) this.selection = between(this.anchor, cell);
  }

  /** The cursor, or else the middle of the view. In a match, it begins in one's territory. @returns {Cell} */
  focus() {
    const [middle, territory] = [middleOf(this.camera.region()), this.match && this.seat.territory];
    return this.cursor ?? (territory && !holds(territory, middle) ? middleOf(territory) : middle);
  }

  /** As the canvas shows it. @param {Cell} cell */
  stateOf(cell) {
    return this.strokes.findLast((each) => each.cells.has(String(cell)))?.state ?? this.#stateInFrame(cell);
  }

  /** @param {Cell} cell */
  #stateInFrame(cell) {
    const { frame } = this;
    if (frame?.scale !== 1) return 0;
    const [row, col] = [cell[0] - frame.top, cell[1] - frame.left];
    return frame.states ? stateIn(frame.states[row] ?? "", col) : Number(frame.grid[row]?.[col] === "X");
  }

  /** Those of some new cells that the move can take. @param {Cell[]} cells @param {wire.MatchStatus} match */
  sift(cells, match) {
    return this.seat.sift(cells, match, (cell) => this.#stateInFrame(cell) > 0);
  }

  /** Where they would land. @param {Piece} piece @returns {Cell[]} */
  cellsOf(piece) {
    const [top, left] = this.placeOf(piece);
    return piece.shape.cells.map((cell) => piece.moved(cell)).map(([row, col]) => [top + row, left + col]);
  }

  /** Its top left: around the cursor, but on the board, or in a match in one's territory. @param {Piece} piece @returns {Cell} */
  placeOf(piece) {
    if (piece.pinnedAt) return piece.pinnedAt;
    const [row, col] = this.focus();
    const { top, left, rows, cols } = (this.match && this.seat.territory) || this.camera.board;
    return [
      clamp(row - Math.floor(piece.rows / 2), top, top + rows - piece.rows),
      clamp(col - Math.floor(piece.cols / 2), left, left + cols - piece.cols),
    ];
  }
}
