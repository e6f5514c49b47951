import assert from "node:assert/strict";
import { test } from "node:test";

import { Model } from "../../lifed/web/model/model.js";
import { inBytes } from "../../lifed/web/model/numbers.js";
import { roleOfToken } from "../../lifed/web/model/roles.js";
import { steer } from "../../lifed/web/model/spotlight.js";
import { PASSING_SECONDS, Talk } from "../../lifed/web/model/talk.js";

/** Ada's model, after edits that are each written as an author and a kind. */
function after(...edits) {
  const model = new Model();
  model.hello = { name: "ada", identity: "ada", person: 1, role: "player" };
  for (const [at, edit] of edits.entries()) {
    const [who, kind = "set", undo = at + 1] = edit.split(" ");
    model.learnEvent({ who, identity: who, kind, entry: at + 1, undo: Number(undo) });
  }
  return model;
}

test("alone, Undo goes back", () => {
  assert.equal(after("ada", "ada").undoesOnlyOwn, false);
  assert.equal(after("bob").undoesOnlyOwn, false);
  assert.equal(after("bob", "ada").undoesOnlyOwn, false);
  assert.equal(after("ada", "bob", "ada").undoesOnlyOwn, false);
});

test("Undo reverts where going back would lose another's later edit", () => {
  assert.equal(after("ada", "bob").undoesOnlyOwn, true);
  assert.equal(after("ada", "bob", "ada", "ada undo 2").undoesOnlyOwn, true);
  assert.equal(after("ada", "ada", "bob", "ada revert").undoesOnlyOwn, true);
});

test("one's own other tab is not company", () => {
  const model = after("ada");
  model.learnPeople([{ id: 2, name: "ada", identity: "ada", role: "player" }]);
  assert.equal(model.undoesOnlyOwn, false);
  model.learnPeople([{ id: 3, name: "ada", identity: null, role: "player" }]);
  assert.equal(model.undoesOnlyOwn, true);
});

test("only one's own new edit ends what Redo can put back", () => {
  const model = after("ada", "ada revert");
  model.reverts.redoable.push(2);
  model.learnEvent({ who: "bob", identity: "bob", kind: "set", entry: 3 });
  assert.deepEqual(model.reverts.redoable, [2]);
  model.learnEvent({ who: "ada", identity: "ada", kind: "set", entry: 4 });
  assert.deepEqual(model.reverts.redoable, []);
});

test("one's own play and stop go unmentioned", () => {
  const model = after();
  for (const who of ["ada", "bob"]) model.learnEvent({ who, identity: who, kind: "play" });
  assert.deepEqual(model.events.map(({ who }) => who), ["bob"]);
});

test("a host's line stays, and a flood of others passes", () => {
  const talk = new Talk();
  talk.learn({ kind: "say", who: "teacher", summary: "Look up", daemon_host: true }, false, 0);
  for (let count = 0; count < 500; count++) talk.learn({ kind: "say", who: "bob", summary: "hi" }, false, 0);
  assert.deepEqual([talk.lines.length, talk.passing(1).length, talk.passing(PASSING_SECONDS).length], [100, 3, 0]);
  assert.equal(talk.pinned.text, "Look up");
});

test("a spotlight that moves on still ends where the first began", () => {
  const first = steer({}, "ada", "bob", true);
  const second = steer(first.trip, "bob", "cy", true);
  assert.deepEqual([first.goTo, second.goTo], ["bob", "cy"]);
  assert.deepEqual(steer(second.trip, "cy", null, true), { trip: {}, goTo: "ada" });
});

test("whoever walks away from a spotlight is left there", () => {
  const { trip } = steer({}, "ada", "bob", false);
  assert.equal(steer(trip, "main", "bob", false).goTo, null);
  assert.equal(steer(trip, "main", null, true).goTo, null);
  assert.equal(steer(trip, "main", "bob", true).goTo, "bob");
});

test("owning a game or being muted does not change a token's worth", () => {
  assert.equal(roleOfToken({ role: "host", muted: false, daemon_host: false }), "player");
  assert.equal(roleOfToken({ role: "viewer", muted: true, daemon_host: false }), "player");
  assert.equal(roleOfToken({ role: "viewer", muted: false, daemon_host: false }), "viewer");
});

test("bytes are given in a unit that suits them", () => {
  assert.deepEqual([1, 3 * 2 ** 19, 2 ** 31].map(inBytes), ["1 KiB", "1.5 MiB", "2.0 GiB"]);
});
