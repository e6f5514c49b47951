// The pattern library. A preview is fetched when it scrolls into sight.

import { canvas, colour } from "../board/painting.js";
import { find, make } from "../ui/dom.js";
import { raiseGhost } from "../board/editing.js";

/** @import {Session} from "../net/session.js" */
/** @import {Inspected, Listing} from "../types.js" */

const PREVIEW_PIXELS = 112;
const MOST_SHOWN = 200;

/** @param {HTMLCanvasElement} preview @param {Inspected} pattern */
function drawPreview(preview, { rows, cols, cells }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (preview.getContext("2d"));
  const fit = Math.min(PREVIEW_PIXELS / Math.max(rows, cols), 16);
  const size = Math.floor(fit) || fit;
  const [left, top] = [cols, rows].map((length) => Math.floor((PREVIEW_PIXELS - length * size) / 2));
  const side = Math.max(1, size - Number(size > 6));
  pen.fillStyle = colour("live");
  for (const [row, col] of cells) pen.fillRect(left + col * size, top + row * size, side, side);
}

/** @param {Listing} listing */
const factsOf = ({ kind, period, speed, discoverer }) =>
  [kind, period && period > 1 && `period ${period}`, speed, discoverer].filter(Boolean).join(", ");

/** @param {Session} session */
export async function openLibrary(session) {
  const dialog = find("#library", HTMLDialogElement);
  const search = find("#search", HTMLInputElement);
  const list = find("#patterns", HTMLElement);
  dialog.showModal();
  search.select();

  const sight = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      if (!isIntersecting || !(target instanceof HTMLCanvasElement)) continue;
      sight.unobserve(target);
      const asked = session.link.request("inspect", { pattern: target.dataset.pattern });
      asked.then((pattern) => drawPreview(target, pattern), () => {}); // picking it will say why
    }
  });

  const cards = (await session.request("patterns")).patterns.map((listing) => {
    const preview = Object.assign(make("canvas"), { width: PREVIEW_PIXELS, height: PREVIEW_PIXELS });
    preview.dataset.pattern = listing.key;
    sight.observe(preview);
    const button = make("button", preview, make("span", listing.name, make("small", factsOf(listing) || listing.key)));
    button.onclick = () => {
      dialog.close();
      canvas.focus();
      session.attempt(() => raiseGhost(session, { pattern: listing.key }));
    };
    return make("li", button);
  });

  function filter() {
    const words = search.value.toLowerCase().split(" ");
    const found = cards.filter((card) => words.every((word) => card.textContent?.toLowerCase().includes(word)));
    list.replaceChildren(...found.slice(0, MOST_SHOWN));
  }
  search.oninput = filter;
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  filter();
}
