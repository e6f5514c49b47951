// The secret by which the daemon knows this person again, after a reload or a restart.

import { Remembered } from "./remembered.js";

const KEY_BYTES = 16;

/** Unlike `randomUUID`, `getRandomValues` works on a page that came by plain HTTP. */
function makeKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Key {
  /** So that a Quit in another tab does not make this one a stranger when it reconnects. */
  #ofTab = new Remembered("sessionStorage", "key");
  #ofBrowser = new Remembered("localStorage", "key");
  /** After Quit: lets "Join again" work, and is gone with a reload. */
  #ofPage = "";

  /** The first use makes it. */
  get current() {
    return this.#ofPage || (this.#ofTab.value ||= this.#ofBrowser.value ||= makeKey());
  }

  /** So that the next person at this browser is not taken for this one. */
  forget() {
    this.#ofPage = this.current;
    this.#ofTab.value = this.#ofBrowser.value = "";
  }
}
