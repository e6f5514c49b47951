// The cases that the terminal's tests run too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { lineBetween } from "../../lifed/web/model/lines.js";
import { UndoTargets } from "../../lifed/web/model/undo.js";

const cases = (name) => JSON.parse(readFileSync(new URL(`../cases/${name}.json`, import.meta.url)));

for (const { name, start, end, cells } of cases("lines")) {
  test(name, () => assert.deepEqual(lineBetween(start, end), cells));
}

for (const { name, steps } of cases("undo")) {
  test(name, () => {
    const targets = new UndoTargets();
    for (const step of steps) {
      if (step.learn) targets.learn(step.learn);
      else if (step.overtaken) targets.learnOvertaken(step.overtaken, step.at);
      else if (step.told) targets.catchUp();
      else if ("underWay" in step) targets.changesUnderWay = step.underWay;
      else assert.equal(targets.meant(step.press, step.at), step.means);
    }
  });
}
