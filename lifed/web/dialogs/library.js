// The pattern library. A preview is fetched when it scrolls into sight.

import { colour, inksFor } from "../board/inks.js";
import { canvas } from "../board/painting.js";
import { exactly } from "../model/numbers.js";
import { find, make, write } from "../ui/dom.js";
import { raiseGhost } from "../board/editing.js";

/** @import {Session} from "../net/session.js" */
/** @import {Inspected, Listing} from "../types.js" */

const PREVIEW_PIXELS = 112;
const MOST_SHOWN = 200;
const MENU_FILE = /^pattern[123]$/; // each has a button of its own

/** @param {HTMLCanvasElement} preview @param {Inspected} pattern */
function drawPreview(preview, { rows, cols, cells, states, palette = [] }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (preview.getContext("2d"));
  const fit = Math.min(PREVIEW_PIXELS / Math.max(rows, cols), 16);
  const size = Math.floor(fit) || fit;
  const [left, top] = [cols, rows].map((length) => Math.floor((PREVIEW_PIXELS - length * size) / 2));
  const side = Math.max(1, size - Number(size > 6));
  pen.fillStyle = colour("live");
  const inks = states && inksFor(palette);
  for (const [at, [row, col]] of cells.entries()) {
    if (inks) inks.drawCells(pen, states[at], [[left + col * size, top + row * size, side, side]]);
    else pen.fillRect(left + col * size, top + row * size, side, side);
  }
}

/** A pattern's picture, which is blank if the pattern is yet to come. @param {Inspected} [pattern] */
export function makePreview(pattern) {
  const preview = Object.assign(make("canvas"), { width: PREVIEW_PIXELS, height: PREVIEW_PIXELS });
  if (pattern) drawPreview(preview, pattern);
  return preview;
}

/** @param {Listing} listing */
const factsOf = ({ rule, kind, period, speed, discoverer }) =>
  [rule, kind, period && period > 1 && `period ${period}`, speed, discoverer].filter(Boolean).join(", ");

/** @param {number} count @param {string} query */
function countOf(count, query) {
  if (count > MOST_SHOWN) return `The first ${MOST_SHOWN} of ${exactly(count)}: search to find the others.`;
  return count ? "" : `Nothing matches “${query}”.`;
}

/** @param {Session} session */
export async function openLibrary(session) {
  const dialog = find("#library", HTMLDialogElement);
  const search = find("#search", HTMLInputElement);
  const list = find("#patterns", HTMLElement);
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  let searching = Promise.resolve();

  const sight = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (!isIntersecting || !(target instanceof HTMLCanvasElement)) continue;
      sight.unobserve(target);
      const asked = session.link.request("inspect", { pattern: target.dataset.pattern });
      asked.then((pattern) => drawPreview(target, pattern), () => {}); // picking it will say why
    }
  });

  /** @param {Listing} listing */
  function cardFor(listing) {
    const known = cards.get(listing.key);
    if (known) return known;
    const preview = makePreview();
    preview.dataset.pattern = listing.key;
    sight.observe(preview);
    const button = make("button", preview, make("span", listing.name, make("small", factsOf(listing) || listing.key)));
    button.onclick = () => {
      dialog.close();
      canvas.focus();
      session.attempt(() => raiseGhost(session, { pattern: listing.key }));
    };
    const card = make("li", button);
    cards.set(listing.key, card);
    return card;
  }

  /** The daemon ranks. Keys that are typed during one search share the next. @param {string} query */
  async function show(query) {
    if (query !== search.value) return;
    const { patterns } = await session.request("patterns", { query });
    const found = patterns.filter(({ key }) => query.trim() || !MENU_FILE.test(key));
    list.replaceChildren(...found.slice(0, MOST_SHOWN).map(cardFor));
    write("#found", countOf(found.length, query));
  }

  function searchSoon() {
    const query = search.value;
    searching = searching.then(() => session.attempt(() => show(query)));
  }

  session.model.checkMayEdit();
  dialog.showModal();
  if (session.model.isPhone) search.blur(); // a keyboard would cover the list
  else search.select();
  search.oninput = searchSoon;
  search.onkeydown = async (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation(); // the dialog may have closed by the time that the board hears of it
    await searching;
    list.querySelector("button")?.click();
  };
  searchSoon();
}
