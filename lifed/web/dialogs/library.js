// The pattern library: browsing its folders, searching it, and naming a soup.

import { raiseGhost } from "../board/editing.js";
import { canvas } from "../board/painting.js";
import { showCredits } from "../building/about.js";
import { exactly } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { find, make, makeButton, write } from "../ui/dom.js";
import { ask } from "./asking.js";
import { Previews } from "./previews.js";

/** @import {Session} from "../net/session.js" */
/** @import {Listing} from "../types.js" */

const PAGE = 200; // patterns
const MENU_FILE = /^pattern[123]$/; // each has a button of its own
const dialog = find("#library", HTMLDialogElement);
const search = find("#search", HTMLInputElement);
const list = find("#patterns", HTMLElement);
const more = find("#more-patterns", HTMLElement);

/** @param {Listing} listing */
const factsOf = ({ rule, kind, period, speed, discoverer, folder }) =>
  [rule, kind, period && period > 1 && `period ${period}`, speed, discoverer, folder && `in ${folder}`].filter(Boolean).join(", ");

/** @param {string} key @returns {Listing} */
const soupListing = (key) => ({ key, name: key, kind: "the soup of this name", period: null, speed: null, discoverer: null });

/** Much of a large collection fits no small board, so a host is offered the plane. @param {Session} session @param {string} pattern */
async function pickUp(session, pattern) {
  try {
    await raiseGhost(session, { pattern });
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "out_of_bounds" || session.model.role !== "host") throw error;
    if (!(await ask(`${error.message}. Move this game's cells to the unbounded plane, at generation 0?`, "Use the plane"))) throw error;
    await session.change("new", { edge: "unbounded", rule: session.model.status?.rule, keep: true });
    await session.refreshStatus();
    await raiseGhost(session, { pattern });
    const { ghost, camera } = session.model;
    if (ghost) camera.fit({ top: 0, left: 0, rows: ghost.rows, cols: ghost.cols });
  }
}

/** Where this person is in the library. There is one for a session, so the dialog opens where it was left. */
class Browser {
  #folder = "";
  /** How many of the daemon's matches are on the list. */
  #fetched = 0;
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  #searching = Promise.resolve();

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.previews = new Previews(session);
    search.oninput = () => this.#showSoon();
    search.addEventListener("keydown", (event) => event.key === "Enter" && this.#pickFirst(event));
    more.onclick = () => this.#showSoon(true);
  }

  open() {
    this.#cards.clear(); // files and the theme may have changed
    dialog.showModal();
    if (this.session.model.isPhone) search.blur(); // a keyboard would cover the list
    else search.select();
    this.#showSoon();
  }

  /** @param {KeyboardEvent} event */
  async #pickFirst(event) {
    event.preventDefault();
    event.stopPropagation(); // the dialog may have closed by the time that the board hears of it
    await this.#searching;
    /** @type {HTMLElement | null} */ (list.querySelector(".pick"))?.click();
  }

  /** @param {Listing} listing */
  #cardFor(listing) {
    const { session } = this;
    const { key, name } = listing;
    const known = this.#cards.get(key);
    if (known) return known;
    const pick = make("button", this.previews.of(key), make("span", name, make("small", factsOf(listing) || key)));
    pick.className = "pick";
    pick.onclick = () => {
      dialog.close();
      canvas.focus();
      session.attempt(() => pickUp(session, key));
    };
    const about = makeButton("i", () => session.attempt(async () => {
      const found = await session.request("inspect", { pattern: key });
      showCredits({ ...found, name: found.name ?? name });
    }));
    const card = make("li", pick, Object.assign(about, { className: "quiet about", ariaLabel: `About ${name}` }));
    this.#cards.set(key, card);
    return card;
  }

  /** @param {string} folder @param {string} label */
  #buttonTo(folder, label) {
    return makeButton(label, () => {
      this.#folder = folder;
      this.#showSoon();
    });
  }

  /** The way down to this folder, each part of which leads back. */
  #showPath() {
    const parts = this.#folder.split("/").filter(Boolean);
    const steps = parts.map((part, at) => this.#buttonTo(parts.slice(0, at + 1).join("/"), `${part}/`));
    find("#path", HTMLElement).replaceChildren(...(parts.length ? [this.#buttonTo("", "Library"), ...steps] : []));
  }

  /** The daemon ranks. @param {string} query @param {number} skip */
  async #fetch(query, skip) {
    if (query.startsWith("soup:")) return { patterns: [soupListing(query)] };
    return this.session.request("patterns", { query, folder: this.#folder, limit: PAGE, skip });
  }

  /** @param {string} query @param {number} skip */
  async #show(query, skip) {
    this.#showPath();
    /** @type {import("../types.js").Listed} */
    const { patterns, folders = [], total } = await this.#fetch(query, skip);
    const cards = patterns.filter(({ key }) => query || !MENU_FILE.test(key)).map((listing) => this.#cardFor(listing));
    if (!skip) {
      const subfolders = folders.map((folder) => make("li", this.#buttonTo(folder, `${folder.split("/").at(-1)}/`)));
      list.replaceChildren(...subfolders);
      list.scrollTop = 0;
    }
    list.append(...cards);
    this.#fetched = skip + patterns.length;
    more.hidden = !total || this.#fetched >= total;
    if (!list.childElementCount) write("#found", `Nothing matches “${query}”${this.#folder && ` in ${this.#folder}`}.`);
    else write("#found", more.hidden ? "" : `The first ${exactly(this.#fetched)} of ${exactly(total ?? 0)}.`);
  }

  /** Keys that are typed during one search share the next. */
  #showSoon(isMore = false) {
    const typed = search.value;
    const show = () => typed === search.value && this.#show(typed.trim(), isMore ? this.#fetched : 0);
    this.#searching = this.#searching.then(() => this.session.attempt(show));
  }
}

/** @type {WeakMap<Session, Browser>} */
const browsers = new WeakMap();

/** @param {Session} session */
export function openLibrary(session) {
  session.model.checkMayEdit();
  const browser = browsers.get(session) ?? new Browser(session);
  browsers.set(session, browser);
  browser.open();
}
