import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "./paths.mjs";

const options = { cwd: join(root, "crates/bevy_ttang"), encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };

/** Runs cargo on bevy_ttang. */
export const cargo = (command, ...args) => execFileSync("cargo", [command, "--quiet", "--locked", ...args], options);

/** Runs one of its examples under Xvfb, which needs a Vulkan driver such as Mesa's, and gives what it prints. */
export function runExample(name, ...args) {
  const screen = ["--auto-servernum", "--server-args=-screen 0 1280x720x24"];
  return execFileSync(
    "xvfb-run",
    [...screen, "cargo", "run", "--quiet", "--locked", "--example", name, ...args],
    options,
  );
}
