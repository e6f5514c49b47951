// Where a tab goes when a host puts a game before everyone, and when that ends.

/** @typedef {{shown?: string, back?: string}} Trip The game that this tab was sent to, and the one that it left. */

/**
 * A greeting that only repeats the spotlight moves nobody, so whoever has walked away from it stays away.
 * @param {Trip} trip
 * @param {string} here
 * @param {string | null} spotlight
 * @param {boolean} isNews Whether a host has just done it.
 * @returns {{trip: Trip, goTo: string | null}}
 */
export function steer(trip, here, spotlight, isNews) {
  const cameFrom = (here === trip.shown && trip.back) || here;
  if (spotlight === null) return { trip: {}, goTo: cameFrom === here ? null : cameFrom };
  if (spotlight === trip.shown && !isNews) return { trip, goTo: null };
  return { trip: { shown: spotlight, back: cameFrom }, goTo: spotlight === here ? null : spotlight };
}
