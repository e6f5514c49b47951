// Keeps the model and the daemon in step.

import { Model } from "../model/model.js";
import { Refusal } from "../model/refusal.js";
import { Link } from "./link.js";
import { WINDOW } from "./socket.js";

/** @import {GameEvent, Hello, Notice, OnProgress, Status} from "../types.js" */

const FRAMES_A_SECOND = 30;
const PAUSE_MILLISECONDS = 40; // between two requests on one topic
const SLOW_MILLISECONDS = 1000; // after this, the page says that it is waiting
const RECALLED_ENTRIES = 100; // among which this person's last edit is looked for
const STILL_REACHABLE = ["set", "erase", "random", "rule", "move"]; // edits that leave history's reach alone

export class Session {
  model = new Model();
  link = new Link({
    onNotice: (notice) => this.#receive(notice),
    onState: (state, reason) => {
      this.model.learnLink(state, reason);
      this.changed();
    },
    onWrongToken: () => this.model.say("That link's token is wrong, so you are joining as you did before.", true),
  });
  /** Called with each new connection's greeting. @type {((hello: Hello) => void)[]} */
  onJoin = [];
  /** Called with each event, once the model has it. @type {((event: GameEvent) => void)[]} */
  onEvent = [];
  /** Called with each status, once the model has it. @type {((status: Status) => void)[]} */
  onStatus = [];
  /** @type {Promise<unknown>} */
  #lastInTurn = Promise.resolve();
  /** For each topic, the request that was last sent. @type {Map<string, string>} */
  #done = new Map();
  /** @type {Set<string>} */
  #busy = new Set();
  #isDrawing = false;

  /** @param {(model: Model) => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  /** Call it after any change to the model. */
  changed() {
    this.model.followMatch();
    const { camera, cursor, following, hasStates } = this.model;
    const watch = { ...camera.region(), scale: camera.scale(), fps: FRAMES_A_SECOND, window: WINDOW };
    if (document.hidden) this.#keep("view", "unwatch", {});
    else this.#keep("view", "watch", { ...watch, compress: true, people: true, ...(hasStates && { states: true }) });
    this.#keep("cursor", "cursor", { at: cursor, following: following.id });
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    requestAnimationFrame(() => {
      this.#isDrawing = false;
      this.draw(this.model);
    });
  }

  /** Does what this person asked for, or says why not. It outdates the last message. @param {() => unknown} work */
  async attempt(work) {
    this.model.message = null;
    try {
      const working = work();
      this.changed();
      await working;
    } catch (error) {
      this.model.sayRefused(error);
    }
    this.changed();
  }

  /** Does what the page itself needs. A lost connection is already shown, so it goes unsaid. @param {() => Promise<unknown>} work */
  async inBackground(work) {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refusal && ["lost", "rate_limited"].includes(error.code))) this.model.sayRefused(error);
    }
    this.changed();
  }

  /** Does some work once all that came this way before it has ended, well or badly. @param {() => Promise<unknown>} work */
  inTurn(work) {
    this.#lastInTurn = this.#lastInTurn.then(work, work);
    return this.#lastInTurn;
  }

  /** Sends a command that this person asked for. @template {string} Command @param {Command} cmd @param {object} [fields] @param {OnProgress} [onProgress] */
  async request(cmd, fields, onProgress) {
    const { model } = this;
    model.checkConnected();
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      model.slowRequests++;
      this.changed();
    }, SLOW_MILLISECONDS);
    try {
      const result = await this.link.request(cmd, fields, onProgress);
      if (result.warnings) model.say(result.warnings.join("; "));
      return result;
    } finally {
      clearTimeout(timer);
      if (isSlow) model.slowRequests--;
    }
  }

  /** `request`, for a command that changes the game. @template {string} Command @param {Command} cmd @param {object} [fields] @param {OnProgress} [onProgress] */
  async change(cmd, fields, onProgress) {
    const { model } = this;
    model.checkMayEdit(cmd === "stop");
    model.undoTargets.changesUnderWay++;
    return this.request(cmd, fields, onProgress).finally(() => model.undoTargets.changesUnderWay--);
  }

  /**
   * Shows the progress of some work, once it reports any or proves slow, with a way to cancel it.
   * @template Value
   * @param {string} label
   * @param {(onProgress: OnProgress) => Promise<Value>} work
   */
  async withProgress(label, work, blocksEdits = false) {
    const { model } = this;
    if (model.progress) throw new Refusal("conflict", `${model.progress.label} is still under way.`, () => Boolean(model.progress));
    /** @type {NonNullable<Model["progress"]>} */
    const progress = { label, percent: null, isSlow: false, blocksEdits };
    model.progress = progress;
    const timer = setTimeout(() => {
      progress.isSlow = true;
      this.changed();
    }, SLOW_MILLISECONDS);
    this.changed();
    try {
      return await work((done, total) => {
        progress.percent = total ? Number((100n * done) / total) : 0;
        this.changed();
      });
    } finally {
      clearTimeout(timer);
      model.progress = null;
    }
  }

  /** Ends the work whose progress is shown. */
  cancel() {
    if (this.model.progress) this.model.progress.isCancelled = true;
    this.link.cancelLongCommands();
  }

  /** @param {Status} status */
  #learnStatus(status) {
    this.model.learnStatus(status);
    for (const listener of this.onStatus) listener(status);
  }

  async refreshStatus() {
    const status = await this.link.request("status");
    this.#learnStatus(status);
    return status;
  }

  /** After joining, or being hidden: events may have been missed. */
  async catchUp() {
    const { model } = this;
    const known = model.events;
    model.undoTargets.learn((await this.refreshStatus()).history);
    model.learnHistory((await this.link.request("history", { limit: RECALLED_ENTRIES })).entries, known);
    if (model.events.length) this.link.noteStored();
  }

  /** One request under way at most, sent again when it changes. @param {string} topic @param {string} cmd @param {object} fields */
  async #keep(topic, cmd, fields) {
    const wanted = JSON.stringify([cmd, fields]);
    if (this.model.link !== "connected" || this.#busy.has(topic) || this.#done.get(topic) === wanted) return;
    this.#busy.add(topic);
    this.#done.set(topic, wanted);
    await this.link.request(cmd, fields).catch((/** @type {Refusal} */ refusal) => {
      if (["rate_limited", "lost"].includes(refusal.code)) this.#done.delete(topic);
      else if (!this.model.message) this.model.say(refusal.message, true, () => this.#done.get(topic) === wanted);
    });
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    this.#busy.delete(topic);
    this.changed();
  }

  /** @param {Notice} notice */
  #receive(notice) {
    const { model } = this;
    if (notice.type === "hello") {
      model.hello = notice;
      this.#done.clear();
      for (const listener of this.onJoin) listener(notice);
      this.#learnStatus(notice.status);
      this.inBackground(() => this.catchUp());
    } else if (notice.type === "frame") model.learnFrame(notice);
    else if (notice.type === "status") this.#learnStatus(notice);
    else if (notice.type === "seat") model.learnSeat(notice);
    else if (notice.type === "people") model.learnPeople(notice.people);
    else if (notice.type === "event") this.#receiveEvent(notice);
    else if (notice.type === "standing" && model.hello) model.hello = { ...model.hello, ...notice, type: "hello" };
    this.changed();
  }

  /** @param {GameEvent} event */
  #receiveEvent(event) {
    const { model } = this;
    model.learnEvent(event);
    for (const listener of this.onEvent) listener(event);
    if (event.entry === undefined) return;
    this.link.noteStored();
    const movesReach = !STILL_REACHABLE.includes(event.kind) || model.status?.history.ahead;
    if (event.restarts) this.inBackground(() => this.refreshStatus().then(() => model.showRestart(event.kind)));
    else if (movesReach && model.role !== "viewer") this.inBackground(() => this.refreshStatus());
  }
}
