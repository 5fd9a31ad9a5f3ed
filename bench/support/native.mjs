import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../tests/support/paths.mjs";

/** Runs an example of the crate in bench/native/NAME, and gives the rows that it prints. */
export function nativeRows(name, ...args) {
  const flags = ["run", "--quiet", "--release", "--package", `bench-${name}`, "--example", name, "--", ...args];
  const options = { cwd: join(root, "bench/native"), encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync("cargo", flags, options).split("\n").filter(Boolean).map(JSON.parse);
}
