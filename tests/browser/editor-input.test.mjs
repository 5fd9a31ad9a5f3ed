// Pointers and keys in the editor, as their specifications describe them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { touchscreen } from "../support/browser.mjs";
import { at, camera, drag, nextFrame, onPage, opened, saveState, startEditor, touch } from "../support/editor.mjs";

const { served, edit } = await startEditor();
const TABLET = { viewport: { width: 1100, height: 700 }, hasTouch: true };

test("a pen paints, its side button erases, and the hand that holds it does neither", async (t) => {
  const { page, saved } = await edit(t, "pen", TABLET);
  const session = await page.context().newCDPSession(page);
  const [first, last, door, palm] = await onPage(page, [at(0, 0), at(5, 0), at(2, 0), at(8, 4)]);
  const pen = (type, place, button) =>
    session.send("Input.dispatchMouseEvent", { type, ...place, button, clickCount: 1, pointerType: "pen" });
  await pen("mousePressed", first, "left");
  await touch(page, [[palm]]);
  await pen("mouseMoved", last, "left");
  await pen("mouseReleased", last, "left");
  await pen("mousePressed", door, "right");
  await pen("mouseReleased", door, "right");
  const { cells } = await saved();
  assert.deepEqual([cells[0], cells[4]], ["##.###......", "............"]);
});

test("Space and the middle button pan and the wheel zooms, and none of them paints", async (t) => {
  const { page } = await edit(t, "view");
  const cameras = [await camera(page)];
  await page.click("#tool-line");
  await page.keyboard.down("Space");
  await drag(page, [at(3, 3), at(4, 3), at(5, 3)]);
  await page.keyboard.up("Space");
  cameras.push(await camera(page));
  await drag(page, [at(3, 3), at(3, 2), at(3, 1)], { button: "middle" });
  cameras.push(await camera(page));
  await page.mouse.wheel(0, -240);
  await nextFrame(page);
  cameras.push(await camera(page));
  assert.ok(
    cameras[1].x < cameras[0].x - 100 && cameras[2].y > cameras[1].y + 100 && cameras[3].zoom > cameras[2].zoom,
  );
  assert.ok(await page.isDisabled("#undo"));
});

test("losing the focus ends a stroke as one undo step", async (t) => {
  const { page, saved } = await edit(t, "blur");
  await drag(page, [at(0, 0), at(1, 0), at(3, 0)], { release: false });
  await page.evaluate(() => dispatchEvent(new Event("blur")));
  const [later] = await onPage(page, [at(9, 0)]);
  await page.mouse.move(later.x, later.y);
  await page.mouse.up();
  assert.equal((await saved()).cells[0], "####........");
  await page.keyboard.press("Control+z");
  assert.equal((await saved()).cells[0], "............");
  await page.keyboard.press("Control+Shift+z");
  assert.equal((await saved()).cells[0], "####........");
});

test("shortcuts work with the Hangul input method on, and so do Hangul file names", async (t) => {
  const { page } = await edit(t, "동굴 입구".normalize("NFD"));
  const session = await page.context().newCDPSession(page);
  const press = (key, code, modifiers = 0) =>
    session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code, modifiers, windowsVirtualKeyCode: 229 });
  await press("ㄱ", "KeyR");
  await drag(page, [at(0, 0), at(1, 1)]);
  await drag(page, [at(5, 0)]);
  await press("Process", "KeyZ", 2);
  await press("ㄴ", "KeyS", 2);
  await saveState(page, "saved");
  const { cells, image, section } = served.level("동굴 입구");
  assert.deepEqual(
    [cells[0], cells[1], image.src, section],
    ["##..........", "##..........", "동굴 입구.png", "동굴 입구"],
  );
  await page.reload();
  await opened(page);
  await page.waitForSelector("#problems .fine");
});

test("a hand that lands before the pen paints nothing, and does not make the pen a pinch", async (t) => {
  const { page, saved } = await edit(t, "palm", TABLET);
  const session = await page.context().newCDPSession(page);
  const [first, last, ...palm] = await onPage(page, [at(0, 0), at(5, 0), at(8, 4), at(10, 4)]);
  const pen = (type, place) =>
    session.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1, pointerType: "pen" });
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [palm[0]] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [palm[1]] });
  await pen("mousePressed", first);
  await pen("mouseMoved", last);
  await pen("mouseReleased", last);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const { cells } = await saved();
  assert.deepEqual([cells[0], cells[4]], ["######......", "............"]);
});

test("a pen's eraser end erases along every coalesced move", async (t) => {
  const { page, saved } = await edit(t, "eraser");
  await page.keyboard.press("g");
  await drag(page, [at(0, 0)]);
  await page.keyboard.press("b");
  // No protocol sends button 5, so these events are made by hand.
  await page.$eval(
    "#stage",
    (canvas, places) => {
      const made = (type, { x, y }, more) =>
        new PointerEvent(type, { bubbles: true, pointerType: "pen", clientX: x, clientY: y, buttons: 32, ...more });
      const coalescedEvents = places.slice(1).map((place) => made("pointermove", place));
      canvas.dispatchEvent(made("pointerdown", places[0], { button: 5 }));
      canvas.dispatchEvent(made("pointermove", places[2], { coalescedEvents }));
      canvas.dispatchEvent(made("pointerup", places[2], { button: 5, buttons: 0 }));
    },
    await onPage(page, [at(0, 0), at(2, 0), at(2, 2)]),
  );
  assert.deepEqual(
    (await saved()).cells.slice(0, 3).map((row) => row.slice(0, 4)),
    ["...#", "##.#", "##.#"],
  );
});

test("a stroke ends with its own button, though another is still held", async (t) => {
  const { page, saved } = await edit(t, "chord");
  const [later] = await onPage(page, [at(9, 0)]);
  await drag(page, [at(0, 0), at(2, 0)], { release: false });
  await page.mouse.down({ button: "right" });
  await page.mouse.up();
  await page.mouse.move(later.x, later.y);
  await page.mouse.up({ button: "right" });
  assert.equal((await saved()).cells[0], "###.........");
});

test("a second finger ends a stroke, and a pinch paints nothing", async (t) => {
  const { page, saved } = await edit(t, "fingers", TABLET);
  const [from, to, dab, second] = await onPage(page, [at(0, 0), at(3, 0), at(0, 3), at(8, 4)]);
  const send = await touchscreen(page);
  const fingers = (type, ...places) => send(type, ...places.map(({ x, y }) => [x, y]));
  await fingers("touchStart", from);
  await fingers("touchMove", to);
  await page.waitForSelector("#undo:enabled");
  await fingers("touchStart", to, second);
  await fingers("touchEnd");
  await touch(page, [[dab], [dab, second]]);
  const { cells } = await saved();
  assert.equal(cells.join("").replaceAll(".", ""), "####");
});

test("a key does what it types, on any layout", async (t) => {
  const { page } = await edit(t, "layouts");
  const press = async (init) => {
    await page.$eval(
      "#stage",
      (canvas, init) => canvas.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...init })),
      init,
    );
    const { zoom } = await camera(page);
    const chosen = await page.$$eval("[aria-pressed=true], dialog", (parts) => parts.map(({ id }) => id).join(" "));
    return [chosen, Number(await page.inputValue("#size")), zoom];
  };
  const [, , zoom] = await press({ key: "Shift", code: "ShiftLeft" });
  const brush = "tool-brush cell-wall";
  for (const [what, init, wanted] of [
    ["German ] on Linux", { key: "]", code: "Digit9", modifierAltGraph: true }, [brush, 2, zoom]],
    ["on Windows", { key: "]", code: "Digit9", modifierAltGraph: true, ctrlKey: true, altKey: true }, [brush, 3, zoom]],
    ["[ on a Mac", { key: "[", code: "Digit5", altKey: true }, [brush, 2, zoom]],
    ["Polish ż", { key: "ż", code: "KeyZ", modifierAltGraph: true }, [brush, 2, zoom]],
    ["AZERTY's comma", { key: ",", code: "KeyM" }, [brush, 2, zoom]],
    ["AZERTY's 7", { key: "è", code: "Digit7" }, ["tool-brush cell-7", 2, zoom]],
    ["the keypad without Num Lock", { key: "Clear", code: "Numpad5" }, [brush, 2, zoom]],
    ["German minus", { key: "-", code: "Slash" }, [brush, 2, zoom * (1 / 1.5)]],
  ]) {
    assert.deepEqual(await press(init), wanted, what);
  }
  await page.$eval("#section", (field) => field.dispatchEvent(new Event("keydown", { bubbles: true })));
});

test("Command+Space, which switches the input method, does not leave the view panning", async (t) => {
  const { page, saved } = await edit(t, "command");
  await page.keyboard.down("Meta");
  await page.keyboard.down("Space");
  await page.keyboard.up("Meta");
  await drag(page, [at(0, 0)]);
  assert.equal((await saved()).cells[0], "#...........");
});

test("saving in the middle of a Hangul syllable keeps that syllable, once", async (t) => {
  const { page, saved } = await edit(t, "composing");
  await page.fill("#section", "동");
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "굴", selectionStart: 1, selectionEnd: 1 });
  assert.equal((await saved()).section, "동굴");
});

test("the walls come back when the canvases lose their contexts", async (t) => {
  const { page } = await edit(t, "lost");
  await page.evaluate(() => {
    const { putImageData } = CanvasRenderingContext2D.prototype;
    window.written = new Set([document.querySelector("#stage").getContext("2d")]);
    CanvasRenderingContext2D.prototype.putImageData = function (...parts) {
      written.add(this);
      putImageData.apply(this, parts);
    };
  });
  await drag(page, [at(0, 0), at(5, 0)]);
  await nextFrame(page);
  const shown = () => page.$eval("#stage", (canvas) => canvas.toDataURL());
  const before = await shown();
  await page.evaluate(() => {
    for (const context of written) context.reset();
    for (const { canvas } of written) canvas.dispatchEvent(new Event("contextrestored"));
  });
  await nextFrame(page);
  assert.ok((await shown()) === before);
});
