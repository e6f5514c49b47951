const ROLES = ["viewer", "player", "host"];

/** Whether one role may do more than another. An unknown role is below them all. @param {string} role @param {string} other */
export const outranks = (role, other) => ROLES.indexOf(role) > ROLES.indexOf(other);

/**
 * What a connection's token is worth elsewhere. Its role here may be higher, in a game that it owns, or lower, while it is muted.
 * @param {{role: string, muted: boolean, daemon_host: boolean}} standing
 */
export function roleOfToken({ role, muted, daemon_host }) {
  if (daemon_host) return "host";
  return role === "viewer" && !muted ? "viewer" : "player";
}
