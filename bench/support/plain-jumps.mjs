// The peer of the jump routes: A* in JavaScript, which tries every move from every place that it takes off the queue
// by calling `walker.step`, and remembers nothing between routes. It is for a walker with no inertia and no ladders.

/** Gives the places of a route from where the walker stands, or null. */
export function plainRoute(ground, walker, goal, step, spacing) {
  const start = { ...walker };
  const rise = Math.ceil(walker.jumpSpeed / walker.gravity / step);
  const estimate = ({ x, y }) =>
    (2 * (Math.abs(x - goal.x) / walker.speed + Math.abs(y - goal.y) / Math.max(walker.speed, walker.jumpSpeed / 2))) /
    step;
  const put = ({ x, y }) => {
    Object.assign(walker, start);
    [walker.x, walker.y] = [x, y];
  };

  /** The ticks that a walk to `x` takes, or NaN if a wall or an edge stops it. */
  function walk(x) {
    for (let ticks = 0; ; ticks++) {
      const before = walker.x;
      if (Math.abs(x - before) < 1e-6) return ticks;
      walker.direction = Math.max(-1, Math.min(1, (x - before) / (walker.speed * step)));
      walker.step(ground, step);
      if (walker.footing !== "grounded" || walker.x === before) return Number.NaN;
    }
  }

  /** Flies from a place with a direction for each tick, and walks to the nearest column. */
  function leap(from, press, direction, release = -1) {
    put(from);
    let tick = 0;
    do {
      walker.direction = direction(tick);
      if (tick === 0 && press) walker[press]();
      if (tick === release) walker.releaseJump();
      walker.step(ground, step);
    } while (++tick < 1200 && walker.footing === "airborne");
    if (walker.footing !== "grounded") return null;
    const ticks = tick + walk((Math.floor(walker.x / spacing) + 0.5) * spacing) + rise / 2 + (from.ticks ?? 0);
    return ticks >= 0 ? { x: Math.round(walker.x), y: Math.round(walker.y), ticks } : null;
  }

  function* jumps(from, side) {
    yield leap(from, "jump", () => side);
    yield leap(from, "jump", () => side / 2);
    yield leap(from, "jump", () => side, (rise >> 2) + 1);
    yield leap(from, "jump", (tick) => (tick < (2 * rise) / 3 ? 0 : side));
    yield leap(from, "jump", (tick) => (tick < 1.5 * rise ? side : 0));
    yield leap(from, "jump", (tick) => (tick < rise / 2 ? side : -side));
  }

  function* moves(from) {
    yield leap(from, "jump", () => 0);
    yield leap(from, "drop", () => 0);
    for (const side of [-1, 1]) {
      put(from);
      const ticks = walk(from.x + side * spacing);
      if (ticks >= 0) yield { x: from.x + side * spacing, y: Math.round(walker.y), ticks };
      const edge = walker.footing === "airborne" && { x: walker.x - side * walker.speed * step, y: from.y, ticks: 8 };
      yield* jumps(from, side);
      if (!edge) continue;
      yield* jumps(edge, side);
      yield leap(edge, null, () => side);
      yield leap(edge, null, (tick) => (tick < 1 ? side : 0));
      yield leap(edge, null, (tick) => (tick < rise / 3 ? side : -side));
      yield leap(edge, null, (tick) => (tick < rise ? side : 0));
    }
  }

  const root = { x: start.x, y: start.y, cost: 0, parent: null };
  const [best, heap] = [new Map([[root.y * 1e5 + root.x, root]]), [root]];
  try {
    while (heap.length > 0) {
      const node = pop(heap);
      if (node.isStale) continue;
      if (node.x === goal.x && node.y === goal.y) return pathTo(node);
      node.isDone = true;
      for (const to of moves({ x: node.x, y: node.y })) {
        const known = to && best.get(to.y * 1e5 + to.x);
        if (!to || known?.isDone || known?.cost <= node.cost + to.ticks) continue;
        if (known) known.isStale = true;
        const cost = node.cost + to.ticks;
        const next = { x: to.x, y: to.y, cost, parent: node, priority: cost + estimate(to) };
        best.set(to.y * 1e5 + to.x, next);
        push(heap, next);
      }
    }
    return null;
  } finally {
    Object.assign(walker, start);
  }
}

function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path.reverse();
}

function push(heap, node) {
  let at = heap.length;
  for (; at > 0 && heap[(at - 1) >> 1].priority > node.priority; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = node;
}

function pop(heap) {
  const [first, last] = [heap[0], heap.pop()];
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (heap[child + 1]?.priority < heap[child].priority) child++;
    if (heap[child].priority >= last.priority) break;
    heap[at] = heap[child];
  }
  if (heap.length > 0) heap[at] = last;
  return first;
}
