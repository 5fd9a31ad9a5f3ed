import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { command } from "./paths.mjs";

/** Runs a program that prints its URL first. `stop` kills it without warning. */
export async function startServer(program, args, options = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"], ...options });
  const exited = once(child, "exit");
  const failed = exited.then(([status]) => Promise.reject(new Error(`${program} exited with ${status}`)));
  const [printed] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return {
    printed,
    url: new URL(printed).origin,
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** Runs `ttang serve` on a free port. */
export const serve = (...args) => startServer(command, ["serve", ...args, "--port", "0"]);
