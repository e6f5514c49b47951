// The connection to the game. It notices silence, comes back by itself, and never sends a command twice.

import { Refusal } from "../model/refusal.js";
import { roleOfToken } from "../model/roles.js";
import { Key } from "./key.js";
import { Socket } from "./socket.js";
import { Standing } from "./standing.js";
import { Tokens } from "./tokens.js";

/** @import {Closing} from "./socket.js" */
/** @import {LinkState, Notice, OnProgress, Result, Results} from "../types.js" */
/**
 * @typedef {object} Listener
 * @property {(notice: Notice) => void} onNotice
 * @property {(state: LinkState, reason?: string) => void} onState
 * @property {() => void} onWrongToken An earlier token is being used in its place.
 */

const CHECK_MILLISECONDS = 500;
const PING_SECONDS = 3; // of silence, as are the next two
const SILENT_SECONDS = 7;
const GIVE_UP_SECONDS = 20;
const PROBE_MILLISECONDS = 5000;
const LONGEST_RETRY_MILLISECONDS = 3000;
const [REFUSED, DELETED, REMOVED] = [0, 4001, 4002];

export class Link {
  /** What this person asks to be called. */
  name = "";
  #listener;
  #tokens = new Tokens();
  #key = new Key();
  #standing = new Standing(location.pathname.split("/")[2] || "main");
  /** @type {LinkState} */
  #state = "connecting";
  /** @type {Socket | null} */
  #socket = null;
  /** @type {Socket | null} */
  #aside = null;
  /** Ends the wait for that connection, and does nothing once it is open. @type {(refusal: Refusal) => void} */
  #abandonAside = () => {};
  #isPinging = false;
  #isOnOwnBoard = false;
  #failures = 0;
  #retry = 0;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    setInterval(() => this.#checkForSilence(), CHECK_MILLISECONDS);
    // A hidden tab's timers are held back, so it has not been asking.
    document.addEventListener("visibilitychange", () => this.#socket?.countSilenceFromNow());
  }

  /** That of the token in use. */
  get role() {
    return this.#tokens.role;
  }

  open() {
    this.#close();
    // A token that has yet to be tried might be a host's, which only the daemon's greeting tells.
    if (this.#standing.keepsOut(this.#tokens.role || "host")) this.#enter("removed");
    else this.#socket = new Socket(this.#url(), (notice) => this.#receive(notice), (closing) => this.#recover(closing));
  }

  leave() {
    this.#close();
    this.#tokens.forget();
    this.#key.forget();
    if (!["removed", "dismissed", "deleted"].includes(this.#state)) this.#enter("left");
  }

  /** The game is on the daemon's disk, so if it is ever missing, it was deleted and must not be made again. */
  noteStored() {
    this.#standing.noteExists();
  }

  /**
   * @template {string} Command
   * @param {Command} cmd
   * @param {object} [fields]
   * @param {OnProgress} [onProgress]
   * @returns {Promise<Result & Results[Command]>}
   */
  async request(cmd, fields, onProgress) {
    if (!this.#socket) throw new Refusal("lost", "Not sent: the daemon is out of reach.");
    return this.#socket.request(cmd, fields, onProgress);
  }

  /**
   * Sends a long command on a connection of its own, so that the view can move meanwhile.
   * @template {string} Command
   * @param {Command} cmd
   * @param {object} fields
   * @param {OnProgress} onProgress
   */
  async requestAside(cmd, fields, onProgress) {
    try {
      /** @type {Socket} */
      const aside = await new Promise((resolve, reject) => {
        const refuse = () => reject(new Refusal("lost", "Not sent: the daemon refused another connection."));
        const socket = new Socket(this.#url(), () => resolve(socket), refuse);
        this.#aside = socket;
        this.#abandonAside = reject;
      });
      return await aside.request(cmd, fields, onProgress);
    } finally {
      this.#aside?.close();
    }
  }

  cancelLongCommands() {
    this.#socket?.cancelLongCommands();
    this.#aside?.cancelLongCommands();
    this.#abandonAside(new Refusal("cancelled", "Cancelled before it began."));
  }

  #query() {
    return new URLSearchParams({ key: this.#key.current, ...(this.#standing.hasExisted && { create: "false" }) });
  }

  #url() {
    const query = this.#query();
    query.set("name", this.name);
    query.set("token", this.#tokens.current);
    return `${location.origin.replace("http", "ws")}${location.pathname}?${query}`;
  }

  #close() {
    clearTimeout(this.#retry);
    this.#socket?.close();
    this.#aside?.close();
    this.#abandonAside(new Refusal("lost", "Not sent: the daemon is out of reach."));
    this.#socket = null;
  }

  /** @param {LinkState} state @param {string} [reason] */
  #enter(state, reason) {
    this.#state = state;
    this.#listener.onState(state, reason);
  }

  /** @param {Notice} notice */
  #receive(notice) {
    if (notice.type === "hello") {
      this.#failures = 0;
      this.#isOnOwnBoard = notice.own_game === notice.game;
      this.#tokens.accept(roleOfToken(notice));
      if (this.#standing.keepsOut(this.role)) {
        this.#close();
        this.#enter("removed");
        return;
      }
      this.#enter("connected");
    }
    this.#listener.onNotice(notice);
  }

  #checkForSilence() {
    const socket = this.#socket;
    if (!socket || document.hidden) return;
    const seconds = socket.silentSeconds();
    const transfer = socket.transferSeconds();
    const excuse = transfer > SILENT_SECONDS ? "a large message may still be on its way" : "";
    if (seconds > GIVE_UP_SECONDS + transfer) this.#recover({ code: 1006, reason: "" });
    else if (this.#state === "silent" && seconds < PING_SECONDS) this.#enter("connected");
    else if (this.#state === "connected" && seconds > SILENT_SECONDS) this.#enter("silent", excuse);
    else if (this.#state === "connected" && seconds > PING_SECONDS && !this.#isPinging) {
      this.#isPinging = true;
      socket.request("ping").catch(() => {}).finally(() => (this.#isPinging = false)); // any answer will do
    }
  }

  /** @param {Closing} closing */
  async #recover({ code, reason }) {
    const wasJoined = ["connected", "silent"].includes(this.#state);
    this.#close();
    // The daemon itself keeps out whoever was dismissed, and a new invitation must work at once.
    if (code === REMOVED && reason.includes("dismiss")) return this.#enter("dismissed");
    // No host could let someone back onto their own board, if their browser kept them off it.
    if (code === REMOVED && !this.#isOnOwnBoard) this.#standing.noteRemoved(this.#tokens.role);
    if (code === DELETED) this.noteStored();
    if (code === REMOVED || code === DELETED) return this.#enter(code === REMOVED ? "removed" : "deleted");
    if (code === REFUSED) return this.#enter("refused", reason);
    if (wasJoined || this.#state !== "reconnecting") this.#enter("reconnecting", reason);
    const refusal = wasJoined ? null : await this.#probe();
    if (this.#state !== "reconnecting") return undefined; // this person has left meanwhile
    if (refusal?.status === 404 && this.#standing.hasExisted) return this.#enter("deleted");
    if (refusal?.status === 401 && this.#tokens.reject()) this.#listener.onWrongToken();
    else if (refusal?.status === 401 || refusal?.status === 403) return this.#enter("refused", refusal.reason);
    else if (refusal) this.#enter("reconnecting", refusal.reason);
    this.#retry = setTimeout(() => this.open(), Math.min(200 * 2 ** this.#failures++, LONGEST_RETRY_MILLISECONDS));
    return undefined;
  }

  /** A browser hides why a websocket was refused, but a plain request is told. */
  async #probe() {
    const token = this.#tokens.current.replace(/[^!-~]/g, "?");
    const options = { headers: { Authorization: `Bearer ${token}` }, signal: AbortSignal.timeout(PROBE_MILLISECONDS) };
    try {
      const answer = await fetch(`${location.pathname}?${this.#query()}`, options);
      const reason = await answer.text();
      const isUnavailable = answer.status === 503 && reason.startsWith("the game "); // a cluster's words, and not a proxy's
      return isUnavailable || (answer.status >= 400 && answer.status < 500) ? { status: answer.status, reason } : null;
    } catch {
      return null;
    }
  }
}
