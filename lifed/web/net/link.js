// The connection to one game. It notices silence, comes back by itself, and never sends a command twice.

import { Refusal } from "../model/refusal.js";
import { Socket, notSent } from "./socket.js";
import { isTransient, pathOf } from "./visitor.js";

/** @import {Session} from "./session.js" */
/** @import {Visitor} from "./visitor.js" */
/** @import {Closing} from "./socket.js" */
/** @typedef {typeof SHUT_OUT[number] | "connecting" | "connected" | "silent" | "reconnecting" | "refused" | "left"} LinkState */

const CHECK_MILLISECONDS = 500;
const PING_SECONDS = 3; // of silence, as are the next two
const SILENT_SECONDS = 7;
const GIVE_UP_SECONDS = 20;
const PROBE_MILLISECONDS = 5000;
const LONGEST_RETRY_MILLISECONDS = 3000;
/** @satisfies {readonly wire.CloseReason[]} */
export const SHUT_OUT = /** @type {const} */ (["removed", "dismissed", "restricted", "deleted"]);
/** The closes after which it is worth trying again. @type {Record<string, string | undefined>} */
const CAUSES = {
  shutting_down: "the daemon is shutting down",
  too_slow: "this page fell behind",
  moved: "the game is moving to another node",
  node_lost: "the game's node was lost",
  failed: "the game failed",
};

/** @param {string} game @param {Visitor} visitor */
const joiningPath = (game, { key, name }, isAsked = false) =>
  `${pathOf(game)}?${new URLSearchParams({ key: key.current, name })}${isAsked ? "" : "&create=new"}`;

/** @param {string} path @param {Visitor} visitor */
const urlOf = (path, { tokens }) =>
  `${location.origin.replace("http", "ws")}${path}&token=${encodeURIComponent(tokens.current)}`;

/** A connection for one errand. @param {string} game @param {Visitor} visitor @returns {Promise<Socket>} */
export const connectTo = (game, visitor) => new Promise((resolve, reject) => {
  const refuse = (/** @type {Closing} */ { refusal }) => reject(refusal ? new Refusal(refusal) : notSent());
  const socket = new Socket(urlOf(joiningPath(game, visitor), visitor), () => resolve(socket), refuse);
});

export class Link {
  /** @type {Socket | null} */
  socket = null;
  /** Carries a long command, so that the view can move meanwhile. @type {Socket | null} */
  aside = null;
  #session;
  #isAsked;
  #isPinging = false;
  #failures = 0;
  #retry = 0;
  #checks = setInterval(() => this.#checkForSilence(), CHECK_MILLISECONDS);

  /** @param {Session} session @param {boolean} isAsked Whether to make the game even if one of its name was deleted. */
  constructor(session, isAsked) {
    this.#session = session;
    this.#isAsked = isAsked;
  }

  open() {
    this.#disconnect();
    this.socket = new Socket(`${this.#url()}&progress=true`, (notice) => this.#receive(notice), (closing) => this.#recover(closing));
    this.socket.onCompiling = () => this.#enter(this.#session.model.link, "lifed is compiling, only this once");
  }

  leave() {
    this.#disconnect();
    this.#enter("left");
  }

  /** For good. */
  close() {
    clearInterval(this.#checks);
    this.leave();
  }

  /** @returns {Promise<Socket>} */
  openAside() {
    return new Promise((resolve, reject) => {
      const refuse = (/** @type {Closing} */ { reason }) =>
        reject(reason === "cancelled" ? new Refusal("Cancelled before it began.", { reason }) : notSent());
      const aside = new Socket(this.#url(), () => resolve(aside), refuse);
      this.aside = aside;
    });
  }

  #path() {
    return joiningPath(this.#session.game, this.#session.visitor, this.#isAsked);
  }

  #url() {
    return urlOf(this.#path(), this.#session.visitor);
  }

  #disconnect() {
    clearTimeout(this.#retry);
    this.socket?.close();
    this.aside?.cancel();
    this.aside?.close();
    this.socket = null;
  }

  /** @param {LinkState} state */
  #enter(state, cause = "") {
    this.#session.model.learnLink(state, cause);
    this.#session.changed();
  }

  /** @param {wire.Unasked} notice */
  #receive(notice) {
    if (notice.type === "hello") {
      [this.#failures, this.#isAsked] = [0, false];
      this.#session.visitor.tokens.accept(notice);
      this.#enter("connected");
    }
    this.#session.receive(notice);
  }

  #checkForSilence() {
    const { socket } = this;
    if (!socket || document.hidden) return;
    const [seconds, transfer, state] = [socket.silentSeconds(), socket.transferSeconds(), this.#session.model.link];
    const excuse = transfer > SILENT_SECONDS ? "a large message may still be on its way" : "";
    if (seconds > GIVE_UP_SECONDS + transfer) this.#recover({ reason: "" });
    else if (state === "silent" && seconds < PING_SECONDS) this.#enter("connected");
    else if (state === "connected" && seconds > SILENT_SECONDS) this.#enter("silent", excuse);
    else if (state === "connected" && seconds > PING_SECONDS && !this.#isPinging) {
      this.#isPinging = true;
      socket.request("ping", {}).catch(() => {}).finally(() => (this.#isPinging = false)); // any answer will do
    }
  }

  /** @param {Closing} closing */
  async #recover(closing) {
    const { model, visitor } = this.#session;
    const wasJoined = model.link === "connected" || model.link === "silent";
    this.#disconnect();
    if (!wasJoined && !closing.reason) {
      if (model.link !== "reconnecting") this.#enter("reconnecting");
      closing = await this.#probe();
      if (model.link !== "reconnecting") return; // this person has left meanwhile
    }
    const { reason, refusal } = closing;
    const { game } = this.#session;
    if (isTransient(game) && ["no_such_game", "deleted"].includes(reason)) {
      const path = location.pathname.replace("/games/match--", "/matches/");
      return this.#session.go(path, { replaces: true, isFresh: true });
    }
    if (reason === "removed" || reason === "private") visitor.lastBoard.value = "";
    if (reason === "private") return this.#goHome();
    const shutOut = SHUT_OUT.find((each) => each === reason);
    if (shutOut) return this.#enter(shutOut);
    if (reason === "wrong_token" && visitor.tokens.reject()) {
      model.say("That link's token is wrong, so you are joining as you did before.", true);
    } else if (refusal) return this.#enter("refused", refusal);
    else this.#enter("reconnecting", CAUSES[reason] ?? (wasJoined ? "" : reason));
    this.#retry = setTimeout(() => this.open(), Math.min(200 * 2 ** this.#failures++, LONGEST_RETRY_MILLISECONDS));
  }

  /** From someone else's private board. A place stays in sight. */
  #goHome() {
    const { model, visitor, game } = this.#session;
    if (visitor.ownGame.value === game) visitor.ownGame.value = ""; // it was that of an earlier link in this tab
    this.#session.go(model.place ? location.pathname : pathOf(visitor.home), {
      replaces: true,
      isFresh: true,
      onJoin: (home) => home.model.say(`The board “${game}” is private, until its owner lets others in.`),
    });
  }

  /**
   * A browser hides why a websocket was refused, but a plain request is told. A proxy's answer has no
   * reason. For trouble that will pass, the reason given here is the daemon's own words.
   * @returns {Promise<Closing>}
   */
  async #probe() {
    const headers = { Authorization: `Bearer ${this.#session.visitor.tokens.current.replace(/[^!-~]/g, "?")}` };
    try {
      const answer = await fetch(this.#path(), { headers, signal: AbortSignal.timeout(PROBE_MILLISECONDS) });
      const [reason, text] = [answer.headers.get("Lifed-Reason"), await answer.text()];
      if (!reason) return { reason: "" };
      return [401, 403, 404].includes(answer.status) ? { reason, refusal: text } : { reason: text };
    } catch {
      return { reason: "" };
    }
  }
}
