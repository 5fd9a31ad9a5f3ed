import { Clock, Grid, init, Viewport } from "ttang";
import { Follower } from "ttang/nav";

await init();
const legend = { "=": { cost: 0.5 }, "~": { cost: 4 }, T: { solid: true } };
const colors = { ".": "#5b8c4a", "=": "#c9b27c", "~": "#3d6468", "#": "#3a3547", T: "#e8ecf5" };
const rows = `.=...##....  .=....#..~~  .=======..~  ..~~~..=...  #.~~~~.=.##  ##.~~..=..#  ...=====...
              ...=..~~~..  ~..=.~~~~~.  ~~.=..~~...  ~..======..  ...##...=..  ..###...=..`.split(/\s+/);
const grid = Grid.fromRows(rows, { cellSize: 32, legend });
const gate = { column: 1, row: 0 };
const home = { column: 8, row: 12 };
const [start, goal] = [gate, home].map(({ column, row }) => grid.cellCenter(column, row));
const [radius, speed, range] = [9, 36, 72];
const towers = new Map();
const game = { monsters: [], shots: [], refused: null, ticks: 0, stopped: 0, lost: 0 };

function build({ x, y }) {
  const cell = grid.cellAt(x, y);
  const { column, row } = cell;
  if (towers.delete(`${column},${row}`)) return grid.set(column, row, rows[row][column]);
  // 길을 끊는 탑은 세우지 않습니다 / A tower may not leave any monster without a way
  const starts = [gate, ...game.monsters.map(({ x, y }) => grid.cellAt(x, y))];
  if (grid.get(column, row) === "#" || grid.wouldCut([cell], starts, [home])) {
    game.refused = { ...grid.cellCenter(column, row), until: game.ticks + 20 };
  } else {
    grid.set(column, row, "T"); // 몬스터가 알아서 새 길을 찾습니다 / Followers see this by themselves
    towers.set(`${column},${row}`, grid.cellCenter(column, row));
  }
}

function step(seconds) {
  if (game.ticks++ % 90 === 0) {
    game.monsters.push({ ...start, health: 2 + game.ticks / 900, follower: new Follower(grid, radius) });
    game.monsters.at(-1).follower.setGoal(goal.x, goal.y);
  }
  game.shots = [...towers.values()].flatMap((tower) => {
    const target = game.monsters.find(({ x, y }) => Math.hypot(x - tower.x, y - tower.y) < range);
    if (target) target.health -= seconds;
    return target ? [[tower, target]] : [];
  });
  game.monsters = game.monsters.filter((monster) => {
    // 도로에서는 빠르고 늪에서는 느립니다 / Quick on the road, and slow in the swamp
    const distance = (speed * seconds) / grid.costAt(monster.x, monster.y);
    Object.assign(monster, monster.follower.step(monster.x, monster.y, distance));
    if (monster.health > 0 && !monster.reached) return true;
    game[monster.reached ? "lost" : "stopped"]++;
    monster.follower.free();
    return false;
  });
}

function draw(ctx) {
  const line = (points, color, width) => {
    Object.assign(ctx, { strokeStyle: color, lineWidth: width, lineCap: "round", lineJoin: "round" }).beginPath();
    for (const { x, y } of points) ctx.lineTo(x, y);
    ctx.stroke();
  };
  const dot = ({ x, y }, color, size) =>
    line(
      [0, 0.01].map((shift) => ({ x: x + shift, y })),
      color,
      2 * size,
    );
  for (const [row, text] of grid.toRows().entries()) {
    for (const [column, symbol] of [...text].entries()) {
      ctx.fillStyle = colors[symbol];
      ctx.fillRect(32 * column + 0.5, 32 * row + 0.5, 31, 31);
    }
  }
  line(grid.findPath(start.x, start.y, goal.x, goal.y, radius).points, "#ffffff88", 2);
  dot(goal, "#2060e0", 13);
  for (const shot of game.shots) line(shot, "#ffe14d", 2);
  for (const tower of towers.values()) dot(tower, "#2060e0", 8);
  for (const monster of game.monsters) dot(monster, "#c2274b", radius);
  if (game.refused?.until > game.ticks) dot(game.refused, "#ff3b5c99", 15);
  document.querySelector("#score").textContent = `막음 stopped ${game.stopped} · 놓침 lost ${game.lost}`;
}

const view = new Viewport(document.querySelector("#game"), { pan: false, onTap: build });
view.fit(grid.bounds);
const clock = new Clock();
requestAnimationFrame(function frame(now) {
  for (let steps = clock.tick(now); steps > 0; steps--) step(clock.step);
  const ctx = view.begin();
  view.applyCamera();
  draw(ctx);
  requestAnimationFrame(frame);
});
