// Whether Undo takes back only this person's own edit, and what Redo then puts back.

/** @typedef {{entry: number, kind: string, isOwn: boolean}} Edit */

const KEPT_EDITS = 1000;
const TAKING_BACK = ["revert", "undo", "redo"];

export class Reverts {
  /** The earliest first. @type {Edit[]} */
  #edits = [];
  /** This person's reverts that Redo can take back, the latest last. Null is one that fell back on `undo`. @type {(number | null)[]} */
  redoable = [];

  /** Takes in the history, after events may have been missed. @param {Edit[]} edits */
  learnHistory(edits) {
    const latest = edits.at(-1)?.entry ?? 0;
    this.#edits = [...edits, ...this.#edits.filter(({ entry }) => entry > latest)];
  }

  /** @param {Edit} edit */
  learn(edit) {
    this.#edits = [...this.#edits.slice(1 - KEPT_EDITS), edit];
    if (edit.isOwn && !TAKING_BACK.includes(edit.kind)) this.redoable = [];
  }

  /** Whether going back would lose what someone else did after this person. @param {number | null} nextToUndo */
  isOvertaken(nextToUndo) {
    const firstOwn = this.#edits.find(({ isOwn }) => isOwn);
    if (!firstOwn) return false;
    const atStake = this.#edits.filter(({ entry }) => entry === nextToUndo || entry === this.#edits.at(-1)?.entry);
    return atStake.some(({ entry, isOwn }) => !isOwn && entry > firstOwn.entry);
  }

  /** After a revert, `undo` would only put the reverted edit back. @param {number | null} nextToUndo */
  isOwnRevert(nextToUndo) {
    return this.#edits.some(({ entry, kind, isOwn }) => entry === nextToUndo && kind === "revert" && isOwn);
  }

  /** Whether nobody has done anything since this person's own last entry. */
  get isLastOwn() {
    return this.#edits.at(-1)?.isOwn ?? false;
  }
}
