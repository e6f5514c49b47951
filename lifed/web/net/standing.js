// What keeps this browser, in all its tabs, out of a game.

import { outranks } from "../model/roles.js";
import { Remembered } from "./remembered.js";

const REMOVAL_MILLISECONDS = 12 * 60 * 60 * 1000; // a classroom's computer has another pupil tomorrow

/** @param {string} game */
export const pathOf = (game) => (game === "main" ? "/" : `/games/${game}`);

/** Whether one game is known to have existed, and whether someone at this browser was removed from it. */
export class Standing {
  #existed;
  #removal;

  /** @param {string} game */
  constructor(game) {
    this.game = game;
    this.#existed = new Remembered("localStorage", `existed ${game}`);
    this.#removal = new Remembered("localStorage", `removed from ${game}`);
  }

  /** If so and it is missing, it was deleted. The main game never is. */
  get hasExisted() {
    return this.game !== "main" && Boolean(this.#existed.value);
  }

  noteExists() {
    this.#existed.value = "yes";
  }

  forgetExistence() {
    this.#existed.value = "";
  }

  /** @param {string} role */
  noteRemoved(role) {
    this.#removal.value = `${role} ${Date.now() + REMOVAL_MILLISECONDS}`;
  }

  /** A higher role is let in: a host may have removed a player's tab in their own browser. @param {string} role */
  keepsOut(role) {
    const [removedRole, until] = this.#removal.value.split(" ");
    return Date.now() < Number(until) && !outranks(role, removedRole);
  }

  forgetRemoval() {
    this.#removal.value = "";
  }

  /** For a new game of this name. */
  forget() {
    this.#existed.value = this.#removal.value = "";
  }
}

/** Goes to a game that the daemon has just named. It may be one that is made only on a first visit. @param {string} game */
export function visit(game) {
  new Standing(game).forgetExistence();
  location.assign(pathOf(game));
}
