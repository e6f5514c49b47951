// Changing the selection's cells in place, while the rest of the board stands still.

import { selected } from "../board/selection.js";

/** @import {Action} from "../ui/actions.js" */

/** Each change waits its turn, since it starts from where the last one left the selection. @param {object} fields @returns {Action} */
const transforms = (fields) => (session) => session.inTurn(async () => {
  const { model } = session;
  const before = selected(session);
  model.anchor = null;
  const { region } = await session.withProgress("Changing the selection", (report) => session.change("transform", { ...before, ...fields }, report));
  if (model.selection === before) model.selection = region;
});

/** The keys that mean something else while cells are selected. @type {Record<string, Action | undefined>} */
export const WITH_SELECTION = {
  r: transforms({ rotate: 90 }),
  ">": transforms({ rotate: 90 }),
  "<": transforms({ rotate: 270 }),
  f: transforms({ flip: "horizontal" }),
  ",": transforms({ advance: 1 }),
  "shift+arrowup": transforms({ move: [-1, 0] }),
  "shift+arrowdown": transforms({ move: [1, 0] }),
  "shift+arrowleft": transforms({ move: [0, -1] }),
  "shift+arrowright": transforms({ move: [0, 1] }),
};
