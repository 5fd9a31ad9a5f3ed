// Rapier's character controller on the walls of a grid, or on any outline. bench/native/mover has its twin.
import { Outlines } from "ttang/physics";
import { requirePeer } from "./peers.mjs";

const RAPIER = requirePeer("@dimforge/rapier2d-compat");
await RAPIER.init();

/** The wall's corners in each half cell. */
const TRIANGLES = { 7: [1, 0, 1, 1, 0, 1], 9: [0, 0, 1, 1, 0, 1], 3: [0, 0, 1, 0, 0, 1], 1: [0, 0, 1, 0, 1, 1] };

/** `walls` is "solids" (merged rectangles and triangles) or "segments" (the merged outline). */
export function rapierMover(grid, radius, walls) {
  return moverAmong({ solids, segments }[walls](grid), radius, true);
}

/**
 * The walls are chains of x, y, x, y…: each one polyline if `whole`, or else a collider for each edge. With a
 * `stepHeight` it is set up for a side view, and climbs steps and snaps to the ground by that much.
 */
export function rapierChainMover(chains, radius, round, whole, stepHeight = 0) {
  const polyline = (chain) => RAPIER.ColliderDesc.polyline(Float32Array.from(chain));
  return moverAmong(chains.flatMap(whole ? polyline : edges), radius, round, stepHeight);
}

/** The walls are one voxel collider, of the cells at column, row, column, row… */
export function rapierVoxelMover(cells, side, radius) {
  return moverAmong([RAPIER.ColliderDesc.voxels(cells, { x: side, y: side })], radius, true);
}

/**
 * Set up for a top-down game, with a circle or a square. `step(positions, moves)` takes x, y, x, y… and moves the
 * positions in place.
 */
function moverAmong(colliders, radius, round, stepHeight = 0) {
  const world = new RAPIER.World({ x: 0, y: 0 });
  for (const collider of colliders) world.createCollider(collider);
  const shape = round ? RAPIER.ColliderDesc.ball(radius) : RAPIER.ColliderDesc.cuboid(radius, radius);
  // One collider stands for each body in turn, far from all walls when the world is indexed.
  const body = world.createCollider(shape.setTranslation(-100 * radius, -100 * radius));
  world.step();
  const controller = world.createCharacterController(radius / 100);
  controller.disableSnapToGround();
  controller.setMaxSlopeClimbAngle(Math.PI);
  controller.setMinSlopeSlideAngle(0);
  if (stepHeight > 0) {
    controller.setUp({ x: 0, y: -1 });
    controller.enableAutostep(stepHeight, 1, false);
    controller.enableSnapToGround(stepHeight);
    controller.setMaxSlopeClimbAngle((65 * Math.PI) / 180);
    controller.setMinSlopeSlideAngle((65 * Math.PI) / 180);
  }
  const ray = new RAPIER.Ray({ x: 0, y: 0 }, { x: 0, y: 0 });
  return {
    step(positions, moves) {
      for (let at = 0; at < positions.length; at += 2) {
        body.setTranslation({ x: positions[at], y: positions[at + 1] });
        controller.computeColliderMovement(body, { x: moves[at], y: moves[at + 1] });
        const moved = controller.computedMovement();
        positions[at] += moved.x;
        positions[at + 1] += moved.y;
      }
    },
    /** The distance to the first wall on a way, or null. */
    ray(x0, y0, x1, y1) {
      [ray.origin.x, ray.origin.y, ray.dir.x, ray.dir.y] = [x0, y0, x1 - x0, y1 - y0];
      const hit = world.castRayAndGetNormal(ray, 1, true, undefined, undefined, body);
      return hit && hit.timeOfImpact * Math.hypot(x1 - x0, y1 - y0);
    },
    free: () => world.free(),
  };
}

function* solids(grid) {
  const border = "#".repeat(grid.columns);
  const corner = (column, row) => grid.cellBounds(column - 1, row - 1);
  let growing = new Map();
  for (const [row, cells] of [...[border, ...grid.toRows(), border].map((cells) => `#${cells}#`), ""].entries()) {
    const runs = new Map();
    for (const { 0: run, index } of cells.matchAll(/#+|\d/g)) {
      const key = `${index} ${run.length}`;
      if (run[0] === "#") {
        runs.set(key, growing.get(key) ?? { from: corner(index, row), right: index + run.length });
        growing.delete(key);
      } else {
        const tips = [0, 2, 4].map((at) => corner(index + TRIANGLES[run][at], row + TRIANGLES[run][at + 1]));
        yield RAPIER.ColliderDesc.triangle(...tips);
      }
    }
    for (const { from, right } of growing.values()) {
      const [halfX, halfY] = [(corner(right, row).x - from.x) / 2, (corner(right, row).y - from.y) / 2];
      yield RAPIER.ColliderDesc.cuboid(halfX, halfY).setTranslation(from.x + halfX, from.y + halfY);
    }
    growing = runs;
  }
}

function* segments(grid) {
  const outlines = new Outlines(grid);
  const chains = outlines.update().flatMap((region) => region.chains);
  outlines.free();
  for (const { points } of chains) yield* edges(points);
}

/** A collider for each edge of a chain of x, y, x, y… */
function edges(chain) {
  const point = (index) => ({ x: chain[2 * index], y: chain[2 * index + 1] });
  return Array.from({ length: chain.length / 2 - 1 }, (_, at) => RAPIER.ColliderDesc.segment(point(at), point(at + 1)));
}
