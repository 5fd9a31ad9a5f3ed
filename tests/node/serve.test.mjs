import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PNG } from "pngjs";
import { serveFolders } from "../../dist/bin/static.js";
import { command, needsLinks } from "../support/paths.mjs";
import { serve, startServer } from "../support/serve.mjs";

function level(section, side = 2) {
  const shape = {
    image: { width: 64, height: 64 },
    columns: side,
    rows: side,
    cells: Array(side).fill(".".repeat(side)),
  };
  return JSON.stringify({ format: "ttang-level", version: 1, section, ...shape, start: { x: 8, y: 8 } });
}

/** Serves a folder that holds a.level.json, beside a file that must stay out of reach. */
async function share(context, ...flags) {
  const outer = fs.mkdtempSync(join(tmpdir(), "ttang-"));
  const dir = join(outer, "levels");
  fs.mkdirSync(dir);
  fs.writeFileSync(join(dir, "a.level.json"), level("a"));
  fs.writeFileSync(join(outer, "outside.level.json"), level("outside"));
  const server = await serve(dir, ...flags);
  context.after(() => server.stop().then(() => fs.rmSync(outer, { recursive: true })));
  // Unlike fetch, this sends the path and the headers exactly as given.
  const send = (method, path, headers = {}, body) =>
    new Promise((resolve, reject) => {
      request(server.url, { method, path, headers, agent: false }, (answer) =>
        text(answer).then((body) => resolve({ status: answer.statusCode, headers: answer.headers, body }), reject),
      )
        .on("error", reject)
        .end(body);
    });
  return { ...server, outer, dir, send, read: (name) => fs.readFileSync(join(dir, name), "utf8") };
}

const A = "/files/a.level.json";

test("plain ttang serves the pages and shares no folder", async (context) => {
  const server = await startServer(command, ["--port", "0"]);
  context.after(server.stop);
  for (const page of ["/", "/artillery", "/island", "/dungeon", "/cavern", "/editor", "/editor/"]) {
    assert.match((await fetch(server.url + page)).headers.get("content-type"), /text\/html/, page);
  }
  for (const path of ["/files/", "/files/package.json", "/nothing"]) {
    assert.equal((await fetch(server.url + path)).status, 404, path);
  }
});

test("files are revalidated by their bytes, listed, and truly missing", async (context) => {
  const { send, dir } = await share(context);
  const { headers, body } = await send("GET", A);
  assert.deepEqual([body, headers["cache-control"]], [level("a"), "no-cache"]);
  assert.equal((await send("GET", A, { "if-none-match": headers.etag })).status, 304);
  fs.writeFileSync(join(dir, "a.level.json"), level("b"));
  assert.equal((await send("GET", A, { "if-none-match": headers.etag })).body, level("b"));
  assert.equal((await send("GET", "/files/b.level.json")).status, 404);
  const { files } = JSON.parse((await send("GET", "/files/")).body);
  assert.deepEqual(files, [{ path: "a.level.json", size: level("b").length }]);
});

test("both servers answer conditional GET and HEAD as RFC 9110 says", async (context) => {
  const { url, dir } = await share(context);
  const node = await serveFolders({ "/": dir }, 0);
  context.after(() => node.close().closeAllConnections());
  const plain = `http://127.0.0.1:${node.address().port}/a.level.json`;
  for (const file of [url + A, `${url}/files/`, `${url}/editor`, plain]) {
    const whole = await fetch(file);
    const [etag, { byteLength }] = [whole.headers.get("etag"), await whole.arrayBuffer()];
    const cases = [
      [{ "if-none-match": `"x", W/${etag}` }, 304],
      [{ "if-none-match": "*" }, 304],
      [{ "if-none-match": '"x"', "if-modified-since": "Fri, 01 Jan 2100 00:00:00 GMT" }, 200],
      [{ "if-match": `"x", ${etag}` }, 200],
      [{ "if-match": "*", "if-none-match": etag }, 304],
      [{ "if-match": `W/${etag}` }, 412],
      [{ "if-match": '"x"', "if-none-match": etag }, 412],
    ];
    for (const method of ["GET", "HEAD"]) {
      for (const [headers, status] of cases) {
        const answer = await fetch(file, { method, headers });
        await answer.arrayBuffer();
        assert.equal(answer.status, status, `${method} ${file} ${JSON.stringify(headers)}`);
        if (status !== 412) assert.equal(answer.headers.get("etag"), etag);
        if (status === 200) assert.equal(answer.headers.get("content-length"), `${byteLength}`);
      }
    }
    assert.equal((await fetch(`${file}x`, { headers: { "if-match": "*" } })).status, 404);
  }
  assert.equal((await fetch(plain, { method: "PUT", body: level("b") })).status, 405);
});

test("replacing takes the current tag, and creating never overwrites", async (context) => {
  const { send, read } = await share(context);
  const { etag } = (await send("GET", A)).headers;
  const refused = [
    [{}, 428],
    [{ "if-none-match": '"x"' }, 428],
    [{ "if-match": etag, "if-none-match": `W/${etag}` }, 412],
    [{ "if-match": etag, "content-range": "bytes 0-1/2" }, 400],
    [{ "if-none-match": "*" }, 412],
    [{ "if-match": '"old"' }, 412],
    [{ "if-match": `W/${etag}` }, 412],
    [{ "if-match": "junk" }, 412],
  ];
  for (const [headers, status] of refused) assert.equal((await send("PUT", A, headers, level("b"))).status, status);
  assert.equal(read("a.level.json"), level("a"));

  const saved = await send("PUT", A, { "if-match": etag }, level("b"));
  assert.deepEqual([saved.status, saved.headers.etag], [204, (await send("GET", A)).headers.etag]);
  const hangul = encodeURI("/files/지하 1층/동굴.level.json");
  assert.equal((await send("PUT", hangul, { "if-match": "*" }, level("c"))).status, 412);
  assert.equal((await send("PUT", hangul, {}, level("c"))).status, 201);
  assert.equal(read("지하 1층/동굴.level.json"), level("c"));
});

test("of racing saves, exactly one wins", async (context) => {
  const { send, read } = await share(context);
  const { etag } = (await send("GET", A)).headers;
  const bodies = Array.from({ length: 12 }, (_, index) => level(`racer-${index}`));
  const answers = await Promise.all(bodies.map((body) => send("PUT", A, { "if-match": etag }, body)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [204, ...Array(11).fill(412)]);
  assert.equal(read("a.level.json"), bodies[answers.findIndex(({ status }) => status === 204)]);
});

test("a server killed during saves leaves a whole level", async (context) => {
  const versions = [level("a"), level("b", 700), level("c", 700)];
  for (const delay of [10, 35, 80, 150]) {
    const { send, read, stop } = await share(context);
    const saving = (async () => {
      for (let turn = 0; turn < 1000; turn++) await send("PUT", A, { "if-match": "*" }, versions[1 + (turn % 2)]);
    })().catch(() => {});
    await sleep(delay);
    await stop();
    await saving;
    assert.ok(versions.includes(read("a.level.json")));
  }
});

test("only well-formed levels and pictures are saved", async (context) => {
  const { send, dir } = await share(context);
  const png = PNG.sync.write(new PNG({ width: 40, height: 30 }));
  const cases = [
    ["b.level.json", "{}", 422],
    ["b.level.json", level("b").slice(0, -5), 422],
    ["b.png", png.subarray(0, 50), 422],
    ["b.png", "<script></script>", 422],
    ["b.html", "<p>", 415],
    ["b.png", png, 201],
    ["walled.level.json", level("b").replaceAll('".."', '"##"'), 201],
    ["wide.level.json", Buffer.from(`\ufeff${level("b")}`, "utf16le"), 201],
  ];
  for (const [name, body, status] of cases)
    assert.equal((await send("PUT", `/files/${name}`, {}, body)).status, status, name);
  assert.equal((await send("PUT", "/files/c.png", { "content-length": 129 << 20 })).status, 413);
  assert.deepEqual(fs.readdirSync(dir).sort(), ["a.level.json", "b.png", "walled.level.json", "wide.level.json"]);
});

test("nothing outside the folder, and nothing hidden, is read or written", async (context) => {
  const { send, dir, outer } = await share(context);
  fs.writeFileSync(join(dir, ".hidden.level.json"), level("hidden"));
  if (needsLinks.skip) context.diagnostic(`skipped the links: ${needsLinks.skip}`);
  else {
    fs.symlinkSync(outer, join(dir, "up"));
    fs.symlinkSync(join(outer, "outside.level.json"), join(dir, "link.level.json"));
    fs.symlinkSync(join(outer, "new.level.json"), join(dir, "dangling.level.json"));
    fs.symlinkSync(join(dir, ".hidden.level.json"), join(dir, "shown.level.json"));
  }
  const stems = ["../outside", "%2e%2e/outside", "..%2Foutside", "..%5Coutside", `${outer}/outside`];
  const links = needsLinks.skip ? [] : ["up/outside", "up/new", "link", "dangling", "shown"];
  for (const stem of [...stems, ...links, ".hidden", "%2Ehidden", "a%00"]) {
    const path = `/files/${stem}.level.json`;
    assert.equal((await send("GET", path)).status, 404, path);
    for (const headers of [{}, { "if-match": "*" }]) {
      assert.equal((await send("PUT", path, headers, level("b"))).status, 404, path);
    }
  }
  assert.deepEqual(fs.readdirSync(outer).sort(), ["levels", "outside.level.json"]);
  assert.equal(JSON.parse((await send("GET", "/files/")).body).files.length, 1);
});

test("foreign hosts are refused, and foreign origins neither write nor read unasked", async (context) => {
  const { send, url } = await share(context, "--allow-origin", "http://localhost:5173");
  for (const host of ["game.example", "localhost.game.example"])
    assert.equal((await send("GET", A, { host })).status, 403);
  for (const origin of ["http://game.example", "null", "http://localhost:5173"]) {
    assert.equal((await send("PUT", A, { origin, "if-match": "*" }, level("b"))).status, 403);
    const allowed = (await send("GET", A, { origin })).headers["access-control-allow-origin"];
    assert.equal(allowed, origin === "http://localhost:5173" ? origin : undefined);
  }
  assert.equal((await send("PUT", A, { origin: url, "if-match": "*" }, level("b"))).status, 204);
});

test("on the local network the folder takes the printed token", async (context) => {
  const { send, printed } = await share(context, "--lan");
  for (const path of [A, "/files/", `${A}?watch`, `${A}?token=0`]) assert.equal((await send("GET", path)).status, 403);
  assert.equal((await send("PUT", "/files/b.level.json", {}, level("b"))).status, 403);
  const [cookie] = (await send("GET", `/${new URL(printed).search}`)).headers["set-cookie"][0].split(";");
  assert.equal((await send("GET", A, { cookie })).status, 200);
});

test("a watcher hears of saves by any program", async (context) => {
  const { send, url, dir } = await share(context);
  const events = (await fetch(`${url}${A}?watch`)).body.pipeThrough(new TextDecoderStream()).getReader();
  const saves = [
    () => {},
    () => fs.writeFileSync(join(dir, "a.level.json"), level("b")),
    () => send("PUT", A, { "if-match": "*" }, level("c")),
  ];
  for (const save of saves) {
    await save();
    assert.equal((await events.read()).value, `event: change\ndata: ${(await send("GET", A)).headers.etag}\n\n`);
  }
  await events.cancel();
});

test("a port in use and a missing folder get plain messages", async (context) => {
  const { url, dir } = await share(context);
  const cases = [
    [["--port", new URL(url).port], /^ttang: port \d+ is in use/],
    [["serve", join(dir, "nowhere")], /^ttang: there is no folder .*nowhere\n$/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = spawnSync(command, args, { encoding: "utf8" });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
