// Long runs of requests, which must stay within the daemon's limit on commands a second.

import { Refusal } from "../model/refusal.js";

/** @import {Session} from "../net/session.js" */

const RETRY_MILLISECONDS = 250;

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Asks again for as long as the daemon says that it is asked too often. @template {string} Command @param {Session} session @param {Command} cmd @param {object} fields */
export async function requestPatiently(session, cmd, fields) {
  for (;;) {
    try {
      return await session.link.request(cmd, fields);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "rate_limited")) throw error;
    }
    await pause(RETRY_MILLISECONDS);
  }
}
