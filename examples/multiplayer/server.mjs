// `node server.mjs`를 실행하고, 출력된 주소를 창 두 개에서 여세요 / Run it, and open the URL in two windows
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { init, Terrain } from "ttang";
import { WebSocket, WebSocketServer } from "ws";

await init();
const terrain = Terrain.generate(280, 175, { seed: 5, caves: 0, art: { scale: 3, topOnly: true } });

// 페이지와 ttang 모듈만 내보냅니다 / Serves the page and ttang's modules, and nothing else
const server = createServer(async (request, response) => {
  const name = /^\/ttang\/([\w-]+\.js)$/.exec(request.url)?.[1];
  const file = name ? new URL(name, import.meta.resolve("ttang")) : new URL("index.html", import.meta.url);
  const body = await readFile(file).catch(() => null);
  response.writeHead(body ? 200 : 404, { "content-type": name ? "text/javascript" : "text/html" }).end(body);
});
await new Promise((resolve) => server.listen(Number(process.env.PORT ?? 8080), "127.0.0.1", resolve));
const url = `http://127.0.0.1:${server.address().port}`;
console.log(url);

const players = new WebSocketServer({ server, maxPayload: 100, verifyClient: ({ origin }) => origin === url });
players.on("connection", (player) => {
  // 늦게 들어와도 지금의 지형을 통째로 받습니다 / However late it joins, a player gets the terrain as it is now
  player.send(terrain.save());
  player.on("error", () => player.terminate());
  player.on("message", (message) => {
    const [x, y] = String(message).split(",").map(Number);
    if (!Number.isFinite(x) || !Number.isFinite(y)) return;

    // 그 뒤로는 바뀐 부분만 받습니다 / After that, everyone gets only what changed
    const before = terrain.snapshot();
    terrain.explode(x, y, 15);
    const changes = terrain.changesSince(before);
    before.free();
    for (const other of players.clients) if (other.readyState === WebSocket.OPEN) other.send(changes);
  });
});
