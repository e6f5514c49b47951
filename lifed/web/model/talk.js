// What people have said, and what of that and of their doings is shown over the board.

/** @import {GameEvent} from "../types.js" */
/** @typedef {{who: string, text: string, isSaid: boolean, isFromHost: boolean}} Line */

export const PASSING_SECONDS = 7;
const KEPT_LINES = 100;
const MOST_PASSING = 3;

export class Talk {
  /** The earliest first. @type {Line[]} */
  lines = [];
  /** A host's last line, which stays over the board until it is put away. @type {Line | null} */
  pinned = null;
  /** @type {{line: Line, until: number}[]} */
  #passing = [];

  /** @param {GameEvent} event @param {boolean} isOwn @param {number} now In seconds. */
  learn({ kind, who, summary, daemon_host }, isOwn, now) {
    const line = { who, text: summary, isSaid: kind === "say", isFromHost: Boolean(daemon_host) };
    if (line.isSaid) this.lines = [...this.lines.slice(1 - KEPT_LINES), line];
    if (isOwn) return;
    if (line.isSaid && line.isFromHost) this.pinned = line;
    else this.#passing = [...this.#passing.slice(1 - MOST_PASSING), { line, until: now + PASSING_SECONDS }];
  }

  /** @param {number} now */
  passing(now) {
    return this.#passing.filter(({ until }) => until > now).map(({ line }) => line);
  }
}
