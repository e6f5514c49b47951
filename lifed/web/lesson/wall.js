// The wall: a live thumbnail of every game, a page at a time.

import { colour, inksFor } from "../board/inks.js";
import { describeListing } from "../match/words.js";
import { exactly } from "../model/numbers.js";
import { Standing, pathOf } from "../net/standing.js";
import { find, make, makeButton, setText, write } from "../ui/dom.js";
import { pollWhileOpen } from "./polling.js";

/** @import {Session} from "../net/session.js" */
/** @import {Tile} from "../types.js" */

const TILES_A_PAGE = 48;
const POLL_MILLISECONDS = 500;

/** Who is there, in few words. @param {Tile} tile */
function presenceOf({ owner, people }) {
  const visitors = people.filter((name) => name !== owner);
  const ownerIs = owner && (people.includes(owner) ? "here" : "away");
  return [ownerIs, visitors.length && `${owner ? "with " : ""}${visitors.join(", ")}`].filter(Boolean).join(", ") || "nobody here";
}

/** How its match or its task stands. @param {Tile} tile */
function activityOf({ match, task, solved }) {
  if (match) return describeListing(match);
  if (task === null) return "";
  return solved ? "✓ Solved" : "Unsolved";
}

/** An owner's first game goes by their name, and any further one by its own too. @param {Tile} tile @param {Tile[]} tiles */
function titleOf(tile, tiles) {
  if (!tile.owner) return tile.name;
  return tiles.find(({ owner }) => owner === tile.owner) === tile ? tile.owner : `${tile.owner}: ${tile.name}`;
}

/** One game's place on the wall. It is changed in place, so that a press on it is never lost to a refresh. */
class Card {
  #picture = make("canvas");
  #title = make("b");
  #presence = make("small");
  #task = make("span");
  #isLit = false;
  hasGrid = false;

  /** @param {Session} session @param {string} game */
  constructor(session, game) {
    const link = Object.assign(make("a", this.#picture, this.#title, this.#presence), { href: pathOf(game), title: game });
    link.onclick = () => new Standing(game).forgetExistence();
    this.button = makeButton("", () => session.attempt(() => session.request("spotlight", { name: this.#isLit ? null : game })));
    this.button.className = "teaching quiet";
    this.element = make("li", link, make("div", this.#task, this.button));
    this.element.dataset.game = game;
  }

  /** @param {Tile} tile @param {string} title @param {boolean} isLit */
  show(tile, title, isLit) {
    const { classList } = this.element;
    this.#isLit = isLit;
    setText(this.#title, title);
    const clock = tile.running ? `running at ${exactly(tile.generation)}` : tile.generation > 0n && `at ${exactly(tile.generation)}`;
    setText(this.#presence, [tile.muted && "muted", presenceOf(tile), clock].filter(Boolean).join(", "));
    this.#presence.title = this.#presence.textContent ?? "";
    setText(this.#task, activityOf(tile));
    this.#task.classList.toggle("open", Boolean(tile.match?.open));
    setText(this.button, isLit ? "End it" : "Spotlight");
    this.#task.title = tile.task ?? "";
    classList.toggle("solved", tile.solved);
    classList.toggle("lit", isLit);
    classList.toggle("present", tile.owner ? tile.people.includes(tile.owner) : tile.people.length > 0);
    if (tile.states) this.#drawStates(tile.states, tile.palette ?? []);
    else if (tile.grid) this.#draw(tile.grid);
    this.hasGrid ||= Boolean(tile.grid);
  }

  /** A pixel for each square; the style sheet enlarges it. @param {string[]} grid */
  #draw(grid) {
    const picture = Object.assign(this.#picture, { width: grid[0]?.length || 1, height: grid.length || 1 });
    const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
    pen.fillStyle = colour("board");
    pen.fillRect(0, 0, picture.width, picture.height);
    pen.fillStyle = colour("live");
    for (const [row, line] of grid.entries()) {
      for (const run of line.matchAll(/[^.]+/g)) pen.fillRect(run.index, row, run[0].length, 1);
    }
  }

  /** @param {string[]} states @param {string[]} palette */
  #drawStates(states, palette) {
    inksFor(palette).drawPixels(this.#picture, states);
    const pen = /** @type {CanvasRenderingContext2D} */ (this.#picture.getContext("2d"));
    Object.assign(pen, { globalCompositeOperation: "destination-over", fillStyle: colour("board") });
    pen.fillRect(0, 0, this.#picture.width, this.#picture.height);
  }
}

/** @param {Tile[]} tiles @param {number} skip @param {number} total */
function summaryOf(tiles, skip, total) {
  const tasks = tiles.filter(({ task }) => task !== null);
  const games = total > TILES_A_PAGE ? `${skip + 1} to ${skip + tiles.length} of ${exactly(total)} games` : `${total} ${total === 1 ? "game" : "games"}`;
  return tasks.length ? `${games}; ${tasks.filter(({ solved }) => solved).length} of ${tasks.length} solved` : games;
}

/** @param {Session} session */
export async function openWall(session) {
  const [dialog, list] = [find("#wall", HTMLDialogElement), find("#tiles", HTMLElement)];
  const [earlier, later] = [find("#wall-earlier", HTMLButtonElement), find("#wall-later", HTMLButtonElement)];
  /** @type {Map<string, Card>} */
  let cards = new Map();
  let [skip, since] = [0, 0];
  let greeting = session.model.hello;

  /** @param {Tile[]} tiles @param {string | null} spotlight */
  function show(tiles, spotlight) {
    const before = String([...cards.keys()]);
    cards = new Map(tiles.map(({ name }) => [name, cards.get(name) ?? new Card(session, name)]));
    for (const tile of tiles) cards.get(tile.name)?.show(tile, titleOf(tile, tiles), tile.name === spotlight);
    if (String([...cards.keys()]) !== before) list.replaceChildren(...[...cards.values()].map(({ element }) => element));
  }

  async function refresh() {
    session.model.checkConnected();
    if (greeting !== session.model.hello) [greeting, since] = [session.model.hello, 0]; // the daemon may have restarted
    const asked = skip;
    const wall = await session.link.request("wall", { skip, limit: TILES_A_PAGE, since });
    if (asked !== skip) return;
    const total = Number(wall.total);
    if (skip && skip >= total) return turnBy(-1);
    show(wall.tiles, wall.spotlight);
    // A game that has moved onto this page may be unchanged, and yet not have been drawn here.
    since = [...cards.values()].every(({ hasGrid }) => hasGrid) ? wall.stamp : 0;
    write("#wall h2 small", summaryOf(wall.tiles, skip, total));
    find("#wall-pages", HTMLElement).hidden = total <= TILES_A_PAGE;
    [earlier.disabled, later.disabled] = [skip === 0, skip + TILES_A_PAGE >= total];
  }

  /** @param {number} pages @returns {Promise<void>} */
  async function turnBy(pages) {
    [skip, since] = [Math.max(0, skip + pages * TILES_A_PAGE), 0];
    await refresh();
    list.scrollTop = 0;
  }

  earlier.onclick = () => session.attempt(() => turnBy(-1));
  later.onclick = () => session.attempt(() => turnBy(1));
  session.model.checkConnected();
  list.replaceChildren();
  dialog.showModal();
  pollWhileOpen(session, dialog, POLL_MILLISECONDS, refresh);
  await refresh();
}
