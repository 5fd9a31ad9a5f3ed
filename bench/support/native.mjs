import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../tests/support/paths.mjs";

/** Runs the example NAME, or CRATE/EXAMPLE, of a crate in bench/native, and gives the rows that it prints. */
export function nativeRows(path, ...args) {
  const [name, example = name] = path.split("/");
  const flags = ["run", "--quiet", "--release", "--package", `bench-${name}`, "--example", example, "--", ...args];
  const options = { cwd: join(root, "bench/native"), encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync("cargo", flags, options).split("\n").filter(Boolean).map(JSON.parse);
}
