// No work is ever lost: conflicts, drafts, a server that dies, and saving with no server at all.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PC, PHONE } from "../support/browser.mjs";
import {
  at,
  createLevel,
  drafted,
  drag,
  drop,
  opened,
  picture,
  privateDisk,
  save,
  saveState,
  startEditor,
  swipe,
} from "../support/editor.mjs";
import { levelText } from "../support/levels.mjs";

const { served, visit, open } = await startEditor();
const { file } = served;

const oneRow = (cells, more = {}) =>
  levelText([cells], { image: { width: 240, height: 60 }, start: { x: 210, y: 30 }, ...more });

test("a level that is opened and saved unchanged has the same bytes", async (t) => {
  const text = `\ufeff${oneRow("#...", { section: "지하", mine: [1] }).replaceAll(",", ",\r\n\t")}`;
  for (const encoding of ["utf8", "utf16le"]) {
    const page = await open(t, encoding, Buffer.from(text, encoding));
    await drag(page, [at(1, 0)]);
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Control+s");
    await page.waitForSelector(".notice[role=status]");
    assert.deepEqual(readFileSync(file(encoding)), Buffer.from(text, encoding));
  }
});

test("a level with its start in a wall is saved and opened again, and not played", async (t) => {
  const page = await open(t, "unfinished", oneRow("...."));
  await drag(page, [at(3, 0)]);
  await save(page);
  await page.reload();
  await page.waitForSelector("[data-code=start-in-wall]");
  await page.keyboard.press("p");
  assert.match(await page.textContent("[role=alert]"), /start is in a wall/);
});

test("a file that cannot be opened says where and why", async (t) => {
  const page = await visit(t);
  await drop(page, { "bad.level.json": oneRow("..x.") });
  assert.match(await page.textContent("[role=alert]"), /bad\.level\.json: line 12.*"x"/);
  // 땅 in the Windows code page. Opened anyway, it would be saved as rubble.
  await drop(page, { "old.level.json": Buffer.from(oneRow("....", { section: "\xb6\xa5" }), "latin1") });
  await page.waitForSelector("[role=alert]:has-text('old.level.json is not UTF-8')");
  await drop(page, { "bad.png": "not a picture" });
  await page.waitForSelector("[role=alert]:has-text('bad.png cannot be decoded')");
});

for (const [name, device, paint] of [
  ["mouse", PC, drag],
  ["touch", PHONE, swipe],
]) {
  test(`when the file changed on disk the user chooses, by ${name}`, async (t) => {
    const page = await open(t, name, oneRow("...."), device);
    const conflict = async (level, column, theirs, choice) => {
      await paint(page, [at(column, 0)]);
      writeFileSync(file(level), oneRow(theirs));
      await page.click("#save");
      await page.waitForSelector("#conflict");
      assert.equal(served.level(level).cells[0], theirs);
      await page.click(`#conflict-${choice}`);
      await saveState(page, choice === "close" ? "unsaved" : "saved");
      return served.level(level).cells[0];
    };
    assert.equal(await conflict(name, 0, "7...", "close"), "7...");
    assert.equal(await conflict(name, 0, "9...", "mine"), "#...");
    assert.equal(await conflict(name, 1, "3...", "copy"), "3...");
    assert.equal(served.level(`${name}-2`).cells[0], "##..");
    assert.equal(await conflict(`${name}-2`, 2, "1...", "theirs"), "1...");
    await page.click("#close-level");
    await page.click("#drafts .entry");
    await opened(page);
    await page.click("#save");
    await page.click("#conflict-mine");
    await saveState(page, "saved");
    assert.equal(served.level(`${name}-2`).cells[0], "###.");
  });

  test(`unsaved edits are offered back after a reload, by ${name}`, async (t) => {
    const page = await open(t, `reload-${name}`, oneRow("...."), device);
    await paint(page, [at(0, 0), at(1, 0)]);
    await page.reload();
    await page.click("#recover-draft");
    await saveState(page, "unsaved");
    await page.click("#save");
    await saveState(page, "saved");
    assert.equal(served.level(`reload-${name}`).cells[0], "##..");
    await page.click("#close-level");
    await page.waitForSelector("#levels .entry");
    assert.equal(await page.locator("#drafts .entry").count(), 0);
  });
}

test("a level that was never saved survives a crash, with its picture", async (t) => {
  const page = await visit(t);
  const bytes = picture(240, 60);
  await createLevel(page, "crash.png", bytes, 4, 1);
  await drag(page, [at(0, 0)]);
  await drafted(page, "#...");
  const crashed = page.waitForEvent("crash");
  (await page.context().newCDPSession(page)).send("Page.crash").catch(() => {});
  await crashed;

  const next = await page.context().newPage();
  await next.goto(`${served.url}/editor`);
  await next.click("#drafts .entry");
  await opened(next);
  await save(next);
  assert.deepEqual([served.level("crash").cells, readFileSync(join(served.path, "crash.png"))], [["#..."], bytes]);
});

test("when the server is killed during saves, the file is whole, the cause is given and the edits are kept", async (t) => {
  const page = await open(t, "killed", oneRow("...."));
  const states = ["....", "#...", "##..", "###."];
  for (const [column, moment] of ["request", "response", "request"].entries()) {
    await drag(page, [at(column, 0)]);
    // The server dies as the request leaves, or else after writing and before its answer gets through.
    await page.route(
      "**/files/killed*",
      async (route) => {
        if (moment === "response") await route.fetch();
        await Promise.all([served.kill(), moment === "response" ? route.abort() : route.continue()]);
      },
      { times: 1 },
    );
    await page.keyboard.press("Control+s");
    await page.waitForSelector(".notice");
    assert.ok(states.slice(0, column + 2).includes(served.level("killed").cells[0]));
    await served.kill();
    await page.keyboard.press("Control+s");
    await page.waitForSelector("[role=alert]:has-text('The server does not answer')");
    await served.restart();
    await page.click("#dismiss");
  }
  await save(page);
  assert.equal(served.level("killed").cells[0], "###.");
});

test("a save passes a proxy that weakens ETags, and is never reported done by a stranger", async (t) => {
  const page = await open(t, "proxied", oneRow("...."));
  let answer;
  await page.route("**/files/proxied*", (route) => answer(route));
  const retagged = (change) => async (route) => {
    const response = await route.fetch();
    const { etag, ...headers } = response.headers();
    await route.fulfill({ response, headers: { ...headers, etag: change(etag) } });
  };
  answer = retagged((etag) => `W/${etag}`);
  for (const column of [0, 1]) {
    await drag(page, [at(column, 0)]);
    await save(page);
  }
  answer = retagged(() => '"the-proxy"');
  await drag(page, [at(2, 0)]);
  await save(page);
  await page.keyboard.press("Control+z");
  for (const [next, cause] of [
    [answer, "A proxy may be rewriting"],
    [(route) => route.fulfill({ contentType: "text/html", body: "Sign in" }), "not from ttang serve"],
    [(route) => route.fulfill({ status: 303, headers: { location: "/editor/" } }), "not from ttang serve"],
  ]) {
    answer = next;
    await page.keyboard.press("Control+s");
    await page.waitForSelector(`[role=alert]:has-text("${cause}")`);
    await saveState(page, "unsaved");
    await page.click("#dismiss");
  }
  assert.equal(served.level("proxied").cells[0], "###.");
});

test("on a static host with no File System Access, saving downloads the level", async (t) => {
  const page = await visit(t, "/editor/");
  await page.evaluate(() => Object.assign(window, { showSaveFilePicker: undefined }));
  await createLevel(page, "plain.png", picture(240, 60), 4, 1);
  await drag(page, [at(1, 0)]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  assert.equal(download.suggestedFilename(), "plain.level.json");
  assert.deepEqual(JSON.parse(readFileSync(await download.path(), "utf8")).cells, [".#.."]);
});

test("on a static host, File System Access saves in place and notices a change on disk", async (t) => {
  const page = await visit(t, "/editor/");
  const onDisk = await privateDisk(page);
  await createLevel(page, "local.png", picture(240, 60), 4, 1);
  for (const column of [0, 1]) {
    await drag(page, [at(column, 0)]);
    await save(page);
  }
  assert.match(await onDisk("local.level.json"), /"##\.\."/);
  await onDisk("local.level.json", oneRow("7..."));
  await drag(page, [at(2, 0)]);
  await page.keyboard.press("Control+s");
  await page.click("#conflict-mine");
  await saveState(page, "saved");
  assert.match(await onDisk("local.level.json"), /"###\."/);

  await page.click("#close-level");
  await page.click("#choose-folder");
  await page.click("#levels .entry");
  await saveState(page, "unsaved");
  await save(page);
  assert.match(await onDisk("local.png"), /PNG/);
});
