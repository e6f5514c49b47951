// Which token to join with. One is kept only once it has worked, so a wrong one displaces nothing.

import { outranks } from "../model/roles.js";
import { Remembered } from "./remembered.js";

export class Tokens {
  #ofTab = new Remembered("sessionStorage", "token");
  #ofBrowser = new Remembered("localStorage", "token");
  #roleOfBrowser = new Remembered("localStorage", "token's role");
  #ofLink = new Remembered("sessionStorage", "untried token");

  /** A token leaves the address bar at once. */
  constructor() {
    const address = new URL(location.href);
    this.#ofLink.value = address.searchParams.get("token") ?? this.#ofLink.value;
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  get current() {
    return this.#ofLink.value || this.#ofTab.value || this.#ofBrowser.value;
  }

  /** The current token has worked. It holds for this tab, and for new ones unless theirs has a higher role. @param {string} role */
  accept(role) {
    const token = this.current;
    const isOutranked = this.#ofBrowser.value && outranks(this.#roleOfBrowser.value, role);
    if (!isOutranked) [this.#ofBrowser.value, this.#roleOfBrowser.value] = [token, role];
    this.#ofTab.value = token;
    this.#ofLink.value = "";
  }

  /** Forgets the current token, and says whether there is another to try. */
  reject() {
    const wrong = this.current;
    for (const place of [this.#ofLink, this.#ofTab, this.#ofBrowser]) if (place.value === wrong) place.value = "";
    return Boolean(this.current);
  }

  /** So that the next person at this browser does not come in on it. */
  keepToThisTab() {
    this.#ofBrowser.value = "";
  }
}
