// The daemon's games: opening, starting, forking and deleting them.

import { exactly } from "../model/numbers.js";
import { Refusal } from "../model/refusal.js";
import { standingIn } from "../net/remembered.js";
import { find, make, makeButton, onSubmit } from "../ui/dom.js";
import { ask } from "./asking.js";

/** @import {Session} from "../net/session.js" */
/** @import {GameListing} from "../types.js" */

/** @param {string} name */
const pathOf = (name) => (name === "main" ? "/" : `/games/${name}`);

/** @param {GameListing} game */
function factsOf({ generation, population, running, viewers, problem }) {
  const facts = [`generation ${exactly(generation)}`, `population ${exactly(population)}`, running && "running", viewers && `${exactly(viewers)} watching`];
  return problem ?? facts.filter(Boolean).join(", ");
}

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
    if (name === model.hello?.game) find("#games", HTMLDialogElement).close();
    else await list();
  }

  async function list() {
    ({ games } = await session.request("games"));
    const rows = games.map((game) => {
      const title = game.name === model.hello?.game ? make("b", `${game.name} (this one)`) : Object.assign(make("a", game.name), { href: pathOf(game.name) });
      const row = make("li", make("span", title, make("small", factsOf(game))));
      const removal = makeButton("Delete", () => session.attempt(() => remove(game.name)));
      if (game.name !== "main") row.append(Object.assign(removal, { className: "hosting quiet", ariaLabel: `Delete ${game.name}` }));
      return row;
    });
    find("#game-list", HTMLElement).replaceChildren(...rows);
  }

  /** @param {boolean} isFork */
  async function create(isFork) {
    const name = field.value.trim();
    if (!/^[a-z0-9_-]{1,64}$/.test(name)) throw new Refusal("bad_request", "A game's name is up to 64 of a-z, 0-9, _ and -, with no capitals or spaces.");
    if (games.some((game) => game.name === name)) throw new Refusal("conflict", `There is already a game named ${name}.`);
    if (isFork) await session.request("fork", { name });
    standingIn(name).value = ""; // whatever became of an earlier game of this name
    location.assign(pathOf(name));
  }

  onSubmit("#games .fields", () => session.attempt(() => create(true)));
  find("#start-empty", HTMLElement).onclick = () => session.attempt(() => create(false));
  await list();
  find("#games", HTMLDialogElement).showModal();
}
