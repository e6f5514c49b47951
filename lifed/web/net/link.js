// The connection. It comes back by itself, and never sends a command twice.

/** @import {Notice, Result, Results} from "../types.js" */

export const WINDOW = 8; // frames; half of it is acknowledged at a time
const FINAL_CLOSES = new Map([
  [4001, "This game was deleted."],
  [4002, "A host removed you from this game."],
]);

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Inside a JSON string a quote is escaped, so only real fields match. @param {string} text */
function parse(text) {
  const quoted = text.replace(/"(generation|population)":(\d+)/g, '"$1":"$2"');
  const isCount = (/** @type {string} */ key) => key === "generation" || key === "population";
  return JSON.parse(quoted, (key, value) => (isCount(key) ? BigInt(value) : value));
}

/** @param {object} fields */
function encode(fields) {
  const members = Object.entries(fields).filter(([, value]) => value !== undefined);
  const written = members.map(
    ([key, value]) => `"${key}":${typeof value === "bigint" ? value : JSON.stringify(value)}`,
  );
  return `{${written.join(",")}}`;
}

/** @param {string | Blob} data */
async function textOf(data) {
  if (typeof data === "string") return data;
  return new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

/** The token leaves the address bar at once, and lasts as long as the tab. */
function takeToken() {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
  if (given) sessionStorage.setItem("token", given);
  return sessionStorage.getItem("token") ?? "";
}

export class Link {
  #token = takeToken();
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #frames = 0;
  #failures = 0;
  #retry = 0;

  /**
   * @param {(notice: Notice) => void} onNotice
   * @param {(reason: string, isFinal: boolean) => void} onLost
   */
  constructor(onNotice, onLost) {
    this.onNotice = onNotice;
    this.onLost = onLost;
  }

  /** @param {string} name */
  open(name) {
    const query = new URLSearchParams({ name, token: this.#token });
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}?${query}`);
    this.close();
    this.#socket = socket;
    let inOrder = Promise.resolve(); // inflating a frame must not let later messages overtake it
    socket.onmessage = ({ data }) => {
      inOrder = inOrder.then(async () => {
        const message = parse(await textOf(data));
        if (this.#socket === socket) this.#receive(message);
      }).catch(reportError);
    };
    socket.onclose = ({ code }) => inOrder.then(() => {
      if (this.#socket === socket) this.#recover(code, name);
    });
  }

  close() {
    clearTimeout(this.#retry);
    this.#socket?.close();
    this.#socket = null;
    for (const { reject } of this.#waiting.values()) reject(new Refusal("lost", "The daemon was lost."));
    this.#waiting.clear();
  }

  /**
   * @template {string} Command
   * @param {Command} cmd
   * @param {object} fields
   * @returns {Promise<Result & Results[Command]>}
   */
  request(cmd, fields = {}) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) throw new Refusal("lost", "Not sent: there is no daemon yet.");
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#socket.send(encode({ id: this.#lastId, cmd, ...fields }));
    });
  }

  /** @param {Notice | {type: "reply", id: number, result: object} | {type: "error", id: number | null, code: string, message: string}} message */
  #receive(message) {
    if (message.type === "error" && message.id === null) {
      this.close();
      this.onLost(message.message, true);
    } else if (message.type === "reply" || message.type === "error") {
      const waiting = this.#waiting.get(Number(message.id));
      this.#waiting.delete(Number(message.id));
      if (message.type === "reply") waiting?.resolve(message.result);
      else waiting?.reject(new Refusal(message.code, message.message));
    } else {
      this.#failures = 0;
      if (message.type === "frame" && ++this.#frames % (WINDOW / 2) === 0) {
        this.#socket?.send(encode({ cmd: "ack", seq: message.seq }));
      }
      this.onNotice(message);
    }
  }

  /** @param {number} code @param {string} name */
  async #recover(code, name) {
    this.close();
    const farewell = FINAL_CLOSES.get(code);
    if (farewell) return this.onLost(farewell, true);
    this.#retry = setTimeout(() => this.open(name), Math.min(200 * 2 ** this.#failures++, 3000));
    this.onLost(code === 1009 ? "That was over the daemon's message size limit." : "", false);
    // A browser hides why a websocket was refused, but a plain request is told.
    const headers = { Authorization: `Bearer ${/^[!-~]+$/.test(this.#token) ? this.#token : "none"}` };
    const answer = await fetch(location.pathname, { headers }).catch(() => null);
    if (answer && answer.status >= 400 && answer.status < 500) this.onLost(await answer.text(), false);
  }
}
