import { execSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** A folder outside the checkout, which goes when `context` ends. */
export function emptyFolder(context) {
  const folder = fs.mkdtempSync(join(tmpdir(), "ttang-install-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The environment of a user's shell, where the named programs are not installed. */
export function shell(...missing) {
  const has = (folder, name) => ["", ".exe"].some((ending) => fs.existsSync(join(folder, name + ending)));
  const folders = process.env.PATH.split(delimiter).filter((folder) => !missing.some((name) => has(folder, name)));
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_|TTANG_|NODE_TEST|P(ath|ATH)$)/.test(name));
  return { ...Object.fromEntries(own), PATH: folders.join(delimiter), NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };
}

/** What a command prints, to either stream. It throws, with that, if the command fails. */
export function run(cwd, command, env = shell()) {
  try {
    return execSync(`${command} 2>&1`, { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  } catch (error) {
    throw new Error(`${command} failed:\n${error.stdout}`);
  }
}
