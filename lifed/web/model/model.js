// Everything that the page knows. No DOM and no network.

import { Seat, isLive } from "../match/seat.js";
import { MUTED } from "./banner.js";
import { Camera, FINGER_CELL, LARGEST_CELL } from "./camera.js";
import { Following } from "./following.js";
import { between, clamp, extentOf, finitePartOf, holds, isEndless, middleOf, overlap } from "./geometry.js";
import { Refusal, withPageAdvice } from "./refusal.js";
import { Reverts } from "./reverts.js";
import { Scrubber } from "./scrubber.js";
import { stateIn } from "./states.js";
import { Talk } from "./talk.js";
import { UndoTargets } from "./undo.js";

/** @import {Cell, CensusLine, Frame, GameEvent, Happening, Hello, HistoryEntry, Inspected, LinkState, Person, Puzzle, Region, Replayed, Seated, Status} from "../types.js" */
/** @typedef {{state: number, cells: Map<string, Cell>, isConfirmed: boolean}} Stroke */
/** @typedef {Inspected & {source: object, rotate: number, flip: boolean, advance: number}} Ghost Its rows and columns are those from before it advanced. */
/** @typedef {{kind: "preview" | "replay", generation: number, isPlaying: boolean, board: Replayed | null}} Showing */
/** @typedef {{text: string, isError: boolean, isCurrent?: () => boolean}} Message */

const KEPT_POPULATIONS = 200;
const KEPT_EVENTS = 30;
const RECALLED_EVENTS = 10; // of those from before this connection
const DOINGS = ["play", "stop", "speed", "lock", "remove", "mute", "dismiss", "check", "spotlight"]; // told, and not in history
const SMALLEST_CLEAR_CELL = 4; // pixels; below this, a small pattern is a speck
const SMALLEST_CROPPED_CELL = 2; // pixels; of a board that fits only below this, a phone would show a mere corner
/** @type {Region} */
const NEAR_THE_ORIGIN = { top: 0, left: 0, rows: 40, cols: 80 };

export class Model {
  camera = new Camera();
  following = new Following();
  scrubber = new Scrubber();
  undoTargets = new UndoTargets();
  reverts = new Reverts();
  talk = new Talk();
  seat = new Seat();
  /** Whether cells should start large enough for a finger, even if the board then does not fit. */
  isPhone = false;

  /** @type {LinkState} */ link = "connecting";
  linkReason = "";
  /** @type {Hello | null} */ hello = null;
  /** @type {Status | null} */ status = null;
  /** @type {Frame | null} */ frame = null;
  /** The generation before, if it was seen. @type {Frame | null} */ earlier = null;
  /** Hosts first. @type {Person[]} */ others = [];
  /** The latest first. @type {Happening[]} */ events = [];
  /** @type {bigint[]} */ populations = [];
  /** Null until they are needed. @type {Puzzle[] | null} */ puzzles = null;

  /** @type {Cell | null} */ cursor = null;
  /** Never 0, and always one that the rule has. */
  drawingState = 1;
  /** Drawn over the board until a frame can show them. @type {Stroke[]} */ strokes = [];
  /** @type {Ghost | null} */ ghost = null;
  /** @type {Region | null} */ selection = null;
  /** The selection's fixed corner, while the other is being moved. @type {Cell | null} */ anchor = null;
  /** RLE. @type {string | null} */ clipboard = null;
  /** @type {"or" | "xor" | "copy"} */ pasteMode = "or";
  /** The kind of object from a census whose places are marked. @type {{line: CensusLine, since: bigint, visited: number} | null} */ located = null;

  /** When the status came, in milliseconds. A match's seconds are counted from then. */
  statusTime = 0;
  /** A board that only this person sees, in place of the frame. @type {Showing | null} */ showing = null;
  /** Who called the rematch that is waiting for players. @type {string | null} */ rematchCaller = null;
  #isResultClosed = false;
  /** What the camera was last fitted to for a match. */
  #matchView = "";

  /** How the last attempt went. It lasts until the next, or until it is no longer current. @type {Message | null} */
  message = null;
  /** @type {{label: string, percent: number | null, isSlow: boolean, blocksEdits: boolean, isCancelled?: boolean} | null} */ progress = null;
  slowRequests = 0;

  constructor() {
    this.camera.onMove = () => this.following.stop();
  }

  get role() {
    return this.hello?.role ?? "viewer";
  }

  /** The match on this board, unless this person has put its result away. */
  get match() {
    return this.#isResultClosed ? null : (this.status?.match ?? null);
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

  get selectsOneCell() {
    return this.selection?.rows === 1 && this.selection.cols === 1;
  }

  get isDaemonHost() {
    return this.hello?.daemon_host ?? false;
  }

  get isOnOwnBoard() {
    return Boolean(this.hello && this.hello.own_game === this.hello.game);
  }

  /** The others, without this person's own other tabs. */
  get company() {
    return this.others.filter(({ name, identity }) => !this.isOwn({ who: name, identity }));
  }

  /** Whether Undo reverts this person's own edit, since going back could lose someone else's. */
  get undoesOnlyOwn() {
    const { nextToUndo } = this.undoTargets;
    return this.company.length > 0 || this.reverts.isOvertaken(nextToUndo) || this.reverts.isOwnRevert(nextToUndo);
  }

  /** @param {{who: string, identity?: string | null}} deed */
  isOwn({ who, identity }) {
    return this.hello?.identity ? identity === this.hello.identity : !identity && who === this.hello?.name;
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
    this.say(withPageAdvice(error.message), error.code !== "cancelled", error.isCurrent);
  }

  /** Why this person cannot change the game now; null if they can. */
  obstacle(isStop = false) {
    if (this.link !== "connected") return "Not sent: you are not connected to the game.";
    if (this.hello?.muted) return MUTED;
    if (this.role === "viewer") return "You can watch this game, but not change it.";
    if (this.role !== "host" && this.status?.locked) {
      const { owner } = this.status;
      return owner ? `This is ${owner}'s game, and while it is locked you can only watch.` : "A host has locked this game, so you can only watch.";
    }
    if (this.progress?.blocksEdits && !isStop) return `${this.progress.label} is under way: cancel it first.`;
    return null;
  }

  checkMayEdit(isStop = false) {
    const obstacle = this.obstacle(isStop);
    if (obstacle) throw new Refusal("forbidden", obstacle, () => this.obstacle(isStop) === obstacle);
  }

  checkConnected() {
    if (this.link !== "connected") this.checkMayEdit();
  }

  /** @param {LinkState} state */
  learnLink(state, reason = "") {
    [this.link, this.linkReason] = [state, reason];
    if (state === "connected" || state === "silent") return;
    [this.others, this.strokes] = [[], []];
    const lost = this.following.disconnect();
    if (lost && state === "reconnecting") this.say(`You are no longer following ${lost.name}, as the connection was lost.`);
  }

  /** @param {Status} status */
  learnStatus(status) {
    const old = this.status;
    this.status = status;
    this.statusTime = performance.now();
    this.#learnStage(old);
    if (this.drawingState >= this.palette.length) this.drawingState = 1;
    if (old && old.rows === status.rows && old.cols === status.cols) return;
    this.camera.board = extentOf(status);
    this.cursor = this.selection = this.anchor = null;
    this.goHome();
  }

  /** Puts down whatever belonged to a match's last phase. @param {Status | null} old */
  #learnStage(old) {
    const [before, now] = [old?.match, this.status?.match];
    if (now && isLive(now)) this.#isResultClosed = false;
    if (before?.phase === now?.phase && before?.round === now?.round) return;
    this.showing = this.ghost = this.selection = this.anchor = null;
    if (before?.phase === "waiting" || now?.phase !== "waiting") this.rematchCaller = null;
    if (now?.phase !== "placing") this.seat.forgetMove();
  }

  /** @param {Seated} seated */
  learnSeat(seated) {
    this.seat.learn(seated, this.match?.kind === "arena");
    if (seated.team && this.match) this.drawingState = seated.team;
  }

  /** Brings back the ordinary controls, after a match. */
  closeResult() {
    this.#isResultClosed = true;
    this.showing = null;
  }

  /** On a phone, the territory while this person is placing cells in it; otherwise null, for the whole board. */
  #closeUp() {
    const { match, seat } = this;
    const isPlacing = match && !seat.obstacle(match) && !this.showing;
    return this.isPhone && isPlacing ? (seat.known?.territory ?? null) : null;
  }

  /** @param {Region | null} closeUp */
  #fitMatch(closeUp) {
    this.camera.fit(closeUp ?? this.camera.board, undefined, closeUp ? FINGER_CELL : 0);
  }

  /** Moves the camera when a match calls for another view, and otherwise leaves it where this person put it. */
  followMatch() {
    const view = this.match ? JSON.stringify([this.camera.board, this.#closeUp()]) : "";
    if (view && view !== this.#matchView) this.#fitMatch(this.#closeUp());
    this.#matchView = view;
  }

  toggleMatchView() {
    const isWhole = this.camera.fitted?.region === this.camera.board && !this.camera.fitted.smallest;
    this.#fitMatch(isWhole ? (this.seat.known?.territory ?? this.camera.board) : null);
  }

  /** @param {Frame} frame */
  learnFrame(frame) {
    const last = this.frame;
    this.frame = frame;
    this.strokes = this.strokes.filter((stroke) => !stroke.isConfirmed);
    if (last?.generation === frame.generation && last.population === frame.population) return;
    this.earlier = last && last.generation + 1n === frame.generation ? last : null;
    if (last && frame.generation < last.generation) this.populations = [];
    this.populations = [...this.populations.slice(1 - KEPT_POPULATIONS), frame.population];
  }

  /** @param {GameEvent} event */
  learnEvent(event) {
    const { kind, entry } = event;
    const isOwn = this.isOwn(event);
    const isDoing = entry === undefined && DOINGS.includes(kind);
    if (kind === "rematch" && !isOwn) this.rematchCaller = event.who;
    if (kind === "spotlight" && this.hello) this.hello.spotlight = event.game ?? null;
    if (kind === "say" || isDoing) this.talk.learn(event, isOwn, performance.now() / 1000);
    if (kind === "say" || (isDoing && isOwn)) return;
    this.events = [event, ...this.events.slice(0, KEPT_EVENTS - 1)];
    if (event.kind === "halted") this.say(`The game ${event.summary}`, true, () => !this.frame?.running || this.frame.generation <= event.generation);
    if (entry === undefined) return;
    this.reverts.learn({ entry, kind, isOwn });
    const isOvertaken = ["undo", "redo"].includes(kind) && event.who !== this.hello?.name;
    if (isOvertaken) this.undoTargets.learnOvertaken(event, performance.now() / 1000);
    else this.undoTargets.learn(event);
  }

  /** @param {HistoryEntry[]} entries The earliest first. @param {Happening[]} known The events from before they were asked for. */
  learnHistory(entries, known) {
    const latest = entries.at(-1)?.entry ?? 0;
    const meanwhile = this.events.filter((event) => !known.includes(event) && (event.entry ?? Infinity) > latest);
    this.events = [...meanwhile, ...entries.slice(-RECALLED_EVENTS).reverse()];
    this.reverts.learnHistory(entries.map((each) => ({ entry: each.entry, kind: each.kind, isOwn: this.isOwn(each) })));
  }

  /** @param {Person[]} people */
  learnPeople(people) {
    const others = people.filter((person) => person.id !== this.hello?.person);
    this.others = [...others.filter(({ role }) => role === "host"), ...others.filter(({ role }) => role !== "host")];
    this.#takeLeadersView();
  }

  /** @param {Person | null} person */
  follow(person) {
    this.following.start(person);
    this.#takeLeadersView();
  }

  #takeLeadersView() {
    const leader = this.following.leaderAmong(this.others);
    if (leader?.view) this.camera.fit(overlap(leader.view, this.camera.board), LARGEST_CELL);
    else if (leader) this.goHome();
  }

  /** Shows the board, or along an endless side its live cells. */
  goHome() {
    if (this.match) {
      this.#fitMatch(this.#closeUp());
      return;
    }
    const { camera } = this;
    const bounds = this.status?.bounds;
    const whole = finitePartOf(camera.board, bounds ?? NEAR_THE_ORIGIN);
    camera.fit(whole);
    const mayCrop = !bounds || (!isEndless(camera.board) && camera.size >= SMALLEST_CROPPED_CELL);
    if (this.isPhone && mayCrop && camera.size < FINGER_CELL) camera.fill(bounds ?? whole);
  }

  /** After a fresh start, the zoom that suited the old cells may show nothing of the new. @param {string} kind */
  showRestart(kind) {
    const { camera } = this;
    const bounds = this.status?.bounds;
    if (this.following.person || this.match) return;
    if (kind === "load" || isEndless(camera.board) || camera.size < SMALLEST_CLEAR_CELL) this.goHome();
    if (bounds && camera.size < SMALLEST_CLEAR_CELL) camera.fit(bounds, FINGER_CELL);
    if (bounds) camera.reveal(bounds);
  }

  /** Moves the cursor, and with it the free corner of a selection. @param {Cell} cell */
  pointAt(cell) {
    this.cursor = cell;
    if (this.anchor) this.selection = between(this.anchor, cell);
  }

  /** The cursor, or else the middle of the view. In a match, it begins in one's territory. @returns {Cell} */
  focus() {
    if (this.cursor) return this.cursor;
    const middle = middleOf(this.camera.region());
    const territory = this.match && this.seat.known?.territory;
    return territory && !holds(territory, middle) ? middleOf(territory) : middle;
  }

  /** As the canvas shows it. @param {Cell} cell */
  stateOf(cell) {
    const { frame } = this;
    const stroke = this.strokes.findLast((each) => each.cells.has(String(cell)));
    if (stroke) return stroke.state;
    if (frame?.scale !== 1) return 0;
    const [row, col] = [cell[0] - frame.top, cell[1] - frame.left];
    return frame.states ? stateIn(frame.states[row] ?? "", col) : Number(frame.grid[row]?.[col] === "X");
  }

  /** Its top left: around the cursor, but on the board, or in a match in one's territory. @param {Ghost} ghost @returns {Cell} */
  placeOf(ghost) {
    const [row, col] = this.focus();
    const { top, left, rows, cols } = (this.match && this.seat.known?.territory) || this.camera.board;
    return [
      clamp(row - Math.floor(ghost.rows / 2), top, top + rows - ghost.rows),
      clamp(col - Math.floor(ghost.cols / 2), left, left + cols - ghost.cols),
    ];
  }
}
