import { WebSocket, WebSocketServer } from "ws";
// 내 프로젝트에서는 from "ttang" / In your own project: from "ttang"
import { init, Terrain } from "../../dist/site/ttang/index.js";

await init();

/** HTTP 서버에서 게임을 엽니다. / Runs the game on an HTTP server that is listening. */
export function hostGame(server) {
  const terrain = Terrain.generate(280, 175, { seed: 5, caves: 0, art: { scale: 3, topOnly: true } });

  // 다른 사이트의 페이지는 들어올 수 없습니다 / A page of another site may not join
  const origins = ["localhost", "127.0.0.1"].map((host) => new URL(`http://${host}:${server.address().port}`).origin);
  const players = new WebSocketServer({
    server,
    maxPayload: 100,
    verifyClient: ({ origin }) => origins.includes(origin),
  });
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
}
