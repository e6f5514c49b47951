// The daemon's games: opening, starting, forking and deleting them.

import { purge } from "../lesson/person.js";
import { exactly, inBytes } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { Standing, pathOf } from "../net/standing.js";
import { find, make, makeButton, onSubmit } from "../ui/dom.js";
import { ask } from "./asking.js";
import { moveMenus, nodeRow, nodesFor } from "./nodes.js";

/** @import {Session} from "../net/session.js" */
/** @import {GameListing} from "../types.js" */

/** What was typed, or else what the field suggests. @param {HTMLInputElement} field */
function nameIn(field) {
  const name = field.value.trim() || field.placeholder;
  if (!/^[a-z0-9_-]{1,64}$/.test(name)) throw new Refusal("bad_request", "A game's name is up to 64 of a-z, 0-9, _ and -, with no capitals or spaces.");
  return name;
}

/** Listing the games takes a connection, so someone who is out of this one is asked for a name. @param {Session} session */
export function openAnotherGame(session) {
  const field = find("#other-name", HTMLInputElement);
  onSubmit("#elsewhere .fields", () => session.attempt(() => location.assign(pathOf(nameIn(field)))));
  find("#elsewhere", HTMLDialogElement).showModal();
}

/** @param {GameListing} game */
function factsOf({ generation, population, running, viewers, problem }) {
  const facts = [`generation ${exactly(generation)}`, `population ${exactly(population)}`, running && "running", viewers && `${exactly(viewers)} watching`];
  return problem ?? facts.filter(Boolean).join(", ");
}

/** @param {GameListing} game */
const holdingsOf = ({ owner, node, memory = 0, disk = 0 }) =>
  [owner && `owned by ${owner}`, node && `at node ${node}`, memory && `${inBytes(memory)} in memory`, disk && `${inBytes(disk)} on disk`].filter(Boolean).join(", ");

/** @param {Session} session */
export async function openGames(session) {
  const { model } = session;
  const field = find("#new-name", HTMLInputElement);
  /** @type {GameListing[]} */
  let games = [];

  /** @param {string} name */
  async function remove(name) {
    if (!(await ask(`Delete ${name} and its history for good?`, "Delete"))) return;
    await session.request("delete", { name });
    new Standing(name).noteExists();
    if (name === model.hello?.game) find("#games", HTMLDialogElement).close();
    else await list();
  }

  /** A host who was removed from a game may choose to go back. @param {string} name */
  function linkTo(name) {
    const link = Object.assign(make("a", name), { href: pathOf(name) });
    if (model.isDaemonHost) link.onclick = () => new Standing(name).forgetRemoval();
    return link;
  }

  async function list() {
    ({ games } = await session.request("games"));
    const nodes = await nodesFor(session, games);
    const rows = games.map((game) => {
      const title = game.name === model.hello?.game ? make("b", `${game.name} (this one)`) : linkTo(game.name);
      const row = make("li", make("span", title, make("small", factsOf(game)), make("small", holdingsOf(game))));
      row.append(...moveMenus(session, game, nodes));
      const removal = makeButton("Delete", () => session.attempt(() => remove(game.name)));
      const isOwn = Boolean(game.identity) && game.identity === model.hello?.identity;
      if (game.name !== "main" && (model.isDaemonHost || isOwn)) row.append(Object.assign(removal, { className: "quiet", ariaLabel: `Delete ${game.name}` }));
      if (game.owner && !isOwn && games.filter(({ identity }) => identity === game.identity).length > 1) {
        const owner = { name: game.owner, identity: game.identity };
        const purging = makeButton("All of theirs", () => session.attempt(() => purge(session, owner).then(list)));
        row.append(Object.assign(purging, { className: "teaching quiet", ariaLabel: `Delete all of ${game.owner}'s games` }));
      }
      return row;
    });
    find("#game-list", HTMLElement).replaceChildren(...rows, ...nodes.map((node) => nodeRow(session, node)));
  }

  /** @param {boolean} isFork */
  async function create(isFork) {
    const name = nameIn(field);
    if (games.some((game) => game.name === name)) throw new Refusal("conflict", `There is already a game named ${name}.`);
    if (isFork) await session.request("fork", { name });
    new Standing(name).forget(); // whatever became of an earlier game of this name
    location.assign(pathOf(name));
  }

  onSubmit("#games .fields", () => session.attempt(() => create(true)));
  find("#start-empty", HTMLElement).onclick = () => session.attempt(() => create(false));
  await list();
  find("#games", HTMLDialogElement).showModal();
}
