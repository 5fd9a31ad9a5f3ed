import { rmSync } from "node:fs";
import { Worker } from "node:worker_threads";

/** What the worker sends: text to print, or the path of a hidden file that it is about to make. */
export type Report = { stream: "stdout" | "stderr"; bytes: Uint8Array } | { staged: string };

/** Runs `check`, `import` or `render`. The WebAssembly never yields, so it gets a worker, and this thread hears Ctrl-C. */
export function runJob(words: string[]): void {
  const worker = new Worker(new URL("worker.js", import.meta.url), { workerData: words });
  const staged: string[] = [];
  let failure: number | undefined;
  const fail = (cause: string): void => {
    if (failure === undefined) console.error(`ttang: ${cause}`);
    process.exitCode = failure ??= 1;
  };

  worker.on("message", (report: Report) => {
    if ("staged" in report) staged.push(report.staged);
    else process[report.stream].write(report.bytes);
  });
  worker.on("error", ({ name, message }: Error) =>
    fail(
      name === "RuntimeError" ? "stopped: npx ttang has 4 GiB of memory, and the Rust command may have more" : message,
    ),
  );
  worker.on("exit", (code) => {
    for (const path of staged) rmSync(path, { force: true });
    process.exitCode = failure ?? code;
  });
  // A reader that stops early, as `head` does, is no failure.
  process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    if (code !== "EPIPE") fail(`cannot write to the standard output: ${message}`);
  });
  process.stderr.on("error", () => {});
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      failure = 130;
      worker.terminate();
    });
  }
}
