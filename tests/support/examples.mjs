import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PHONE, startBrowser } from "./browser.mjs";
import { root } from "./paths.mjs";

/** The commands in the examples' README: those for a clone, and those for an installed package. */
export function writtenSteps(name = "README.md") {
  const blocks = readFileSync(join(root, "examples", name), "utf8").matchAll(/```sh\n(.*?)\n```/gs);
  return [...blocks].map(([, commands]) => commands.split("\n"));
}

/** Runs the commands in a folder, the last of which serves the examples, and tries each one by touch. */
export async function assertExamplesOpen(context, folder, commands, env = process.env) {
  let cwd = folder;
  for (const command of commands.slice(0, -1)) {
    if (command.startsWith("cd ")) cwd = join(cwd, command.slice(3));
    else execSync(command, { cwd, env, stdio: "pipe" });
  }
  const isWindows = process.platform === "win32";
  const options = { cwd, env: { ...env, PORT: "0" }, shell: true, detached: !isWindows };
  const npm = spawn(commands.at(-1), { ...options, stdio: ["ignore", "pipe", "inherit"] });
  // The server is a grandchild of the shell.
  context.after(() => (isWindows ? execSync(`taskkill /pid ${npm.pid} /t /f`) : process.kill(-npm.pid)));
  const printed = new Promise((found) =>
    createInterface(npm.stdout).on("line", (line) => /^http/.test(line) && found(line)),
  );
  const url = await Promise.race([printed, once(npm, "exit").then(() => undefined)]);
  assert.ok(url, `${commands.at(-1)} ended without printing a URL`);

  const site = await startBrowser({ args: ["--enable-unsafe-swiftshader"] });
  context.after(site.close);
  const links = await (await site.open(url)).$$eval("a", (all) => all.map(({ href }) => href));
  assert.equal(links.length, 10);
  for (const link of links) {
    const page = await site.open(link, { ...PHONE, deviceScaleFactor: 1 });
    assert.ok(await page.isVisible("#hint"), link);
    await assertAnswersTap(page, link);
    assert.deepEqual(page.errors, [], link);
    await page.close();
  }
}

/** Waits for a spot of ground to be drawn, taps it, and waits for it to look different. */
async function assertAnswersTap(page, link) {
  const box = await page.locator("canvas").boundingBox();
  const isTall = /phaser|pixi/.test(link);
  const share = isTall ? 0.97 : link.includes("rapier") ? 0.9 : link.includes("level") ? 0.5 : 0.59;
  const [x, y] = [Math.round(box.x + 0.38 * box.width), Math.round(box.y + share * box.height)];
  // In a platformer, it is the hero that answers.
  const clip = link.includes("platformer") ? undefined : { x: x - 3, y: y - 3, width: 6, height: 6 };
  const look = async () => (await page.screenshot({ clip })).toString("hex");
  for (let tries = 0; tries < 40; tries++) {
    await page.waitForLoadState("networkidle");
    const before = await look();
    if (before !== (await look())) continue;
    await page.touchscreen.tap(x, y);
    for (let polls = 0; polls < 30; polls++) if ((await look()) !== before) return;
  }
  assert.fail(`${link} does not answer a tap`);
}
