import { readFile, stat } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

/** Serves folders, read-only, on loopback. Each key is a URL prefix that ends in "/"; the first that matches wins. */
export function serveFolders(folders: Record<string, string>, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    try {
      const file = await locate(folders, decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname));
      const body = await readFile(file);
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "cache-control": "no-cache" }).end(body);
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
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
