import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { createServer, type Server, STATUS_CODES } from "node:http";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".png": "image/png",
};

/** Serves folders, read-only, on loopback. Each key is a URL prefix that ends in "/"; the first that matches wins. */
export function serveFolders(folders: Record<string, string>, port: number): Promise<Server> {
  const server = createServer(async ({ method, url = "/", headers }, response) => {
    const refuse = (status: number, fields = {}) =>
      response.writeHead(status, { "content-type": "text/plain", ...fields }).end(`${STATUS_CODES[status]}\n`);
    if (method !== "GET" && method !== "HEAD") return refuse(405, { allow: "GET, HEAD" });
    try {
      const file = await locate(folders, decodeURIComponent(new URL(url, "http://localhost").pathname));
      const body = await readFile(file);
      const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
      const names = (field: string | undefined, ...tags: string[]) =>
        field?.split(",").some((tag) => ["*", ...tags].includes(tag.trim()));
      if (names(headers["if-match"], etag) === false) return refuse(412);
      const fields = { etag, "cache-control": "no-cache" };
      if (names(headers["if-none-match"], etag, `W/${etag}`)) return response.writeHead(304, fields).end();
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      return response.writeHead(200, { ...fields, "content-type": type, "content-length": body.length }).end(body);
    } catch {
      return refuse(404);
    }
  });
  return new Promise((resolve, reject) =>
    server.once("error", reject).listen(port, "127.0.0.1", () => resolve(server)),
  );
}

async function locate(folders: Record<string, string>, path: string): Promise<string> {
  const mount = Object.entries(folders).find(([prefix]) => path.startsWith(prefix));
  if (!mount || /[/\\]\./.test(path)) throw new Error("outside the folders, or hidden");
  const file = join(mount[1], path.slice(mount[0].length));
  return (await stat(file)).isDirectory() ? join(file, "index.html") : file;
}
