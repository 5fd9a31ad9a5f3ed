import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../tests/support/paths.mjs";

/** The path of a release build of the `ttang` command. */
export function releaseCommand() {
  if (process.env.TTANG_COMMAND) return process.env.TTANG_COMMAND;
  const env = { ...process.env, TTANG_SITE: "dist/site" };
  execFileSync("cargo", ["build", "--quiet", "--release"], { cwd: root, env, stdio: "inherit" });
  return join(root, "target/release/ttang");
}
