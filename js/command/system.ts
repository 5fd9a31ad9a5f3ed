// The file system for the command's WebAssembly, in a worker. crates/ttang-cli/src/system/node.rs is the other half.
// That code knows only "/" between the parts of a path.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { parentPort } from "node:worker_threads";
import type { Report } from "../bin/job.js";

export const isWindows = (): boolean => process.platform === "win32";
export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

export const stat = (path: string): fs.Stats => worded(() => fs.statSync(path));
export const read = (path: string): Uint8Array => worded(() => fs.readFileSync(path));
export const realPath = (path: string): string => withSlashes(worded(() => fs.realpathSync.native(path)));

/** The names in a folder, with "/" after those of folders. */
export function list(folder: string): string[] {
  const entries = worded(() => fs.readdirSync(folder, { withFileTypes: true }));
  return entries.map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
}

export function print(stream: "stdout" | "stderr", bytes: Uint8Array): void {
  report({ stream, bytes: bytes.slice() });
}

export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A hidden file with the permissions of its target, whose name it takes once it is complete. */
export class StagedFile {
  readonly #path: string;
  readonly #descriptor: number;
  #isOpen = true;

  constructor(folder: string, target: string) {
    this.#path = resolve(folder, `.ttang-${randomBytes(6).toString("hex")}`);
    report({ staged: this.#path });
    this.#descriptor = fs.openSync(this.#path, "wx");
    if (fs.existsSync(target)) fs.fchmodSync(this.#descriptor, fs.statSync(target).mode);
  }

  write(bytes: Uint8Array): number {
    return worded(() => fs.writeSync(this.#descriptor, bytes));
  }

  sync(): void {
    worded(() => fs.fsyncSync(this.#descriptor));
  }

  rename(target: string, replaces: boolean): void {
    worded(() => {
      if (this.#isOpen) fs.closeSync(this.#descriptor);
      this.#isOpen = false;
      if (!replaces && fs.lstatSync(target, { throwIfNoEntry: false })) {
        throw Object.assign(new Error("it exists"), { code: "EEXIST" });
      }
      fs.renameSync(this.#path, target);
    });
  }
}

function report(message: Report): void {
  parentPort?.postMessage(message);
}

/** Words a failure as Rust does. */
function worded<Value>(call: () => Value): Value {
  try {
    return call();
  } catch (thrown) {
    const error = thrown as NodeJS.ErrnoException;
    const [, text] = getSystemErrorMap().get(error.errno ?? 0) ?? [];
    const number = isWindows() ? "" : ` (os error ${-Number(error.errno)})`;
    if (text) error.message = text[0].toUpperCase() + text.slice(1) + number;
    throw error;
  }
}
