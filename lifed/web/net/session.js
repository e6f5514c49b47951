// Keeps the model and the daemon in step.

import { Link, Refusal, WINDOW } from "./link.js";
import { Model } from "../model/model.js";
import { say } from "../ui/dom.js";

/** @import {Notice} from "../types.js" */

const FRAMES_A_SECOND = 30;
const PAUSE_MILLISECONDS = 40; // between two requests on one topic
const READS = ["export", "inspect", "patterns"];
const STILL_REACHABLE = ["set", "erase", "random", "rule"]; // edits that leave history's reach alone

export class Session {
  model = new Model();
  link = new Link(
    (notice) => this.#receive(notice),
    (reason, isFinal) => this.#lose(reason, isFinal),
  );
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
    const { camera, cursor } = this.model;
    const watch = { ...camera.region(), scale: camera.scale(), fps: FRAMES_A_SECOND, window: WINDOW };
    if (document.hidden) this.#keep("view", "unwatch", {});
    else this.#keep("view", "watch", { ...watch, compress: true, people: true });
    this.#keep("cursor", "cursor", { at: cursor, following: camera.following });
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    requestAnimationFrame(() => {
      this.#isDrawing = false;
      this.draw(this.model);
    });
  }

  /** Does something; if it is refused, says why. @param {() => unknown} work */
  async attempt(work) {
    try {
      const working = work();
      this.changed();
      await working;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(error.message, true);
    }
    this.changed();
  }

  /** @template {string} Command @param {Command} cmd @param {object} [fields] */
  async request(cmd, fields) {
    const { undoTargets } = this.model;
    const changes = READS.includes(cmd) ? 0 : 1;
    undoTargets.changesUnderWay += changes;
    const result = await this.link.request(cmd, fields).finally(() => (undoTargets.changesUnderWay -= changes));
    if (result.warnings) say(result.warnings.join("; "));
    return result;
  }

  async refreshStatus() {
    const status = await this.link.request("status");
    this.model.learnStatus(status);
    return status;
  }

  leave() {
    this.link.close();
    this.#lose("You have left. The game goes on for the others.", true);
  }

  /** One request under way at most, sent again when it changes. @param {string} topic @param {string} cmd @param {object} fields */
  async #keep(topic, cmd, fields) {
    const wanted = JSON.stringify([cmd, fields]);
    if (this.model.link !== "connected" || this.#busy.has(topic) || this.#done.get(topic) === wanted) return;
    this.#busy.add(topic);
    this.#done.set(topic, wanted);
    await this.link.request(cmd, fields).catch((/** @type {Refusal} */ refusal) => {
      if (refusal.code === "rate_limited") this.#done.delete(topic);
      else if (refusal.code !== "lost") say(refusal.message, true);
    });
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    this.#busy.delete(topic);
    this.changed();
  }

  /** After joining, or being hidden: events may have been missed. */
  async catchUp() {
    const { model } = this;
    model.undoTargets.learn((await this.refreshStatus()).history);
    model.events = (await this.link.request("history", { limit: 10 })).entries.reverse();
  }

  /** @param {Notice} notice */
  #receive(notice) {
    const { model } = this;
    if (notice.type === "hello") {
      Object.assign(model, { hello: notice, link: "connected", furthest: 0n });
      model.learnStatus(notice.status);
      this.#done.clear();
      say("");
      this.attempt(() => this.catchUp());
      document.dispatchEvent(new Event("joined"));
    } else if (notice.type === "frame") model.see(notice);
    else if (notice.type === "status") model.learnStatus(notice);
    else if (notice.type === "people") model.meet(notice.people);
    else if (notice.type === "event") {
      model.hear(notice);
      if (notice.kind === "load") this.attempt(() => this.refreshStatus().then(() => model.goHome()));
      else if (model.mayEdit && !STILL_REACHABLE.includes(notice.kind)) this.attempt(() => this.refreshStatus());
    }
    this.changed();
  }

  /** @param {string} reason @param {boolean} isFinal */
  #lose(reason, isFinal) {
    Object.assign(this.model, { link: isFinal ? "left" : "reconnecting", others: [] });
    if (reason) say(reason, true, Infinity);
    this.changed();
  }
}
