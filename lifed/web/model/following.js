// Whose view this one follows, through their hiding the tab, their reloading, and our own reconnecting.

/** @import {Person} from "../types.js" */

/** A guest's name is only a number, which the next guest may get. @param {Person} person */
const hasOwnName = ({ name }) => !/^guest-\d+$/.test(name);

export class Following {
  /** As they were last seen. @type {Person | null} */
  person = null;
  /** Null while they are away. @type {number | null} */
  id = null;
  /** Ids begin again when a game reopens, so one is trusted only on the connection that told of it. */
  #isIdTrusted = false;

  /** @param {Person | null} person */
  start(person) {
    [this.person, this.id, this.#isIdTrusted] = [person, person?.id ?? null, true];
  }

  stop() {
    this.start(null);
  }

  /** Call it when the connection is lost. It gives whom it has to give up on, if anyone. */
  disconnect() {
    const { person } = this;
    [this.id, this.#isIdTrusted] = [null, false];
    if (!person || hasOwnName(person)) return null;
    this.stop();
    return person;
  }

  /** The person whose view to take now, if there is one. @param {Person[]} others */
  leaderAmong(others) {
    const { person } = this;
    if (!person) return null;
    const sameId = others.find(({ id }) => this.#isIdTrusted && id === person.id);
    const namesakes = others.filter(({ name, role }) => hasOwnName(person) && name === person.name && role === person.role);
    let leader = sameId ?? (namesakes.length === 1 ? namesakes[0] : undefined);
    if (leader) this.start(leader);
    else this.id = null;
    // Only a view that follows nobody is taken: a ring of followers would zoom out for ever.
    const unvisited = new Map(others.map((each) => [each.id, each]));
    while (leader && leader.following !== null) {
      unvisited.delete(leader.id);
      leader = unvisited.get(leader.following);
    }
    return leader ?? null;
  }
}
