import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root } from "../../tests/support/paths.mjs";

/** Loads one of the packages in bench/peers. A page finds them under /repo/bench/peers/node_modules/. */
export const requirePeer = createRequire(new URL("../peers/", import.meta.url));

/** Runs a script with the Python peers, installing them on first use, and gives the JSON that it prints. */
export function pythonPeer(script, ...args) {
  const venv = join(root, "target/bench-python");
  const python = join(venv, "bin/python");
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", venv], options);
  execFileSync(python, ["-m", "pip", "install", "-qq", "-r", join(root, "bench/peers/requirements.txt")], options);
  const env = { ...process.env, PYGAME_HIDE_SUPPORT_PROMPT: "1" };
  return JSON.parse(execFileSync(python, [join(root, "bench/peers", script), ...args], { ...options, env }));
}
