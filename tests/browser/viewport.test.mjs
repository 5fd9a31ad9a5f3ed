import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { PC, PHONE, startBrowser, touchscreen } from "../support/browser.mjs";

let site;
before(async () => {
  site = await startBrowser();
});
after(() => site.close());

const FULL = "position: fixed; inset: 0; width: 100%; height: 100%";

/** A page with a `viewport` whose hooks write to `log`. With `claims`, the game keeps every press. */
async function open(device, style, options = {}, claims = false) {
  const page = await site.open(undefined, device);
  await page.evaluate(
    async ([style, options, claims]) => {
      const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), { style }));
      const log = [];
      const note = (name) => (pointer, cancelled) => log.push([cancelled ? "cancel" : name, pointer.x, pointer.y]);
      const hooks = { onTap: note("tap"), onPress: () => claims, onDrag: note("drag"), onRelease: note("release") };
      Object.assign(globalThis, {
        log,
        viewport: new (await import("ttang")).Viewport(canvas, { ...options, ...hooks }),
      });
    },
    [style, options, claims],
  );
  return page;
}

const state = (page) => page.evaluate(() => ({ camera: viewport.camera, log }));
const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const pixels = (page) =>
  page.evaluate(() => [viewport.canvas.width, viewport.canvas.height, viewport.begin().getTransform().a]);

async function drag(page, [x0, y0], [x1, y1], button = "left") {
  await page.mouse.move(x0, y0);
  await page.mouse.down({ button });
  await page.mouse.move(x1, y1);
  await page.mouse.up({ button });
}

/** Gives a function that sends a touch event with fingers at these places. */
async function fingers(page) {
  const touch = await touchscreen(page);
  return async (...event) => {
    await touch(...event);
    await frames(page);
  };
}

test("the canvas has one pixel a device pixel, and a rotation keeps the middle of the view", async () => {
  const page = await open({ ...PHONE, deviceScaleFactor: 2.625 }, FULL);
  assert.deepEqual(await pixels(page), [1024, 2216, 2.625]);
  await page.evaluate(() => viewport.centerOn(1000, 1000));
  await page.setViewportSize({ width: 844, height: 390 });
  await page.waitForFunction(() => viewport.canvas.width === 2216 && viewport.canvas.height === 1024);
  assert.deepEqual(await page.evaluate(() => viewport.toWorld({ x: 422, y: 195 })), { x: 1000, y: 1000 });
});

test("a canvas that CSS does not size keeps its size on the page", async () => {
  const page = await open(PHONE, "");
  await frames(page);
  assert.deepEqual(await pixels(page), [900, 450, 3]);
  assert.deepEqual(await page.evaluate(() => [viewport.canvas.clientWidth, viewport.canvas.clientHeight]), [300, 150]);
});

test("a fitted area stays fitted through a resize", async () => {
  const page = await open(PC, FULL);
  await page.evaluate(() => viewport.fit({ x: 0, y: 0, width: 200, height: 100 }));
  await page.setViewportSize({ width: 400, height: 400 });
  await page.waitForFunction(() => viewport.width === 400);
  assert.deepEqual((await state(page)).camera, { x: 0, y: -50, zoom: 2 });
});

test("a tap gives the world point, past borders, padding and a CSS scale", async () => {
  const style = "position: fixed; left: 100px; top: 50px; width: 200px; height: 100px; border: 4px solid; padding: 6px";
  const page = await open(PC, `${style}; scale: 2; transform-origin: 0 0`);
  await page.evaluate(() => Object.assign(viewport.camera, { x: 1000, y: -20, zoom: 4 }));
  await page.mouse.click(100 + 20 + 80, 50 + 20 + 40);
  assert.deepEqual((await state(page)).log, [["tap", 1010, -15]]);
});

test("a drag pans within the bounds and is no tap, and the wheel zooms about the pointer", async () => {
  const page = await open(PC, FULL, { bounds: { x: 0, y: 0, width: 9000, height: 9000 } });
  await drag(page, [500, 300], [300, 400]);
  assert.deepEqual(await state(page), { camera: { x: 200, y: 0, zoom: 1 }, log: [] });
  await page.mouse.wheel(0, -200);
  await page.waitForFunction(() => viewport.camera.zoom > 1 && !viewport.camera.zooming);
  const { x, y } = await page.evaluate(() => viewport.toWorld({ x: 300, y: 400 }));
  assert.ok(Math.hypot(x - 500, y - 400) < 1e-9);
});

test("the game can keep the left button, and losing focus ends its stroke", async () => {
  const page = await open(PC, FULL, {}, true);
  await drag(page, [10, 10], [50, 60]);
  await page.mouse.down();
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  await page.mouse.up();
  const log = [
    ["drag", 50, 60],
    ["release", 50, 60],
    ["cancel", 50, 60],
  ];
  assert.deepEqual(await state(page), { camera: { x: 0, y: 0, zoom: 1 }, log });
});

test('with pan "secondary", only the other buttons pan', async () => {
  const page = await open(PC, FULL, { pan: "secondary" });
  for (const button of ["left", "middle", "right"]) await drag(page, [100, 100], [90, 80], button);
  assert.deepEqual((await state(page)).camera, { x: 20, y: 40, zoom: 1 });
});

/** Sends `[type, finger, x]` events within one task, and gives what the hooks heard. */
const burst = (page, ...events) =>
  page.evaluate((events) => {
    for (const [type, pointerId, clientX] of events) {
      viewport.canvas.dispatchEvent(new PointerEvent(`pointer${type}`, { pointerType: "touch", pointerId, clientX }));
    }
    return log.splice(0).join(" ");
  }, events);

/** A page whose game keeps every press, and logs that too. */
async function openBrush(options) {
  const page = await open(PHONE, FULL, options);
  await page.evaluate(() => viewport.configure({ onPress: ({ x, y }) => log.push(["press", x, y]) > 0 }));
  return page;
}

test("the game hears nothing of a pinch, though its first finger rests or slides", async () => {
  const page = await openBrush({ holdDelay: Infinity });
  const touch = await fingers(page);
  await touch("touchStart", [150, 400]);
  await touch("touchMove", [133, 400]);
  await touch("touchStart", [133, 400], [250, 400]);
  await touch("touchMove", [100, 450], [300, 450]);
  await touch("touchEnd");
  const { camera, log } = await state(page);
  assert.deepEqual([log, camera.zoom > 1.5], [[], true]);
  assert.equal(
    await burst(page, ["down", 1, 10], ["move", 1, 90], ["down", 2, 200], ["up", 1, 90], ["up", 2, 200]),
    "",
  );
  assert.equal(await burst(page, ["down", 1, 10], ["cancel", 1, 10]), "");
});

test("a lone finger's press and moves all arrive, once it lifts, travels or rests", async () => {
  const page = await openBrush({ holdDelay: Infinity });
  const flick = await burst(page, ["down", 1, 10], ["move", 1, 15], ["up", 1, 15]);
  assert.equal(flick, "press,10,0 drag,15,0 release,15,0");

  await burst(page, ["down", 1, 10]);
  await page.evaluate(() => Object.assign(viewport.camera, { x: 1000 }));
  let heard = await burst(page, ["move", 1, 60]);
  if (!heard) await page.waitForFunction(() => log.length > 0);
  heard ||= await burst(page);
  assert.equal(`${heard} ${await burst(page, ["up", 1, 60])}`, "press,10,0 drag,1060,0 release,1060,0");

  await page.evaluate(() => viewport.configure({ holdDelay: undefined }));
  assert.equal(await burst(page, ["down", 1, 10]), "");
  await page.waitForFunction(() => log.join() === "press,1010,0");
});

test("a finger does not wait where two can neither pan nor zoom", async () => {
  assert.equal(await burst(await openBrush({ pan: false }), ["down", 1, 10]), "press,10,0");
});

test("a second finger cancels a stroke and pinches, with the world staying under both", async () => {
  const page = await open(PHONE, FULL, { pan: "secondary", holdDelay: 0 }, true);
  const touch = await fingers(page);
  await touch("touchStart", [150, 400]);
  await touch("touchStart", [150, 400], [250, 400]);
  await touch("touchMove", [100, 450], [300, 450]);
  assert.equal((await state(page)).camera.zooming, true);
  await touch("touchEnd");
  const { camera, log } = await state(page);
  assert.deepEqual(log, [["cancel", 150, 400]]);
  assert.ok(
    Math.hypot(camera.x - 100, camera.y - 175, camera.zoom - 2) < 1e-6 && !camera.zooming,
    JSON.stringify(camera),
  );
});

test("a tap gives the world point on a canvas that CSS turns, mirrors or zooms", async () => {
  const style =
    "position: fixed; left: 100px; top: 100px; width: 200px; height: 100px; padding: 5px; transform-origin: 0 0";
  for (const [more, x, y] of [
    ["rotate: 90deg", 100 - 25, 100 + 45],
    ["scale: -1 1", 100 - 45, 100 + 25],
    ["zoom: 2", 200 + 90, 200 + 50],
  ]) {
    const page = await open(PC, `${style}; ${more}`);
    await page.mouse.click(x, y);
    assert.deepEqual((await state(page)).log, [["tap", 40, 20]], more);
  }
});

test("a stroke ends when its own button goes up, though another is held", async () => {
  const page = await open(PC, FULL, {}, true);
  await page.mouse.move(10, 10);
  await page.mouse.down();
  await page.mouse.down({ button: "right" });
  await page.mouse.up();
  await page.mouse.move(90, 90);
  await page.mouse.up({ button: "right" });
  const { camera, log } = await state(page);
  assert.deepEqual([camera.x, log.at(-1)], [0, ["release", 10, 10]]);
});

test("a hand that rests on the screen, before or after the pen, neither pinches nor ends the stroke", async () => {
  const page = await open(PC, FULL, {}, true);
  const { camera, log } = await page.evaluate(() => {
    const send = (type, pointerType, pointerId, clientX) =>
      viewport.canvas.dispatchEvent(new PointerEvent(`pointer${type}`, { pointerType, pointerId, clientX }));
    send("down", "touch", 1, 500);
    send("down", "pen", 2, 10);
    send("down", "touch", 3, 600);
    send("move", "touch", 3, 700);
    send("move", "pen", 2, 20);
    send("up", "pen", 2, 20);
    return { camera: viewport.camera, log: log.join(" ") };
  });
  assert.deepEqual([camera, log], [{ x: 0, y: 0, zoom: 1 }, "drag,20,0 release,20,0"]);
});

test("a press that removes the canvas throws nothing", async () => {
  const page = await open(PC, FULL);
  await page.evaluate(() => viewport.configure({ onPress: () => viewport.canvas.remove() }));
  await page.mouse.click(10, 10);
  assert.deepEqual(page.errors, []);
});

test("a phone fits a map that needs less than the usual least zoom", async () => {
  const page = await open(PHONE, FULL);
  await page.evaluate(() => viewport.fit({ x: 0, y: 0, width: 390 * 128, height: 390 * 128 }));
  assert.equal(await page.evaluate(() => viewport.begin() && viewport.camera.zoom), 1 / 128);
});

test("a canvas never has more pixels than iOS allows", async () => {
  const [width, height] = await pixels(await open(PHONE, "width: 2000px; height: 2000px"));
  assert.ok(width === height && width > 4090 && width <= 4096, `${width} x ${height}`);
});

test("steps of the wheel that add up to a halving give a zoom of exactly a half", async () => {
  const page = await open(PC, FULL);
  const zoom = await page.evaluate(() => {
    for (let step = 0; step < 10; step++) viewport.canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: 40 }));
    return viewport.camera.zoom;
  });
  assert.equal(zoom, 0.5);
});
