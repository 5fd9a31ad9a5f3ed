#!/usr/bin/env node
import { spawn } from "node:child_process";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { runJob } from "./job.js";
import { serveFolders } from "./static.js";

// Drafts are kept by origin, so the port stays the same from run to run.
const DEFAULT_PORT = "7878";
const JOBS = ["check", "import", "render"];
const USAGE = `2D terrain for games. With no command, opens the level editor.

Usage: npx ttang [--port N] [--no-open]
       npx ttang check FILE|DIR...       List the problems in levels, Tiled maps and LDtk projects
       npx ttang import FILE -o LEVEL    Make a level of a map or a mask picture
       npx ttang render FILE -o OUT.png  Draw a map or a level as a PNG

Each command has --help. \`ttang serve\`, which shares a folder, is in the Rust command: see the README.`;

function openInBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open";
  // Where there is no desktop, the printed URL has to do.
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

async function main(): Promise<void> {
  const words = process.argv.slice(2);
  if (JOBS.includes(words[0])) return runJob(words);
  const { values } = parseArgs({
    options: { port: { type: "string" }, "no-open": { type: "boolean" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return console.log(USAGE);
  const site = fileURLToPath(new URL("../site", import.meta.url));
  const server = await serveFolders({ "/": site }, Number(values.port ?? DEFAULT_PORT));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/editor/`;
  console.log(url);
  if (process.stdout.isTTY && !values["no-open"]) openInBrowser(url);
}

main().catch((error: NodeJS.ErrnoException) => {
  const inUse = error.code === "EADDRINUSE";
  console.error(
    inUse ? "ttang: the port is in use; choose another with --port" : `ttang: ${error.message}\n\n${USAGE}`,
  );
  process.exitCode = 2;
});
