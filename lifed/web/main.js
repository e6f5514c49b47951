// The page: it shows the game or the place that the address names. Each game gets a new session, so nothing
// of the last one remains, but for what the `Visitor` carries. A place borrows the session of a game.

import { openDropped } from "./dialogs/files.js";
import { openLinked } from "./dialogs/linked.js";
import { followSpotlight } from "./lesson/strip.js";
import { keepPuzzles } from "./lesson/task.js";
import { keepForecast } from "./match/forecast.js";
import { keepSeat } from "./match/placing.js";
import { keepDaily } from "./match/outlook.js";
import { Seek } from "./net/seek.js";
import { Session } from "./net/session.js";
import { Visitor, isTransient } from "./net/visitor.js";
import { Herald } from "./places/notices.js";
import { PLACES } from "./places/places.js";
import { offerIdentity } from "./places/profile.js";
import { keepOutcome } from "./questions/outcomes.js";
import { patch } from "./ui/markup.js";
import { refocusBoard, takeKey, takesText } from "./views/keys.js";
import { layout } from "./views/layout.js";
import { keepRemovals } from "./views/people.js";
import { nameMenu } from "./views/sidebar.js";

/** @import {Arrival} from "./net/session.js" */

const LISTENERS = [followSpotlight, keepSeat, keepRemovals, keepPuzzles, keepDaily, nameMenu];
const UPRIGHT = matchMedia("(max-width: 46rem) and (orientation: portrait)");
const LOW = matchMedia("(max-height: 30rem) and (orientation: landscape)");
const TOUCHED = matchMedia("(pointer: coarse), (max-width: 30rem)");
const DARK = matchMedia("(prefers-color-scheme: dark)");

export class Page extends HTMLElement {
  visitor = new Visitor();
  seek = new Seek(this);
  session = new Session(this, "", []);
  #herald = new Herald();
  #isDrawing = false;
  #isScheduled = false;

  connectedCallback() {
    for (const query of [UPRIGHT, LOW, TOUCHED, DARK]) query.onchange = () => this.draw();
    addEventListener("popstate", () => this.#route());
    addEventListener("click", () => (this.session.model.place || this.session.model.match) && this.#herald.wake());
    addEventListener("keydown", (event) => takeKey(this.session, event));
    addEventListener("click", (event) => refocusBoard(this.session, event), { capture: true });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#take(event, event.dataTransfer));
    addEventListener("paste", (event) => takesText(event.target) || this.#take(event, event.clipboardData));
    document.addEventListener("visibilitychange", () => this.session.noteVisibility());
    this.#route();
  }

  /** Goes to an address, from which Back returns. @param {string} path @param {Arrival} arrival */
  go(path, arrival) {
    const replaces = arrival.replaces || path === location.pathname;
    history[replaces ? "replaceState" : "pushState"](null, "", path);
    this.#route(arrival);
  }

  /** Keeps the address, and what is remembered of it, in step with the daemon. @param {wire.Unasked} notice */
  note(notice) {
    const { session, visitor } = this;
    const { game, model: { place, status, facesPerson, match } } = session;
    if (facesPerson && match?.phase !== "waiting") this.seek.stop();
    if (!place && isTransient(game) && status?.match && location.pathname !== `/matches/${status.match.id}`) {
      history.replaceState({ game }, "", `/matches/${status.match.id}`);
    }
    if (notice.type !== "hello") return;
    if (!place && !isTransient(game)) visitor.lastBoard.value = game;
    if (place && !isTransient(game) && game !== visitor.home) return this.#route(); // they turn out to have a board
    if (place) session.inBackground(place.refresh);
    session.inBackground(() => offerIdentity(session));
    session.inBackground(() => openLinked(session));
  }

  /** Removing a field that has the focus fires its events in the middle of a drawing, so those wait. */
  draw() {
    if (this.#isDrawing) return this.drawSoon();
    this.#isDrawing = true;
    const { model } = this.session;
    model.layout = UPRIGHT.matches ? "upright" : LOW.matches ? "low" : "desk";
    model.isPhone = TOUCHED.matches;
    model.settle();
    keepForecast(this.session);
    keepOutcome(this.session);
    try {
      patch(this, layout, this.session);
    } finally {
      this.#isDrawing = false;
    }
  }

  /** A hidden tab draws nothing, but its title still changes. */
  drawSoon() {
    this.#herald.announce(this.session);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => {
      this.#isScheduled = false;
      this.draw();
    });
  }

  /**
   * A match's address means its game if this tab was there, and otherwise the archive. To look at a place
   * is not to walk out on an opponent.
   * @param {Arrival} [arrival]
   */
  #route(arrival = {}) {
    const { visitor, session: before } = this;
    visitor.takeFragment();
    const [, kind, id = ""] = location.pathname.split("/");
    const open = history.state?.game ? undefined : PLACES[kind];
    const stays = !arrival.isFresh && (before.model.facesPerson || before.model.match?.id === id);
    const game = open ? (stays ? before.game : visitor.home) : (history.state?.game ?? (id || "main"));
    const isKept = game === before.game && (open || before.model.place) && !arrival.isFresh && !arrival.isAsked;
    if (!isKept) {
      before.close();
      visitor.talk.leaveGame();
      this.session = new Session(this, game, LISTENERS, arrival);
    }
    const { session } = this;
    session.show(open?.(session, id) ?? null);
    if (!isKept) return session.link.open();
    const { hello, link } = session.model;
    if (hello && link === "connected") this.note(hello);
    if (arrival.onJoin) session.attempt(arrival.onJoin);
  }

  /** @param {Event} event @param {DataTransfer | null} content */
  #take(event, content) {
    event.preventDefault();
    this.session.attempt((session) => openDropped(session, content));
  }
}

customElements.define("life-page", Page);
