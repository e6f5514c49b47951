// Everything that the page knows.

import { Camera, PLANE, clamp, overlap } from "./camera.js";
import { UndoTargets } from "./undo.js";

/** @import {Cell, Happening, Frame, GameEvent, Hello, Inspected, Person, Status} from "../types.js" */
/** @typedef {{alive: boolean, cells: Map<string, Cell>, hasLanded: boolean}} Stroke */
/** @typedef {Inspected & {source: object, rotate: number, flip: boolean}} Ghost */

const KEPT_POPULATIONS = 200;
const KEPT_EVENTS = 30;

export class Model {
  camera = new Camera();
  /** @type {Hello | null} */ hello = null;
  /** @type {Status | null} */ status = null;
  /** @type {Frame | null} */ frame = null;
  /** The generation before, if it was seen. @type {Frame | null} */ earlier = null;
  /** @type {"connecting" | "connected" | "reconnecting" | "left"} */ link = "connecting";
  /** @type {Person[]} */ others = [];
  /** The latest first. @type {Happening[]} */ events = [];
  /** @type {bigint[]} */ populations = [];
  /** The furthest generation seen since the last edit. */ furthest = 0n;
  /** @type {Cell | null} */ cursor = null;
  /** Drawn over the board until a frame can show them. @type {Stroke[]} */ strokes = [];
  /** @type {Ghost | null} */ ghost = null;
  undoTargets = new UndoTargets();

  get mayEdit() {
    const role = this.hello?.role;
    return this.link === "connected" && (role === "host" || (role === "player" && !this.status?.locked));
  }

  /** @param {Status} status */
  learnStatus(status) {
    const old = this.status;
    this.status = status;
    if (old && old.rows === status.rows && old.cols === status.cols) return;
    this.camera.board = status.rows && status.cols ? { top: 0, left: 0, rows: status.rows, cols: status.cols } : PLANE;
    this.cursor = null;
    this.goHome();
  }

  goHome() {
    const { board } = this.camera;
    this.camera.fit(board === PLANE ? (this.status?.bounds ?? { top: 0, left: 0, rows: 40, cols: 80 }) : board);
  }

  /** @param {Frame} frame */
  see(frame) {
    const last = this.frame;
    this.frame = frame;
    this.strokes = this.strokes.filter((stroke) => !stroke.hasLanded);
    if (frame.generation > this.furthest) this.furthest = frame.generation;
    if (last?.generation === frame.generation && last.population === frame.population) return;
    this.earlier = last && last.generation + 1n === frame.generation ? last : null;
    if (last && frame.generation < last.generation) this.populations = [];
    this.populations = [...this.populations.slice(1 - KEPT_POPULATIONS), frame.population];
  }

  /** @param {GameEvent} event */
  hear(event) {
    this.events = [event, ...this.events.slice(0, KEPT_EVENTS - 1)];
    if (event.entry === undefined) return;
    if (event.kind !== "rewind") this.furthest = 0n;
    const isOvertaken = ["undo", "redo"].includes(event.kind) && event.who !== this.hello?.name;
    if (isOvertaken) this.undoTargets.learnOvertaken(event, performance.now() / 1000);
    else this.undoTargets.learn(event);
  }

  /** @param {Person[]} people */
  meet(people) {
    this.others = people.filter((person) => person.id !== this.hello?.person);
    this.follow(this.camera.following);
  }

  /** @param {number | null} id */
  follow(id) {
    const { camera } = this;
    const others = new Map(this.others.map((person) => [person.id, person]));
    let leader = others.get(id ?? NaN);
    camera.following = leader?.id ?? null;
    // Only a view that follows nobody is taken: a ring of followers would zoom out for ever.
    while (leader && leader.following !== null) {
      others.delete(leader.id);
      leader = others.get(leader.following);
    }
    if (leader?.view) camera.fit(overlap(leader.view, camera.board));
    else if (leader) this.goHome();
  }

  /** The cursor, or else the middle of the view. @returns {Cell} */
  focus() {
    const { top, left, rows, cols } = this.camera.region();
    return this.cursor ?? [top + Math.floor(rows / 2), left + Math.floor(cols / 2)];
  }

  /** As the canvas shows it. @param {Cell} cell */
  isAlive(cell) {
    const { frame } = this;
    const stroke = this.strokes.findLast((each) => each.cells.has(String(cell)));
    return stroke?.alive ?? (frame?.scale === 1 && frame.grid[cell[0] - frame.top]?.[cell[1] - frame.left] === "X");
  }

  /** Its top left: around the cursor, but on the board. @param {Ghost} ghost @returns {Cell} */
  placeOf(ghost) {
    const [row, col] = this.focus();
    const { top, left, rows, cols } = this.camera.board;
    return [
      clamp(row - Math.floor(ghost.rows / 2), top, top + rows - ghost.rows),
      clamp(col - Math.floor(ghost.cols / 2), left, left + cols - ghost.cols),
    ];
  }
}
