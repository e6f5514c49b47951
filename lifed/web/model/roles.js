const ROLES = ["viewer", "player", "host"];

/** Whether one role may do more than another. An unknown role is below them all. @param {string} role @param {string} other */
export const outranks = (role, other) => ROLES.indexOf(role) > ROLES.indexOf(other);
