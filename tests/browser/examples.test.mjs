import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { assertExamplesOpen, writtenSteps } from "../support/examples.mjs";
import { command, root } from "../support/paths.mjs";

test("the examples open by their last written step, say what to do, and answer a finger", async (context) => {
  assert.deepEqual(writtenSteps("README.ko.md"), writtenSteps());
  await assertExamplesOpen(context, root, writtenSteps()[0].slice(-1));
});

test("the examples pass `ttang check`", () => {
  const printed = execFileSync(command, ["check", "examples"], { cwd: root, encoding: "utf8" });
  assert.doesNotMatch(printed, /warning/);
});
