// How well a small pattern grows under Life, by which stamps are ranked.

/** @import {Cell} from "../types.js" */

const ROW = 2 ** 16; // a cell is the number row * ROW + col
const NEIGHBOURS = [-ROW - 1, -ROW, -ROW + 1, -1, 1, ROW - 1, ROW, ROW + 1];

/** Its population after some generations alone on the plane. @param {Cell[]} cells @param {number} generations */
export function populationAfter(cells, generations) {
  let live = new Set(cells.map(([row, col]) => row * ROW + col));
  for (let generation = 0; generation < generations; generation++) {
    /** @type {Map<number, number>} */
    const counts = new Map();
    for (const cell of live) {
      for (const offset of NEIGHBOURS) counts.set(cell + offset, (counts.get(cell + offset) ?? 0) + 1);
    }
    const next = [...counts].filter(([cell, count]) => count === 3 || (count === 2 && live.has(cell)));
    live = new Set(next.map(([cell]) => cell));
  }
  return live.size;
}
