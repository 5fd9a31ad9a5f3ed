// Drafts among several tabs, and a level's picture, which is part of the work.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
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
} from "../support/editor.mjs";
import { levelText } from "../support/levels.mjs";

const { served, visit, edit, open } = await startEditor();
const inFolder = (name) => join(served.path, name);

/** A BMP of 2 × 1 pixels, which browsers read and the engine does not. */
const BMP = Buffer.from(
  "424d3e0000000000000036000000280000000200000001000000010018000000000008000000000000000000000000000000000000000000ff00ff000000",
  "hex",
);

test("work that is open in one tab is not a draft in another, until that tab closes", async (t) => {
  const page = await open(t, "live", levelText(["...."]));
  await drag(page, [[2.5, 0.5]]);
  await drafted(page, "..#.");
  const other = await page.context().newPage();
  await other.goto(`${served.url}/editor`);
  await other.waitForSelector("#drafts[data-listed='']", { state: "attached" });
  await other.click("#levels button:has-text('live.level.json')");
  await saveState(other, "saved");
  await page.close();
  await other.click("#close-level");
  await other.waitForSelector("#drafts .entry:has-text('live.level.json')");
});

test("a draft that has been deleted behind a tab's back is written again as it leaves", async (t) => {
  const page = await open(t, "deleted", levelText(["...."]));
  await drag(page, [[2.5, 0.5]]);
  await drafted(page, "..#.");
  await page.evaluate(async () => {
    const { listDrafts, removeDraft } = await import("/editor/storage/drafts.js");
    await removeDraft((await listDrafts())[0].id);
  });
  await page.reload();
  await page.click("#recover-draft");
  await opened(page);
  await save(page);
  assert.deepEqual(served.level("deleted").cells, ["..#."]);
});

test("the picture of a level saved as a lone file comes back, and can be put in its folder", async (t) => {
  const page = await visit(t, "/editor/");
  const onDisk = await privateDisk(page, "temple.level.json");
  await page.click("#sample");
  await opened(page);
  await save(page);
  await page.reload();
  await page.click("#choose-level");
  await page.click("[data-code=picture-unsaved]");
  await page.waitForSelector("#problems .fine");
  assert.match(await onDisk("temple.png"), /PNG/);

  await page.reload();
  await page.waitForSelector("#levels .entry:has-text('temple')");
  await page.click("#choose-level");
  await page.waitForSelector("#problems .fine");
  assert.equal(await page.textContent("#save-state"), "Saved");
});

test("a picture is saved in a format that games read, under a name that says so", async (t) => {
  const page = await visit(t);
  const jpeg = await page.evaluate(() => document.createElement("canvas").toDataURL("image/jpeg").split(",")[1]);
  for (const [name, bytes, src, start] of [
    ["disguised.jpg", BMP, "disguised.png", "89504e47"],
    ["photo.jfif", Buffer.from(jpeg, "base64"), "photo.jfif", "ffd8ff"],
  ]) {
    await createLevel(page, name, bytes, 2, 1);
    await save(page);
    assert.equal(served.level(name.split(".")[0]).image.src, src);
    assert.ok(readFileSync(inFolder(src)).toString("hex").startsWith(start));
    await page.click("#close-level");
  }
});

test("a level is not saved while its picture is refused or deleted", async (t) => {
  const { page } = await edit(t, "both");
  await page.route("**/files/both.png", (route) =>
    route.fulfill({ status: route.request().method() === "PUT" ? 507 : 404 }),
  );
  await page.click("#language");
  await page.keyboard.press("Control+s");
  await page.waitForSelector("[role=alert]:has-text('both.png: 저장 공간이 모자랍니다')");
  await saveState(page, "unsaved");
  await page.unrouteAll();
  await save(page);

  rmSync(inFolder("both.png"));
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await saveState(page, "unsaved");
  await save(page);
  assert.deepEqual(readFileSync(inFolder("both.png")), picture(720, 360));
});

test("a draft that meets another folder at the same address brings its picture", async (t) => {
  const { page } = await edit(t, "moved");
  await save(page);
  await drag(page, [at(0, 0)]);
  await page.click("#close-level");
  await page.waitForSelector("#drafts .entry");
  rmSync(served.file("moved"));
  writeFileSync(inFolder("moved.png"), picture(8, 8));
  await page.click("#drafts .entry");
  await opened(page);
  await save(page);
  assert.deepEqual(readFileSync(inFolder(served.level("moved").image.src)), picture(720, 360));
  assert.deepEqual(readFileSync(inFolder("moved.png")), picture(8, 8));
});

test("a level that is dropped under any name is saved as a level, with its bytes", async (t) => {
  const [page, text] = [await visit(t), levelText(["#..."], { section: "plain" })];
  await drop(page, { "plain.json": text });
  await saveState(page, "unsaved");
  await save(page);
  assert.deepEqual([readFileSync(served.file("plain"), "utf8"), existsSync(inFolder("plain.json"))], [text, false]);
});

test("Back returns to the list and keeps the work, and Forward offers it again", async (t) => {
  writeFileSync(served.file("back"), levelText(["...."]));
  const page = await visit(t, `${served.url}/editor?level=back.level.json`);
  await opened(page);
  await drag(page, [[2.5, 0.5]]);
  await page.goBack();
  await page.waitForSelector("#drafts .entry:has-text('back.level.json')");
  await page.goForward();
  await page.click("#recover-draft");
  await saveState(page, "unsaved");
  await page.goBack();
  await page.click("#sample");
  await opened(page);
  await page.goBack();
  await page.waitForSelector("#drafts .entry:has-text('temple.level.json')");
});

test("in Korean, a file that cannot be opened says why in Korean", async (t) => {
  const page = await visit(t, undefined, { locale: "ko-KR" });
  await drop(page, { "bad.level.json": levelText(["..x."]) });
  assert.match(await page.textContent("[role=alert]"), /bad\.level\.json: 12행.*칸으로 쓸 수 없는 글자/);
});
