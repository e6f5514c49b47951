// Which token to join with. One is kept only once it has worked, so a wrong one displaces nothing.

import { Remembered } from "./remembered.js";

export class Tokens {
  #ofTab = new Remembered("sessionStorage", "token");
  #ofBrowser = new Remembered("localStorage", "token");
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

  accept() {
    this.#ofTab.value = this.#ofBrowser.value = this.current;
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
