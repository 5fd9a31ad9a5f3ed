import RAPIER from "@dimforge/rapier2d-compat";
import { Clock, init, Renderer, Terrain } from "ttang";
import { loosePieces, Outlines, removePiece } from "ttang/physics";

await Promise.all([init(), RAPIER.init()]);
if (RAPIER.version().localeCompare("0.12", "en", { numeric: true }) < 0) {
  throw new RangeError(`this example works with Rapier 0.12 and later, and this is Rapier ${RAPIER.version()}`);
}
// 0.21부터는 선의 안쪽과 바깥쪽을 구별합니다 / From 0.21 on, a line knows its inside from its outside.
const ONE_SIDED = RAPIER.PolylineFlags?.ORIENTED;
const canvas = document.querySelector("#game");
const ctx = canvas.getContext("2d");
const ZOOM = 2; // 한 칸의 픽셀 수 / pixels a cell
const METRES = 0.1; // 한 칸의 길이 / metres a cell

export const terrain = Terrain.generate(480, 270, { seed: 3, caves: 0, art: { scale: ZOOM } });
const renderer = new Renderer(terrain);
const outlines = new Outlines(terrain, { scale: METRES });
const clock = new Clock();
const world = new RAPIER.World({ x: 0, y: 20 }); // y는 아래쪽 / y runs down
world.timestep = clock.step;

// 양옆과 바닥을 막는다 / Close the sides and the bottom.
const [right, bottom] = [terrain.width * METRES, terrain.height * METRES];
world.createCollider(RAPIER.ColliderDesc.polyline(Float32Array.of(0, 0, 0, bottom, right, bottom, right, 0)));

// 바뀐 구역의 충돌체만 갈아 끼운다 / Replace the colliders of the changed regions only.
const colliders = new Map();
function followTerrain() {
  for (const { id, chains } of outlines.update()) {
    for (const collider of colliders.get(id) ?? []) world.removeCollider(collider, true);
    const shapes = chains.map(({ points }) => RAPIER.ColliderDesc.polyline(points, null, ONE_SIDED));
    colliders.set(
      id,
      shapes.map((shape) => world.createCollider(shape)),
    );
  }
}

// 상자와 공을 땅 위에 놓는다 / Put crates and balls on the ground.
export const things = terrain
  .spawnPlaces({ width: 12, height: 12 }, { count: 16, spacing: 20 })
  .map(({ x, y }, index) => {
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x * METRES, (y - 7) * METRES));
    const isBall = index % 2 === 0;
    world.createCollider(isBall ? RAPIER.ColliderDesc.ball(0.5) : RAPIER.ColliderDesc.cuboid(0.5, 0.5), body);
    body.setAngularDamping(1);
    return { body, isBall };
  });

canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  const cells = terrain.width / canvas.clientWidth;
  terrain.explode(offsetX * cells, offsetY * cells, 24);
  // 떨어져 나간 조각은 치운다 / Clear away what came loose.
  for (const piece of loosePieces(terrain)) removePiece(terrain, piece);
});

function drawThing({ body, isBall }) {
  const { x, y } = body.translation();
  ctx.save();
  ctx.scale(ZOOM / METRES, ZOOM / METRES);
  ctx.translate(x, y);
  ctx.rotate(body.rotation());
  const shape = new Path2D(isBall ? "M-.5 0A.5 .5 0 0 0 .5 0A.5 .5 0 0 0 -.5 0H.5" : "M-.5-.5h1v1h-1zl1 1m0-1l-1 1");
  Object.assign(ctx, { fillStyle: isBall ? "#ef5b5b" : "#e8b462", strokeStyle: "#4a2c1a", lineWidth: 0.08 });
  ctx.fill(shape);
  ctx.stroke(shape);
  ctx.restore();
}

requestAnimationFrame(function frame(now) {
  followTerrain();
  for (let steps = clock.tick(now); steps > 0; steps--) world.step();
  ctx.clearRect(0, 0, canvas.width, canvas.height);
  renderer.draw(ctx, { x: 0, y: 0, zoom: ZOOM });
  things.forEach(drawThing);
  requestAnimationFrame(frame);
});
