import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startBrowser } from "../support/browser.mjs";

let site;
let page;
before(async () => {
  site = await startBrowser();
  page = await site.open();
  await page.evaluate(setUp);
});
after(() => site.close());

/** Gives the page the library and a few helpers, and records every canvas and WebAssembly memory that it makes. */
async function setUp() {
  const [{ instantiate }, { getContext }] = [WebAssembly, HTMLCanvasElement.prototype];
  const made = { canvases: new Set(), largest: 0, refuse: false };
  WebAssembly.instantiate = async (...given) => {
    const result = await instantiate(...given);
    made.memory = (result.instance ?? result).exports.memory;
    return result;
  };
  HTMLCanvasElement.prototype.getContext = function (...given) {
    made.canvases.add(this);
    made.largest = Math.max(made.largest, this.width * this.height);
    return made.refuse ? null : getContext.apply(this, given);
  };
  const ttang = await import("ttang");
  await ttang.init();
  const blank = (width = 300, height = 200) => new OffscreenCanvas(width, height).getContext("2d");
  const words = (context) =>
    new Uint32Array(context.getImageData(0, 0, context.canvas.width, context.canvas.height).data.buffer);
  const image = (width, height, word) => ({
    width,
    height,
    data: new Uint8Array(
      new Uint32Array(width * height).map((_, index) => word(index % width, Math.floor(index / width))).buffer,
    ),
  });
  Object.assign(globalThis, { ttang, made, blank, words, image, HOME: { x: 0, y: 0, zoom: 1 } });
  globalThis.noise = image(700, 500, (x, y) => (Math.imul(x * 7919 + y, 0x9e3779b1) >>> 8) | 0xff000000);
  globalThis.shot = (renderer, camera = HOME, options = {}, ratio = 1) => {
    const context = blank();
    context.scale(ratio, ratio);
    renderer.draw(context, camera, options);
    return words(context);
  };
  globalThis.differences = (one, other) => one.filter((word, index) => word !== other[index]).length;
}

test("at zoom 0.73 and odd pixel ratios, a translucent layer has no lines or dark bands", async () => {
  const colours = await page.evaluate(() => {
    const tiles = (context, { x, y, width, height }) => {
      context.fillStyle = "rgb(255 0 0 / 50%)";
      for (let top = Math.floor(y / 16) * 16; top < y + height; top += 16) {
        for (let left = Math.floor(x / 16) * 16; left < x + width; left += 16) context.fillRect(left, top, 16, 16);
      }
    };
    return [image(600, 400, () => 0x800000ff), tiles].flatMap((source) =>
      [1, 1.25, 2.625].map((ratio) => {
        const renderer = new ttang.Renderer(source, { chunkWidth: 64, chunkHeight: 48 });
        return [...new Set(shot(renderer, { x: 10.3, y: 7.9, zoom: 0.73 }, {}, ratio))];
      }),
    );
  });
  assert.deepEqual(colours, Array(6).fill([0x800000ff]));
});

test("half-transparent white over white stays white", async () => {
  const colours = await page.evaluate(() => {
    const context = blank();
    context.fillStyle = "white";
    context.fillRect(0, 0, 300, 200);
    const mist = image(256, 256, (x, y) => (y % 3 ? (x << 24) | 0xffffff : 0));
    for (const zoom of [0.3, 1, 1.7]) new ttang.Renderer(mist).draw(context, { ...HOME, zoom });
    return [...new Set(words(context))];
  });
  assert.deepEqual(colours, [0xffffffff]);
});

test("the picture is exact at zoom 1, and the same for any chunk size or with the cache off", async () => {
  const wrong = await page.evaluate(() => {
    const [camera, picture, expected] = [{ x: 33.3, y: 21.7, zoom: 0.73 }, new ttang.Picture(noise), blank()];
    expected.putImageData(new ImageData(new Uint8ClampedArray(noise.data), 700), -40, -30);
    const usual = shot(new ttang.Renderer(picture), camera, {}, 2.625);
    return [
      differences(shot(new ttang.Renderer(picture), { x: 40, y: 30, zoom: 1 }), words(expected)),
      ...[{ chunkWidth: 37, chunkHeight: 29 }, { cache: false }].map((options) =>
        differences(shot(new ttang.Renderer(picture, options), camera, {}, 2.625), usual),
      ),
    ];
  });
  assert.deepEqual(wrong, [0, 0, 0]);
});

test("holes made in an opaque picture, and then filled, draw as a fresh render does", async () => {
  const wrong = await page.evaluate(() => {
    const picture = new ttang.Picture(noise);
    const renderer = new ttang.Renderer(picture, { chunkWidth: 64, chunkHeight: 64, maxChunks: 1 });
    const patches = [noise, image(90, 30, () => 0), image(200, 150, () => 0x40ffffff), noise];
    return patches.flatMap((patch, index) => {
      picture.put(patch, 50, 50);
      const cameras = [HOME, { ...HOME, x: 130 * index }, HOME];
      return cameras.map((camera) => differences(shot(renderer, camera), shot(new ttang.Renderer(picture), camera)));
    });
  });
  assert.deepEqual(wrong, Array(12).fill(0));
});

test("a draw honours the context's transform, leaves its state, and returns the snapped camera", async () => {
  const result = await page.evaluate(() => {
    const [renderer, context] = [new ttang.Renderer(noise), blank()];
    const state = () => [`${context.getTransform()}`, context.imageSmoothingEnabled, context.shadowColor].join();
    context.setTransform(2, 0, 0, 2, 6, -4);
    context.shadowColor = "red";
    const before = state();
    const camera = renderer.draw(context, { x: 50.1, y: 20.3, zoom: 1 });
    const mirrored = blank();
    mirrored.setTransform(-1, 0, 0, 1, 300, 0);
    renderer.draw(mirrored, HOME);
    const plain = shot(renderer);
    return {
      camera,
      isKept: state() === before,
      shaken: differences(words(context), shot(renderer, { x: 47, y: 22.5, zoom: 2 })),
      mirrored: differences(
        words(mirrored),
        plain.map((_, at) => plain[at + 299 - 2 * (at % 300)]),
      ),
    };
  });
  assert.deepEqual(result, { camera: { x: 50, y: 20.5, zoom: 1 }, isKept: true, shaken: 0, mirrored: 0 });
});

test("a turn, a filter or a way of compositing acts on the ground as on one image", async () => {
  const wrong = await page.evaluate(() => {
    const veil = image(200, 120, (x) => 0x80ff0000 + x);
    const [renderer, whole] = [new ttang.Renderer(veil, { chunkWidth: 37, chunkHeight: 29 }), blank(600, 600)];
    whole.translate(200, 200);
    renderer.draw(whole, HOME);
    const operations = ["copy", "source-in", "source-out", "destination-in", "destination-atop", "multiply", "xor"];
    const states = [{ filter: "blur(2px)" }, { globalAlpha: 0.5 }, { turn: 0.3 }];
    return [...states, ...operations.map((name) => ({ globalCompositeOperation: name }))].filter((state) => {
      let camera;
      const drawGround = (to) => {
        camera = renderer.draw(to, HOME);
      };
      const drawWhole = (to) => to.drawImage(whole.canvas, -200 - camera.x, -200 - camera.y);
      const [ours, theirs] = [drawGround, drawWhole].map((draw) => {
        const context = blank();
        context.fillStyle = "#0c8c";
        context.fillRect(0, 0, 150, 200);
        Object.assign(context, state).translate(50, 10);
        context.rotate(state.turn ?? 0);
        draw(context);
        return context.getImageData(0, 0, 300, 200).data;
      });
      return ours.some((byte, at) => Math.abs(byte - theirs[at]) > 3);
    });
  });
  assert.deepEqual(wrong, []);
});

test("with `enlarge`, pixel art at a whole scale is kept at its own size, and is exact in any viewport", async () => {
  const results = await page.evaluate(() => {
    const renderer = new ttang.Renderer(noise, { filter: "nearest", enlarge: true, chunkWidth: 100, chunkHeight: 64 });
    const all = new Uint32Array(noise.data.buffer);
    return [3, 1, 2, 7, 3].map((ratio) => {
      const viewport = { x: 7 / ratio, y: 5 / ratio, width: 250 / ratio, height: 150 / ratio };
      const wrong = [{}, { viewport }].map((options) => {
        const seen = shot(renderer, { x: 41 / ratio, y: 22 / ratio, zoom: 1 }, options, ratio);
        const expected = image(300, 200, (x, y) => {
          const isOut = options.viewport && (x < 7 || y < 5 || x >= 257 || y >= 155);
          return isOut ? 0 : all[Math.floor((y + 22) / ratio) * 700 + Math.floor((x + 41) / ratio)];
        });
        return differences(seen, new Uint32Array(expected.data.buffer));
      });
      return { wrong, bytes: renderer.stats.bytes / renderer.stats.cached };
    });
  });
  assert.deepEqual(
    results.flatMap(({ wrong }) => wrong),
    Array(10).fill(0),
  );
  assert.equal(results[0].bytes, 33 * 21 * 4);
});

test("scrolling into new chunks uses canvases that were made in quieter frames", async () => {
  const frames = await page.evaluate(() => {
    const [renderer, context] = [new ttang.Renderer(noise, { chunkWidth: 100, chunkHeight: 100 }), blank(150, 200)];
    return Array.from({ length: 12 }, (_, frame) => {
      const [canvases, { baked }] = [made.canvases.size, renderer.stats];
      renderer.draw(context, { x: 5 * frame, y: 0, zoom: 1 });
      return [made.canvases.size - canvases, renderer.stats.baked - baked];
    });
  });
  assert.deepEqual(
    [frames[0], frames[1], frames[11]],
    [
      [4, 4],
      [2, 0],
      [0, 2],
    ],
  );
});

test("an image is read as it looks, whatever its colour space or density, and a foreign one is named", async () => {
  const result = await page.evaluate(async () => {
    const wide = new ImageData(Uint8ClampedArray.of(234, 51, 35, 255), 1, 1, { colorSpace: "display-p3" });
    const quarters = blank(8, 8);
    quarters.fillRect(4, 4, 4, 4);
    const dense = Object.assign(new Image(), {
      srcset: `${URL.createObjectURL(await quarters.canvas.convertToBlob())} 2x`,
    });
    const foreign = Object.assign(new Image(), {
      src: `http://localhost:${location.port}/repo/docs/images/artillery.png`,
    });
    await Promise.all([dense.decode(), foreign.decode()]);
    const [red, green, blue] = ttang.toPixels(wide).data;
    const { data } = ttang.toPixels(dense, { x: 0, y: 3, width: 4, height: 1 });
    const message = await Promise.resolve(foreign)
      .then(ttang.toPixels)
      .catch((error) => error.message);
    return { isRed: red > 252 && green + blue < 6, alphas: [data[3], data[15]], message };
  });
  const message = 'the image is from another origin: load it with `crossOrigin = "anonymous"` and CORS';
  assert.deepEqual(result, { isRed: true, alphas: [0, 255], message });
});

test("two viewports of one frame are clipped and keep their chunks, over budget too", async () => {
  const result = await page.evaluate(() => {
    const [renderer, context] = [new ttang.Renderer(noise, { chunkWidth: 50, chunkHeight: 50, maxBytes: 0 }), blank()];
    for (let frame = 0; frame < 3; frame++) {
      renderer.draw(context, HOME, { viewport: { x: 0, y: 0, width: 100, height: 100 } });
      renderer.draw(context, { x: 200, y: 300, zoom: 1 }, { viewport: { x: 200, y: 0, width: 100, height: 100 } });
    }
    return [words(context).filter(Boolean).length, renderer.stats.baked, renderer.stats.evicted];
  });
  assert.deepEqual(result, [20_000, 8, 0]);
});

test("two cameras on the same place of one canvas soon keep their chunks", async () => {
  const baked = await page.evaluate(async () => {
    const [renderer, context, totals] = [new ttang.Renderer(noise, { maxChunks: 1 }), blank(), []];
    for (let frame = 0; frame < 8; frame++) {
      await new Promise(requestAnimationFrame);
      renderer.draw(context, HOME);
      renderer.draw(context, { x: 200, y: 100, zoom: 2 });
      totals.push(renderer.stats.baked);
    }
    renderer.free();
    return totals;
  });
  assert.equal(baked[7], baked[3]);
});

test("bakes and evictions are counted and reported, and the list runs from oldest to newest", async () => {
  const { log, stats, chunks } = await page.evaluate(() => {
    const [log, context] = [[], blank(100, 100)];
    const onBake = ({ column }, pixels) => log.push(`bake ${column} ${pixels}`);
    const onEvict = ({ column }) => log.push(`evict ${column}`);
    const renderer = new ttang.Renderer(noise, { chunkWidth: 100, chunkHeight: 100, maxChunks: 2, onBake, onEvict });
    for (const x of [0, 100, 0, 200]) renderer.draw(context, { x, y: 0, zoom: 1 }, { time: 0 });
    return {
      log,
      stats: renderer.stats,
      chunks: renderer.chunks().map(({ x, width, visible }) => [x, width, visible]),
    };
  });
  assert.deepEqual(log, ["bake 0 10000", "bake 1 10000", "evict 1", "bake 2 10000"]);
  assert.deepEqual(stats, { cached: 2, bytes: 80_000, baked: 3, prefetched: 0, evicted: 1, repainted: 0 });
  assert.deepEqual(chunks, [
    [0, 100, false],
    [200, 100, true],
  ]);
});

test("a resting camera bakes its ring on the real clock", async () => {
  const counts = await page.evaluate(async () => {
    const [renderer, context] = [new ttang.Renderer(noise, { chunkWidth: 100, chunkHeight: 100 }), blank(100, 100)];
    while (renderer.stats.prefetched < 3)
      renderer.draw(context, HOME, await new Promise(requestAnimationFrame).then(() => ({})));
    renderer.draw(context, { x: 50, y: 50, zoom: 1 });
    return [renderer.stats.baked, renderer.stats.cached];
  });
  assert.deepEqual(counts, [4, 4]);
});

test("a paint callback is called once a frame of its animation, and again for what changed", async () => {
  const result = await page.evaluate(() => {
    const [areas, context] = [[], blank()];
    const paint = (target, area, frame) => {
      areas.push(area);
      target.fillStyle = `rgb(${frame + 1} 0 0)`;
      target.fillRect(0, 0, 300, 200);
    };
    const renderer = new ttang.Renderer({ width: 300, height: 200, frames: 3, frameDuration: 100, paint });
    const reds = [0, 100, 250, 300, 499].map(
      (time) => renderer.draw(context, HOME, { time }) && words(context)[0] & 255,
    );
    const calls = areas.length;
    renderer.changed({ x: 10, y: 20, width: 30, height: 40 });
    renderer.draw(context, HOME, { time: 499 });
    return { reds, calls, later: areas.slice(calls) };
  });
  assert.deepEqual(result, { reds: [1, 2, 3, 1, 2], calls: 3, later: [{ x: 10, y: 20, width: 30, height: 40 }] });
});

test("a paint callback that throws leaves no hole behind", async () => {
  const result = await page.evaluate(() => {
    let calls = 0;
    const paint = (context) => (++calls === 3 ? renderer.free() : context.fillRect(0, 0, 300, 200));
    const renderer = new ttang.Renderer(paint, { chunkWidth: 64, chunkHeight: 64 });
    try {
      shot(renderer);
    } catch (error) {
      return [error.message, shot(renderer).filter(Boolean).length];
    }
  });
  assert.deepEqual(result, ["a paint callback cannot draw with, configure or free its own Renderer", 60_000]);
});

test("a paint callback that throws with a state saved leaves no clip behind", async () => {
  const painted = await page.evaluate(() => {
    let calls = 0;
    const renderer = new ttang.Renderer((context) => {
      if (++calls > 1) return context.fillRect(0, 0, 999, 999);
      context.rect(0, 0, 9, 9);
      context.clip();
      context.save();
      throw new Error("once");
    });
    const draw = () => shot(renderer, { x: 0, y: 0, zoom: 0.9 });
    try {
      draw();
    } catch {
      return draw().filter(Boolean).length;
    }
  });
  assert.equal(painted, 60_000);
});

test("the picture returns by itself after a lost context or a refused one", async () => {
  const result = await page.evaluate(() => {
    const [expected, renderer, context] = [shot(new ttang.Renderer(noise)), new ttang.Renderer(noise), blank()];
    const redraw = () => {
      context.clearRect(0, 0, 300, 200);
      renderer.draw(context, HOME);
      return [differences(words(context), expected), renderer.settled];
    };
    made.canvases.clear();
    made.refuse = true;
    const refused = redraw();
    made.refuse = false;
    const granted = redraw();
    const restored = [() => [...made.canvases], () => [context.canvas]].map((told) => {
      for (const canvas of made.canvases) canvas.getContext("2d").reset();
      for (const canvas of told()) canvas.dispatchEvent(new Event("contextrestored"));
      return redraw();
    });
    return [refused, granted, ...restored];
  });
  assert.deepEqual(result, [
    [60_000, false],
    [0, true],
    [0, true],
    [0, true],
  ]);
});

test("a thousand zooms, and a thousand stages, leave canvas and wasm memory level", async () => {
  const [early, late] = await page.evaluate(() => {
    made.canvases.clear();
    const [context, options] = [blank(64, 64), { chunkWidth: 32, chunkHeight: 32 }];
    const [kept, small] = [new ttang.Renderer(noise, options), image(128, 128, () => -1)];
    return [100, 1000].map((rounds) => {
      for (let round = 0; round < rounds; round++) {
        kept.draw(context, { x: 0, y: 0, zoom: 0.6 + ((round * 37) % 101) / 30 });
        const stage = new ttang.Renderer(small, options);
        stage.draw(context, HOME);
        stage.free();
      }
      context.getImageData(0, 0, 1, 1);
      return { canvases: [...made.canvases].filter(({ width }) => width).length, wasm: made.memory.buffer.byteLength };
    });
  });
  assert.ok(late.canvases <= 25 + 4, `${late.canvases} canvases`);
  assert.equal(late.wasm, early.wasm);
});

test("a 5504 x 3072 background never needs a canvas of its size", async () => {
  const result = await page.evaluate(async () => {
    const big = image(5504, 3072, (x, y) => 0xff000000 | ((y >> 4) << 12) | (x >> 4));
    const bitmap = await createImageBitmap(new ImageData(new Uint8ClampedArray(big.data.buffer), 5504));
    made.largest = 0;
    const renderer = new ttang.Renderer(bitmap);
    const corner = shot(renderer, { x: 5204, y: 2872, zoom: 1 }).at(-1);
    const covered = shot(renderer, { ...HOME, zoom: 1 / 32 }).filter(Boolean).length;
    renderer.free();
    return { corner, covered, isSmall: made.largest <= 4096 * 512 };
  });
  assert.deepEqual(result, { corner: 0xff0bf157, covered: 172 * 96, isSmall: true });
});

test("bad input gets a clear error, and the renderer still works", async () => {
  const { messages, wrong } = await page.evaluate(() => {
    const { Picture, Renderer } = ttang;
    const [renderer, context, freed] = [new Renderer(noise), blank(), new Picture(noise)];
    const orphan = new Renderer(freed);
    freed.free();
    const attempts = [
      () => new Renderer(null),
      () => new Renderer({ width: 2, height: 2, data: new Uint8Array(3) }),
      () => new Renderer(new Image()),
      () => new Renderer(noise, { chunkWidth: 0.5 }),
      () => new Renderer({ paint() {}, frames: 0 }),
      () => new Picture(noise, { width: -1 }),
      () => renderer.configure({ maxBytes: Number.NaN }),
      () => renderer.draw(null, HOME),
      () => renderer.draw(context, { ...HOME, x: Number.NaN }),
      () => renderer.draw(context, { ...HOME, zoom: 0 }),
      () => renderer.draw(context, { ...HOME, zoom: 1e7 }),
      () => renderer.draw(context, HOME, { layers: [2, 1] }),
      () => renderer.draw(context, HOME, { viewport: { x: 0, y: 0, width: -1, height: 1 } }),
      () => orphan.draw(context, HOME),
    ];
    const messages = attempts.map((attempt) => {
      try {
        return `${attempt()}`;
      } catch (error) {
        return error.message;
      }
    });
    for (const camera of [{ x: 1e300 }, { y: -1e18 }, { zoom: 1e6 }, { zoom: 1e-6 }])
      shot(renderer, { ...HOME, ...camera });
    return { messages, wrong: differences(shot(renderer), shot(new Renderer(noise))) };
  });
  const expected = [
    /the source must be/,
    /takes 16 bytes, not 3/,
    /has not loaded/,
    /chunkWidth must be/,
    /frames must be/,
  ];
  expected.push(/must be positive/, /maxBytes must be/, /the context must be/, /camera.x must be/, /zoom must be more/);
  expected.push(/the zoom must make/, /layers\[1\] must be/, /size is negative/, /Picture has been freed/);
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);
  assert.equal(wrong, 0);
});
