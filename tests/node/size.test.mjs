import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

/** The gzipped size of a module and of all that it imports. */
function download(url, seen = new Set()) {
  if (seen.has(url.href)) return 0;
  seen.add(url.href);
  const code = readFileSync(url, "utf8");
  const imports = [...code.matchAll(/(?:from|import)\s*"(\.\/[^"]+)"/g)].map(([, path]) => new URL(path, url));
  return imports.reduce((sum, next) => sum + download(next, seen), gzipSync(code).length);
}

test("the ttang entry, wasm included, is under 200 KB gzipped", (context) => {
  const size = download(new URL(import.meta.resolve("ttang")));
  context.diagnostic(`${size} bytes`);
  assert.ok(size < 200_000, `${size} bytes`);
});
