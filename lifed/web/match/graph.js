// The teams' scores over a match. Each line carries its team's mark.

import { colour } from "../board/inks.js";
import { find } from "../ui/dom.js";

/** @import {Inks} from "../board/inks.js" */
/** @import {MatchStatus} from "../types.js" */

const MARK_PIXELS = 8;
const POINTS_A_MARK = 12;
const NARROW_PIXELS = 150; // below this, only the end of a line has room for a mark

const canvas = find("#scores", HTMLCanvasElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {MatchStatus} match @param {Inks} inks @param {number | null} replayed The generation that a replay shows. */
export function drawGraph({ graph, teams, rounds, generations }, inks, replayed) {
  const [width, height, mark] = [canvas.clientWidth, canvas.clientHeight, MARK_PIXELS].map((length) => Math.round(length * devicePixelRatio));
  Object.assign(canvas, { width, height });
  const highest = Math.max(1, ...graph.flatMap((point) => point.slice(1)));
  const across = (/** @type {number} */ generation) => mark / 2 + ((width - mark) * generation) / (rounds * generations);
  const down = (/** @type {number} */ score) => height - mark / 2 - ((height - mark) * score) / highest;
  pen.fillStyle = colour("line");
  for (let round = 1; round < rounds; round++) pen.fillRect(Math.round(across(round * generations)), 0, 1, height);
  pen.fillStyle = colour("text");
  if (replayed !== null) pen.fillRect(Math.round(across(replayed)), 0, devicePixelRatio, height);
  const isWide = canvas.clientWidth >= NARROW_PIXELS;
  pen.lineWidth = 1.5 * devicePixelRatio;
  for (const { team } of teams) {
    const points = graph.map((point) => [across(point[0]), down(point[team])]);
    pen.strokeStyle = inks.styles[team];
    pen.beginPath();
    for (const [left, top] of points) pen.lineTo(left, top);
    pen.stroke();
    const marked = points.filter((_, at) => at === points.length - 1 || (isWide && at % POINTS_A_MARK === (3 * team) % POINTS_A_MARK));
    inks.drawCells(pen, team, marked.map(([left, top]) => [left - mark / 2, top - mark / 2, mark, mark]));
  }
}
