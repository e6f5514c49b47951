// Which entry this person means by Undo or Redo.
// The terminal has the same logic, and tests/cases/undo.json holds both to one table of cases.

/** @typedef {{undo?: number | null, redo?: number | null}} Targets */

const REACTION_SECONDS = 3; // a key pressed this soon after someone else's undo meant the same edit

/** The entries that are next to undo and redo, and those that were a moment ago. */
export class UndoTargets {
  /** Of this person's own, which are not yet answered. */
  changesUnderWay = 0;
  /** @type {Targets} */ #next = {};
  /** @type {Targets} */ #earlier = {};
  #earlierUntil = 0;

  /** Takes in an edit, this person's own undo or redo, or the game as it is on joining. @param {Targets} targets */
  learn({ undo, redo }) {
    this.#next = { undo, redo };
    this.catchUp();
  }

  /** Takes in someone else's undo or redo. @param {Targets} targets @param {number} now In seconds. */
  learnOvertaken({ undo, redo }, now) {
    if (now >= this.#earlierUntil) [this.#earlier, this.#earlierUntil] = [this.#next, now + REACTION_SECONDS];
    this.#next = { undo, redo };
  }

  /** The entry that `undo` would take back now. */
  get nextToUndo() {
    return this.#next.undo ?? null;
  }

  /** This person now knows how things stand. */
  catchUp() {
    this.#earlierUntil = 0;
  }

  /** Null for whatever is next: an edit that is still on its way has no number yet. @param {"undo" | "redo"} verb @param {number} now */
  meant(verb, now) {
    if (this.changesUnderWay) return null;
    const earlier = now < this.#earlierUntil ? this.#earlier[verb] : null;
    return earlier ?? this.#next[verb] ?? null;
  }
}
