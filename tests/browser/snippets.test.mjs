// Every JavaScript block of the README, the guides and llms.txt runs as a whole module, beside tests/fixtures/guides.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";
import { root } from "../support/paths.mjs";

const guides = readdirSync(join(root, "docs/guides")).map((name) => `docs/guides/${name}`);
const read = (file) => readFileSync(join(root, file), "utf8");
const snippets = (file) => [...read(file).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

const site = await startBrowser({ folders: { "/guides/": join(root, "tests/fixtures/guides") } });
after(site.close);
const page = await site.open();
const html = read("tests/support/blank.html").replace(
  "</body>",
  '<canvas id="game" width="640" height="400"></canvas>',
);
await page.route("**/guides/", (route) => route.fulfill({ contentType: "text/html", body: html }));

for (const file of ["README.md", "README.ko.md", "llms.txt", ...guides]) {
  test(`the snippets of ${file} run`, async () => {
    assert.ok(snippets(file).length > 0 || /editor|bevy/.test(file), "it has no snippet");
    for (const code of snippets(file)) {
      page.errors.length = 0;
      await page.route("**/guides/snippet.js", (route) =>
        route.fulfill({ contentType: "text/javascript", body: code }),
      );
      await page.goto(`${site.url}/guides/`);
      await page.evaluate(() => import("/guides/snippet.js").then(() => new Promise(requestAnimationFrame)));
      await page.mouse.click(200, 120);
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
      assert.deepEqual(page.errors, [], code);
    }
  });
}

test("each guide has a Korean twin with as many snippets, and both end with what to check and tune", () => {
  const ending = (file) => [...read(file).matchAll(/^## (.*)/gm)].slice(-2).map(([, heading]) => heading);
  for (const english of guides.filter((file) => !file.endsWith(".ko.md"))) {
    const korean = english.replace(".md", ".ko.md");
    assert.equal(snippets(korean).length, snippets(english).length, korean);
    assert.match(ending(english).join(), /^How to check it.*,What to tune/, english);
    assert.match(ending(korean).join(), /^확인 방법.*,조절할 값/, korean);
  }
});
