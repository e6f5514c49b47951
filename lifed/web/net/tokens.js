// Which token to join with. One is kept only once it has worked, so a wrong one displaces nothing.

import { outranks } from "../model/roles.js";
import { Remembered } from "./remembered.js";

export class Tokens {
  #ofTab = new Remembered("sessionStorage", "token");
  #roleOfTab = new Remembered("sessionStorage", "token's role");
  #ofBrowser = new Remembered("localStorage", "token");
  #roleOfBrowser = new Remembered("localStorage", "token's role");
  #ofLink = new Remembered("sessionStorage", "untried token");
  /** After Quit: lets "Join again" work, and is gone with a reload. */
  #ofPage = "";

  /** A token leaves the address bar at once. */
  constructor() {
    const address = new URL(location.href);
    this.#ofLink.value = address.searchParams.get("token") ?? this.#ofLink.value;
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  get current() {
    return this.#ofLink.value || this.#ofTab.value || this.#ofPage || this.#ofBrowser.value;
  }

  /** The role that the current token last had; empty if it has yet to be tried. */
  get role() {
    if (this.#ofLink.value || this.#ofPage) return "";
    return this.#ofBrowser.value && !this.#ofTab.value ? this.#roleOfBrowser.value : this.#roleOfTab.value;
  }

  /** The current token has worked. It holds for this tab, and for new ones unless theirs has a higher role. @param {string} role */
  accept(role) {
    const token = this.current;
    const isOutranked = this.#ofBrowser.value && outranks(this.#roleOfBrowser.value, role);
    // Only a link's token is ever stored: a tab's own copy would undo a Quit in another tab.
    if (this.#ofLink.value && !isOutranked) [this.#ofBrowser.value, this.#roleOfBrowser.value] = [token, role];
    [this.#ofTab.value, this.#roleOfTab.value] = [token, role];
    this.#ofLink.value = this.#ofPage = "";
  }

  /**
   * Moves on from a wrong token, and says whether there was another to try.
   * The last is kept, so that the daemon goes on calling it wrong and not missing.
   */
  reject() {
    const wrong = this.current;
    if (this.#ofBrowser.value === wrong) this.#roleOfBrowser.value = ""; // any that works may now replace it
    const known = [this.#ofLink.value, this.#ofTab.value, this.#ofPage, this.#ofBrowser.value];
    if (known.every((token) => !token || token === wrong)) return false;
    for (const place of [this.#ofLink, this.#ofTab, this.#ofBrowser]) if (place.value === wrong) place.value = "";
    if (this.#ofPage === wrong) this.#ofPage = "";
    return true;
  }

  /** So that the next person at this browser does not come in on it. */
  forget() {
    this.#ofPage = this.current;
    for (const place of [this.#ofLink, this.#ofTab, this.#ofBrowser, this.#roleOfBrowser]) place.value = "";
  }
}
