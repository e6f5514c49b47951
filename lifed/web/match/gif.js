// Writes an animated GIF of up to eight colours. No DOM and no network.

/** @import {Colour} from "../model/states.js" */

const COLOUR_BITS = 3;
const COLOURS = 2 ** COLOUR_BITS;
const [CLEAR, END, FIRST_FREE] = [COLOURS, COLOURS + 1, COLOURS + 2]; // codes
const MOST_CODES = 4096;
const BLOCK_BYTES = 255;

/** @param {string} text */
const ascii = (text) => [...text].map((letter) => letter.charCodeAt(0));
/** @param {number} value */
const twoBytes = (value) => [value & 255, value >> 8];

/** LZW, with each code as wide as the highest that a reader could expect there. @param {Uint8Array} pixels */
function compress(pixels) {
  /** @type {number[]} */
  const bytes = [];
  const longer = new Uint16Array(MOST_CODES * COLOURS); // for a code and a colour, the code of the two together
  let [nextCode, bits, bitCount] = [FIRST_FREE, 0, 0];

  /** @param {number} code */
  function emit(code) {
    bits |= code << bitCount;
    bitCount += 32 - Math.clz32(nextCode - 1);
    for (; bitCount >= 8; bitCount -= 8, bits >>= 8) bytes.push(bits & 255);
  }

  emit(CLEAR);
  let run = pixels[0];
  for (let at = 1; at < pixels.length; at++) {
    const slot = run * COLOURS + pixels[at];
    if (longer[slot]) {
      run = longer[slot];
      continue;
    }
    emit(run);
    run = pixels[at];
    if (nextCode < MOST_CODES) longer[slot] = nextCode++;
    else {
      emit(CLEAR);
      longer.fill(0);
      nextCode = FIRST_FREE;
    }
  }
  emit(run);
  nextCode = Math.min(nextCode + 1, MOST_CODES); // a reader makes a code after the last run too
  emit(END);
  if (bitCount) bytes.push(bits);
  return bytes;
}

/** A looping GIF that grows a frame at a time. Whoever makes it owns it. */
export class Gif {
  /** @type {number[][]} */
  #parts;

  /** @param {number} width @param {number} height @param {Colour[]} colours */
  constructor(width, height, colours) {
    this.size = [...twoBytes(width), ...twoBytes(height)];
    const table = Array.from({ length: COLOURS }, (_, index) => colours[index] ?? [0, 0, 0]).flat();
    const screen = [...this.size, 0xf0 | (COLOUR_BITS - 1), 0, 0];
    const loop = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, 0, 0, 0];
    this.#parts = [ascii("GIF89a"), screen, table, loop];
  }

  /** @param {Uint8Array} pixels A colour's index for each, row after row. @param {number} hundredths Of a second, for which it shows. */
  addFrame(pixels, hundredths) {
    const delay = [0x21, 0xf9, 4, 0, ...twoBytes(hundredths), 0, 0];
    this.#parts.push(delay, [0x2c, 0, 0, 0, 0, ...this.size, 0, COLOUR_BITS]);
    const bytes = compress(pixels);
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
      const block = bytes.slice(start, start + BLOCK_BYTES);
      this.#parts.push([block.length, ...block]);
    }
    this.#parts.push([0]);
  }

  finish() {
    return Uint8Array.from([...this.#parts, [0x3b]].flat());
  }
}
