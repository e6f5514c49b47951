// One stay in one game. It keeps the model and the daemon in step.

import { Model } from "../model/model.js";
import { Refusal } from "../model/refusal.js";
import { Link } from "./link.js";
import { WINDOW, notSent } from "./socket.js";
import { pathOf } from "./visitor.js";

/** @import {Page} from "../main.js" */
/** @import {Job} from "../model/model.js" */
/** @typedef {(session: Session) => unknown} Action */
/** @typedef {(session: Session, notice: wire.Unasked) => void} Listener It is called once the model has the notice. */
/**
 * @typedef {object} Arrival
 * @property {boolean} [isAsked] Makes a game even if one of its name was deleted.
 * @property {boolean} [isFresh] Connects anew.
 * @property {boolean} [replaces] Back does not return to the address that is left.
 * @property {Action} [onJoin]
 */

const FRAMES_A_SECOND = 30;
const PAUSE_MILLISECONDS = 40; // between two requests on one topic
const RETRY_MILLISECONDS = 250; // after the daemon has said that it is asked too often
const SLOW_MILLISECONDS = 1000; // after this, the page says that it is waiting
const RECALLED_EVENTS = 10; // of those from before this connection
const STILL_REACHABLE = ["set", "erase", "random", "rule", "move"]; // edits that leave history's reach alone
/** How long a large answer may take on a slow link, if a person asked for it. @type {{[cmd in wire.Command]?: number}} */
const ANSWER_SECONDS = { export: Infinity, gif: Infinity, inspect: 60, patterns: 60, invite: 30, history: 15 };

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Session {
  model = new Model();
  #page;
  #listeners;
  #onJoin;
  #isClosed = false;
  /** @type {Promise<unknown>} */
  #lastInTurn = Promise.resolve();
  /** For each topic, the request that was last sent. @type {Map<string, string>} */
  #sent = new Map();
  /** @type {Set<string>} */
  #busy = new Set();

  /** @param {Page} page @param {string} game @param {Listener[]} listeners @param {Arrival} [arrival] */
  constructor(page, game, listeners, { isAsked = false, onJoin } = {}) {
    this.#page = page;
    this.#listeners = listeners;
    this.#onJoin = onJoin;
    this.game = game;
    this.visitor = page.visitor;
    this.seek = page.seek;
    this.link = new Link(this, isAsked);
  }

  close() {
    this.#isClosed = true;
    [this.model.dialogs, this.model.place] = [[], null];
    this.link.close();
  }

  /** Work that outlasts its game takes nobody anywhere. @param {string} path @param {Arrival} [arrival] */
  go(path, arrival = {}) {
    if (!this.#isClosed) this.#page.go(path, arrival);
  }

  /** @param {string} game @param {Arrival} [arrival] */
  visit(game, arrival) {
    this.go(pathOf(game), arrival);
  }

  /** A place, or with none the board. @param {Model["place"]} place */
  show(place) {
    const { model } = this;
    Object.assign(model, { place, dialogs: [], message: null, printed: [], cursor: null });
    this.link.aside?.cancel();
    if (place?.poll) this.poll(...place.poll, () => model.place === place);
    this.draw();
  }

  /**
   * While the tab is in sight.
   * @param {number} milliseconds @param {() => Promise<unknown>} refresh @param {() => boolean} isWanted
   */
  async poll(milliseconds, refresh, isWanted) {
    while (isWanted()) {
      if (!document.hidden && this.model.link === "connected") await this.inBackground(refresh);
      await pause(milliseconds);
    }
  }

  /** Call it after any change to the model. A hidden tab watches only a match in which it may be called to move. */
  changed() {
    const { camera, cursor, following, hasStates, place, lobby, isSeated } = this.model;
    const pace = { fps: place || document.hidden ? 1 : FRAMES_A_SECOND, window: WINDOW, compress: true };
    const watchesLobby = Boolean(place?.watchesLobby || lobby?.challenges.length);
    if (document.hidden && !isSeated) this.#keep("view", "unwatch", {});
    else this.#keep("view", "watch", { ...camera.region(), scale: camera.scale(), ...pace, people: true, states: hasStates });
    this.#keep("lobby", "lobby", { watch: watchesLobby }, (listing) => (this.model.lobby = listing));
    this.#keep("cursor", "cursor", { at: cursor, following: following.id });
    this.#page.drawSoon();
  }

  /** `changed`, for when the next key must already find the change. */
  draw() {
    this.#page.draw();
    this.changed();
  }

  /** @param {Model["wantedFocus"]} part */
  focus(part) {
    this.model.wantedFocus = part;
    this.draw();
    this.model.wantedFocus = null;
  }

  /** A hidden tab has missed events, and its timers were held back, so it has not been asking for a sign of life. */
  noteVisibility() {
    if (this.link.socket) this.link.socket.heardAt = performance.now();
    this.changed();
    if (document.hidden) return;
    this.#sent.delete("lobby");
    this.inBackground(() => this.#catchUp());
  }

  /** Does what this person asked for, or says why not. It outdates the last message. @param {Action} action */
  async attempt(action) {
    this.model.message = null;
    try {
      const working = action(this);
      this.changed();
      await working;
    } catch (error) {
      this.model.sayRefused(error);
    }
    this.changed();
  }

  /** Does what the page itself needs. A lost connection is already shown, so it goes unsaid. @param {() => Promise<unknown>} work */
  async inBackground(work) {
    await work().catch((error) => error.reason === "lost" || this.model.sayRefused(error));
    this.changed();
  }

  /**
   * Does some work once all that came this way before it has ended, well or badly.
   * @template Value @param {() => Promise<Value>} work
   */
  inTurn(work) {
    return (this.#lastInTurn = this.#lastInTurn.then(work, work));
  }

  /**
   * Sends a command that the page itself needs, within the daemon's limit on commands a second.
   * @template {wire.Command} Name @param {Name} cmd @param {wire.Fields<Name>} fields @returns {Promise<wire.ResultOf<Name>>}
   */
  async query(cmd, fields) {
    if (!this.link.socket) throw notSent();
    return this.link.socket.request(cmd, fields).catch(async (refusal) => {
      if (refusal.code !== "rate_limited") throw refusal;
      await pause(RETRY_MILLISECONDS);
      return this.query(cmd, fields);
    });
  }

  /**
   * Sends a command that this person asked for. A long one has a label, under which it shows its
   * progress and can be cancelled; if it runs aside, the view can move meanwhile.
   * @template {wire.Command} Name @param {Name} cmd @param {wire.Fields<Name>} fields
   * @returns {Promise<wire.ResultOf<Name>>}
   */
  async request(cmd, fields, { label = "", isAside = false } = {}) {
    const { model, link } = this;
    const isCutOff = () => model.link !== "connected";
    const rival = model.jobs.find((job) => isAside && job.isAside);
    if (isCutOff() || !link.socket) throw new Refusal("Not sent: you are not connected to the game.", { isCurrent: isCutOff });
    if (rival) throw new Refusal(`${rival.label} is still under way.`, { isCurrent: () => model.jobs.includes(rival) });
    /** @type {Job} */
    const job = { label, isAside, isSlow: false, isCompiling: false, percent: null };
    const show = (/** @type {Partial<Job>} */ news) => Object.assign(job, news) && this.changed();
    const timer = setTimeout(() => show({ isSlow: true }), SLOW_MILLISECONDS);
    const onProgress = (/** @type {wire.Progress} */ { done, total, compiling = false }) =>
      show({ isCompiling: compiling, percent: total && (100n * done) / total });
    model.jobs.push(job);
    try {
      const socket = isAside ? await link.openAside() : link.socket;
      const result = await socket.request(cmd, fields, { seconds: ANSWER_SECONDS[cmd], onProgress, isLong: Boolean(label) });
      if (result.warnings?.length) model.say(result.warnings.join("; "));
      return result;
    } catch (error) {
      if (error instanceof Refusal && !model.may(cmd)) error.isCurrent = () => !model.may(cmd);
      throw error;
    } finally {
      clearTimeout(timer);
      model.jobs = model.jobs.filter((each) => each !== job);
      if (isAside) link.aside?.close();
    }
  }

  /** Ends the long commands. */
  cancel() {
    this.link.socket?.cancel();
    this.link.aside?.cancel();
  }

  async refreshStatus() {
    const status = await this.query("status", {});
    this.receive({ ...status, type: "status" });
    return status;
  }

  /** @param {wire.Unasked} notice */
  receive(notice) {
    const { model } = this;
    if (notice.type === "hello") this.#greet(notice);
    else if (notice.type === "frame") model.learnFrame(notice);
    else if (notice.type === "status") model.learnStatus(notice);
    else if (notice.type === "seat") model.learnSeat(notice);
    else if (notice.type === "people") model.learnPeople(notice.people);
    else if (notice.type === "lobby") model.lobby = notice;
    else if (notice.type === "event") this.#receiveEvent(notice);
    else if (notice.type === "standing" && model.hello) model.hello = { ...model.hello, ...notice, type: "hello" };
    for (const listener of this.#listeners) listener(this, notice);
    if (!this.#isClosed) this.#page.note(notice);
    this.changed();
  }

  /** @param {wire.Hello} hello */
  #greet(hello) {
    this.model.hello = hello;
    this.model.learnStatus(hello.status);
    this.visitor.learnOwnGame(hello.own_game ?? "");
    this.#sent.clear();
    this.inBackground(() => this.#catchUp());
    if (this.#onJoin) this.attempt(this.#onJoin);
    this.#onJoin = undefined;
  }

  /** Events come only while it watches, so one that came just after the greeting was missed too. */
  async #catchUp() {
    const { model } = this;
    const known = model.events;
    await this.refreshStatus();
    model.learnHistory((await this.query("history", { limit: RECALLED_EVENTS })).entries, known);
    if (!model.hello?.spotlight && !model.hello?.own_game) return;
    const { spotlight } = await this.query("wall", { limit: 1 });
    if (spotlight === model.hello.spotlight) return;
    model.hello.spotlight = spotlight;
    for (const listener of this.#listeners) listener(this, model.hello);
  }

  /** @param {wire.Event} event */
  #receiveEvent(event) {
    const { model } = this;
    if (event.kind === "challenge") return void this.#sent.delete("lobby"); // so that it is asked for again
    model.learnEvent(event);
    this.visitor.talk.learn(event, model.isOwn(event), () => this.changed());
    const movesReach = !STILL_REACHABLE.includes(event.kind) || model.status?.history.ahead;
    if (event.restarts) this.inBackground(() => this.refreshStatus().then(() => model.showRestart(event.kind)));
    else if (event.entry && movesReach && !model.onlyWatches) this.inBackground(() => this.refreshStatus());
  }

  /**
   * One request under way at most, sent again when it changes.
   * @template {wire.Command} Name @param {string} topic @param {Name} cmd @param {wire.Fields<Name>} fields
   * @param {(result: wire.ResultOf<Name>) => void} [learn]
   */
  async #keep(topic, cmd, fields, learn) {
    const wanted = JSON.stringify([cmd, fields]);
    if (this.model.link !== "connected" || this.#busy.has(topic) || this.#sent.get(topic) === wanted) return;
    this.#busy.add(topic);
    this.#sent.set(topic, wanted);
    await this.query(cmd, fields).then(learn, (refusal) => {
      if (refusal.reason === "lost") this.#sent.delete(topic);
      else if (!this.model.message) this.model.say(refusal.message, true, () => this.#sent.get(topic) === wanted);
    });
    await pause(PAUSE_MILLISECONDS);
    this.#busy.delete(topic);
    this.changed();
  }
}
