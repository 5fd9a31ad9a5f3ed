// Runs in a page: 100 explosions and one draw, against a byte mask beside a canvas.
import { init, Renderer, Terrain } from "ttang";
import { seeded } from "../../tests/support/random.mjs";
import { carveBytes, placeOnGround } from "../peers/carving.mjs";
import { race } from "../support/race.mjs";

const SCALE = 2;

export async function timeBlasts(width, height, radii) {
  await init();
  const pixels = Terrain.generate(width, height, { seed: 1, art: { scale: SCALE } }).toPixels();
  const terrain = Terrain.fromPixels(pixels, { scale: SCALE });
  const [cells, fresh, renderer] = [terrain.toMask(), terrain.snapshot(), new Renderer(terrain)];
  const [ourScreen, theirScreen] = [surface(1440, 900), surface(1440, 900)];
  const [art, image] = [surface(pixels.width, pixels.height), new ImageData(pixels.data, pixels.width)];
  const camera = { x: Math.max(0, width / 2 - 360), y: Math.max(0, height * 0.6 - 225), zoom: SCALE };
  const show = (screen, draw) => {
    screen.clearRect(0, 0, 1440, 900);
    draw();
    screen.getImageData(0, 0, 1, 1);
  };
  const showOurs = () => show(ourScreen, () => renderer.draw(ourScreen, camera));
  const showTheirs = () =>
    show(theirScreen, () => theirScreen.drawImage(art.canvas, -camera.x * SCALE, Math.round(-camera.y * SCALE)));
  const places = (round) => {
    const random = seeded(round);
    return Array.from({ length: 100 }, () => placeOnGround(cells, width, random));
  };

  const times = [];
  for (const radius of radii) {
    let mask;
    const ours = {
      prepare: (round) => [terrain.restore(fresh), showOurs(), places(round)].at(-1),
      run(blasts) {
        for (const [x, y] of blasts) terrain.explode(x, y, radius);
        showOurs();
      },
    };
    const theirs = {
      prepare(round) {
        mask = cells.slice();
        art.putImageData(image, 0, 0);
        showTheirs();
        return places(round);
      },
      run(blasts) {
        for (const [x, y] of blasts) {
          carveBytes(mask, width, height, x, y, radius);
          blastCanvas(art, x * SCALE, y * SCALE, radius * SCALE, (radius + 4) * SCALE);
        }
        showTheirs();
      },
    };
    times.push(await race({ ours, theirs }));
    const left = terrain.toMask();
    if (!left.every((cell, index) => cell === mask[index])) throw new Error("the two masks differ");
  }
  return times;
}

function surface(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
}

function blastCanvas(ctx, x, y, radius, reach) {
  const soot = ctx.createRadialGradient(x, y, 0.9 * radius, x, y, reach);
  soot.addColorStop(0, "rgba(30,12,5,.85)");
  soot.addColorStop(0.5, "rgba(60,25,10,.45)");
  soot.addColorStop(1, "rgba(60,25,10,0)");
  for (const [operation, style, size] of [
    ["destination-out", "#000", radius],
    ["source-atop", soot, reach],
  ]) {
    ctx.globalCompositeOperation = operation;
    ctx.fillStyle = style;
    ctx.beginPath();
    ctx.arc(x, y, size, 0, 2 * Math.PI);
    ctx.fill();
  }
}
