// One websocket: its requests and their answers, and the acknowledging of frames.

import { Refusal } from "../model/refusal.js";
import { encode, parse } from "./json.js";

/** @import {Answer, Notice, OnProgress, Result, Results} from "../types.js" */
/** @typedef {{resolve: (result: any) => void, reject: (error: Error) => void, onProgress?: OnProgress, bytes: number}} Waiting */
/** @typedef {{code: number, reason: string}} Closing A code of 0 is the daemon's refusal to open the game. */

export const WINDOW = 8; // frames; half of it is acknowledged at a time
const MESSAGE_TOO_BIG = 1009;
const SLOWEST_BYTES_A_SECOND = 4096;
/** What to allow for the answers that can be large. @type {Record<string, number | undefined>} */
const ANSWER_BYTES = { export: Infinity, inspect: 2 ** 18, patterns: 2 ** 18, history: 2 ** 16, wall: 2 ** 18, invite: 2 ** 17 };

/** @param {string | Blob} data */
async function textOf(data) {
  if (typeof data === "string") return data;
  return new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

export class Socket {
  #socket;
  /** @type {Map<number, Waiting>} */
  #waiting = new Map();
  #lastId = 0;
  #frames = 0;
  #isClosed = false;
  #heardAt = performance.now();
  #unsent = 0;

  /** @param {string} url @param {(notice: Notice) => void} onNotice @param {(closing: Closing) => void} onClose */
  constructor(url, onNotice, onClose) {
    this.onNotice = onNotice;
    this.onClose = onClose;
    this.#socket = new WebSocket(url);
    let inOrder = Promise.resolve(); // inflating a frame must not let later messages overtake it
    this.#socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      inOrder = inOrder.then(async () => this.#receive(parse(await textOf(data)))).catch(reportError);
    };
    this.#socket.onclose = ({ code, reason }) => inOrder.then(() => this.#end({ code, reason }));
  }

  /** Since the last sign of life. A large file that is leaving counts as one. */
  silentSeconds() {
    const unsent = this.#socket.bufferedAmount;
    if (unsent && unsent < this.#unsent) this.countSilenceFromNow();
    this.#unsent = unsent;
    return (performance.now() - this.#heardAt) / 1000;
  }

  /**
   * How long the unanswered requests and their answers could take to cross a slow link. Neither can be watched:
   * `bufferedAmount` leaves out what the system has buffered, and a message is shown only once it is whole.
   */
  transferSeconds() {
    const bytes = [...this.#waiting.values()].reduce((sum, waiting) => sum + waiting.bytes, 0);
    return bytes / SLOWEST_BYTES_A_SECOND;
  }

  countSilenceFromNow() {
    this.#heardAt = performance.now();
  }

  /**
   * @template {string} Command
   * @param {Command} cmd
   * @param {object} [fields]
   * @param {OnProgress} [onProgress]
   * @returns {Promise<Result & Results[Command]>}
   */
  request(cmd, fields, onProgress) {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) throw new Refusal("lost", "Not sent: the daemon is out of reach.");
      const text = encode({ id: ++this.#lastId, cmd, ...fields, progress: onProgress && true });
      this.#waiting.set(this.#lastId, { resolve, reject, onProgress, bytes: text.length + (ANSWER_BYTES[cmd] ?? 0) });
      this.#socket.send(text);
    });
  }

  /** Ends the long commands that were sent here. Each still gets its answer. */
  cancelLongCommands() {
    for (const [request, { onProgress }] of [...this.#waiting]) {
      if (onProgress) this.request("cancel", { request }).catch(() => {}); // if this is lost, so is that
    }
  }

  /** Nothing is heard of it afterwards. */
  close(code = 0) {
    this.#isClosed = true;
    this.#socket.close();
    const refusal = code === MESSAGE_TOO_BIG
      ? new Refusal("too_big", "that is over the daemon's limit on the size of a message")
      : new Refusal("lost", "The connection was lost before the daemon answered, so that may not have been done.");
    for (const { reject } of this.#waiting.values()) reject(refusal);
    this.#waiting.clear();
  }

  /** @param {Closing} closing */
  #end(closing) {
    if (this.#isClosed) return;
    this.close(closing.code);
    this.onClose(closing);
  }

  /** @param {Notice | Answer} message */
  #receive(message) {
    if (this.#isClosed) return;
    if (message.type === "reply" || message.type === "error" || message.type === "progress") {
      this.#answer(message);
      return;
    }
    if (message.type === "frame" && ++this.#frames % (WINDOW / 2) === 0) {
      this.#socket.send(encode({ cmd: "ack", seq: message.seq }));
    }
    this.onNotice(message);
  }

  /** @param {Answer} message */
  #answer(message) {
    const waiting = this.#waiting.get(message.id ?? NaN);
    if (message.type === "progress") {
      waiting?.onProgress?.(message.done, message.total);
      return;
    }
    this.#waiting.delete(message.id ?? NaN);
    if (message.type === "reply") waiting?.resolve(message.result);
    else if (!this.#lastId) this.#end({ code: 0, reason: message.message });
    else waiting?.reject(new Refusal(message.code, message.message));
  }
}
