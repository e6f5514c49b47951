// A host's part of the list of games in a cluster: moving a game, and emptying a node.

import { find, make, makeButton } from "../ui/dom.js";
import { ask } from "./asking.js";

/** @import {Session} from "../net/session.js" */
/** @import {GameListing, NodeListing} from "../types.js" */

/** None unless this is a host in a cluster. @param {Session} session @param {GameListing[]} games @returns {Promise<NodeListing[]>} */
export async function nodesFor(session, games) {
  const isWanted = session.model.isDaemonHost && games.some((game) => game.node);
  return isWanted ? (await session.request("nodes")).nodes : [];
}

/** The dialog closes, since the page has to join its own game again if that one moves. @param {Session} session @param {() => Promise<string[]>} work Gives what to say. */
function carryOut(session, work) {
  find("#games", HTMLDialogElement).close();
  return session.attempt(async () => session.model.say((await work()).join(" ")));
}

/** A menu of the nodes that could take a game, if there are any. @param {Session} session @param {GameListing} game @param {NodeListing[]} nodes */
export function moveMenus(session, { name, node: source }, nodes) {
  const targets = nodes.filter((node) => node.takes_games && node.name !== source);
  if (!targets.length) return [];
  const menu = make("select", new Option("Move to", ""), ...targets.map((node) => new Option(node.name)));
  menu.ariaLabel = `Move ${name} to another node`;
  menu.style.maxWidth = "7rem";
  menu.onchange = async () => {
    const node = menu.value;
    menu.value = "";
    if (!(await ask(`Move ${name} to the node ${node}?`, "Move"))) return;
    await carryOut(session, async () => {
      const { warnings = [] } = await session.request("relocate", { name, node });
      return [`Moved ${name} to ${node}.`, ...warnings];
    });
  };
  return [menu];
}

/** @param {Session} session @param {NodeListing} listing */
export function nodeRow(session, { name: node, games, running, takes_games }) {
  async function empty() {
    if (takes_games && !(await ask(`Move all of ${node}'s games to the other nodes?`, "Empty it"))) return;
    await carryOut(session, async () => {
      const fields = { node, undo: !takes_games };
      const { remaining, warnings = [] } = await session.withProgress("Moving games", (report) => session.request("empty", fields, report));
      const outcome = remaining.length ? `still has ${remaining.join(", ")}` : "is empty";
      return [`The node ${node} ${takes_games ? outcome : "takes games again"}.`, ...warnings];
    });
  }

  const state = takes_games ? "running" : "takes no new games";
  const row = make("li", make("span", make("b", `Node ${node}`), make("small", `games: ${games}, ${running ? state : "down"}`)));
  const [label, ariaLabel] = takes_games ? ["Empty", `Empty ${node}`] : ["Take games", `Let ${node} take games`];
  if (running) row.append(Object.assign(makeButton(label, empty), { className: "quiet", ariaLabel }));
  return row;
}
