// One websocket: its requests and their answers, and the acknowledging of frames.

import { Refusal } from "../model/refusal.js";
import { encode, parse } from "./json.js";

/**
 * `seconds` is for a large answer. A request that gives way is cancelled by the next, which would wait behind it.
 * One that waits for the compiler becomes long.
 * @typedef {{onProgress?: (progress: wire.Progress) => void, isLong?: boolean, seconds?: number, givesWay?: boolean}} Asking
 */
/** @typedef {Asking & {resolve: (result: any) => void, reject: (error: Error) => void, bytes: number}} Waiting */
/** @typedef {{reason: string, refusal?: string}} Closing `refusal` is the daemon's answer in place of a greeting. */

export const WINDOW = 8; // frames; half of it is acknowledged at a time
const MESSAGE_TOO_BIG = 1009;
const SLOWEST_BYTES_A_SECOND = 4096;

export const notSent = () => new Refusal("Not sent: the daemon is out of reach.", { reason: "lost" });

/** @param {string | Blob} data */
async function textOf(data) {
  if (typeof data === "string") return data;
  return new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

export class Socket {
  #socket;
  /** @type {Map<unknown, Waiting>} */
  #waiting = new Map();
  #lastId = 0;
  #frames = 0;
  #unsent = 0;
  #isClosed = false;
  heardAt = performance.now();
  onCompiling = () => {}; // before the greeting

  /** @param {string} url @param {(notice: wire.Unasked) => void} onNotice @param {(closing: Closing) => void} onClose */
  constructor(url, onNotice, onClose) {
    this.onNotice = onNotice;
    this.onClose = onClose;
    this.#socket = new WebSocket(url);
    let inOrder = Promise.resolve(); // inflating a frame must not let later messages overtake it
    this.#socket.onmessage = ({ data }) => {
      this.heardAt = performance.now();
      inOrder = inOrder.then(async () => this.#receive(parse(await textOf(data)))).catch(reportError);
    };
    this.#socket.onclose = ({ code, reason }) => inOrder.then(() => this.#end({ reason }, code));
  }

  /** Since the last sign of life. A large file that is leaving counts as one. */
  silentSeconds() {
    const unsent = this.#socket.bufferedAmount;
    if (unsent && unsent < this.#unsent) this.heardAt = performance.now();
    this.#unsent = unsent;
    return (performance.now() - this.heardAt) / 1000;
  }

  /**
   * How long the unanswered requests and the next answer could take to cross a slow link. Neither can be watched:
   * `bufferedAmount` leaves out what the system has buffered, and a message is shown only once it is whole.
   */
  transferSeconds() {
    const waiting = [...this.#waiting.values()];
    const sent = waiting.reduce((sum, { bytes }) => sum + bytes, 0);
    return sent / SLOWEST_BYTES_A_SECOND + Math.max(0, ...waiting.map(({ seconds = 0 }) => seconds));
  }

  /**
   * @template {wire.Command} Name
   * @param {Name} cmd @param {wire.Fields<Name>} fields @param {Asking} [asking] @returns {Promise<wire.ResultOf<Name>>}
   */
  request(cmd, fields, asking = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) throw notSent();
      this.giveWay();
      const text = encode({ id: ++this.#lastId, cmd, ...fields, progress: asking.onProgress && true });
      this.#waiting.set(this.#lastId, { ...asking, resolve, reject, bytes: text.length });
      this.#socket.send(text);
    });
  }

  /** Cancels whatever gives way. It still gets its answer. */
  giveWay() {
    for (const [id, waiting] of this.#waiting) {
      if (!waiting.givesWay) continue;
      waiting.givesWay = false;
      this.request("cancel", { request: Number(id) }).catch(() => {});
    }
  }

  /** Ends the long commands that were sent here. Each still gets its answer. */
  cancel() {
    if (!this.#lastId) this.#end({ reason: "cancelled" });
    for (const [id, { isLong }] of [...this.#waiting]) {
      if (isLong) this.request("cancel", { request: Number(id) }).catch(() => {}); // if this is lost, so is that
    }
  }

  /** @param {Closing} closing */
  #end(closing, code = 0) {
    if (this.#isClosed) return;
    this.close(code);
    this.onClose(closing);
  }

  /** Nothing is heard of it afterwards. */
  close(code = 0) {
    this.#isClosed = true;
    this.#socket.close();
    const lost = "The connection was lost before the daemon answered, so that may not have been done.";
    const tooBig = "that is over the daemon's limit on the size of a message";
    for (const { reject } of this.#waiting.values()) {
      reject(code === MESSAGE_TOO_BIG ? new Refusal(tooBig) : new Refusal(lost, { reason: "lost" }));
    }
    this.#waiting.clear();
  }

  /** @param {wire.Message} message */
  #receive(message) {
    if (this.#isClosed) return;
    if (message.type === "frame" && ++this.#frames % (WINDOW / 2) === 0) {
      this.#socket.send(encode({ cmd: "ack", seq: message.seq }));
    }
    if (!("id" in message)) return this.onNotice(message);
    if (message.type === "progress" && message.id === null) return this.onCompiling();
    const waiting = this.#waiting.get(message.id);
    if (message.type === "progress" && message.compiling && waiting) waiting.isLong = true;
    if (message.type === "progress") return waiting?.onProgress?.(message);
    this.#waiting.delete(message.id);
    if (message.type === "reply") waiting?.resolve(message.result);
    else if (!this.#lastId) this.#end({ reason: message.reason, refusal: message.message });
    else waiting?.reject(new Refusal(message.message, { code: message.code, reason: /** @type {wire.Reason} */ (message.reason) }));
  }
}
