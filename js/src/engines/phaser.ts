import { wrongType } from "../core/check.js";
import type { RenderSource } from "../render/painter.js";
import type { Matrix } from "../render/screen.js";
import { checkVersion, type EngineGround, type EngineGroundOptions, type Foreign, splitOptions } from "./ground.js";
import { ChunkSprites, type SpriteHost } from "./sprites.js";

/** The ground as one camera sees it. Chunks are baked at a camera's own scale, so each camera has its own. */
interface CameraView {
  camera?: Foreign;
  group: Foreign;
  sprites: ChunkSprites<Foreign>;
}

/** Adds the ground to a scene of Phaser 3.90 or 4, for all of its cameras. It is freed when the scene shuts down. */
export function phaserGround(scene: Foreign, source: RenderSource, options: EngineGroundOptions = {}): EngineGround {
  if (!scene?.cameras?.main) throw wrongType(scene, "the scene", "a running Phaser scene");
  const version = versionOf(scene.sys.game);
  if (version) checkVersion("Phaser", version, [3, 90], 4);
  const [drawing, caching] = splitOptions(options);

  function makeView(): CameraView {
    const sprites = new ChunkSprites(
      source,
      hostOf(scene, (image) => group.add(image)),
      caching,
    );
    const group = scene.make.container({}, false);
    return { group, sprites };
  }
  const views = [makeView()];
  const container = scene.add.container(0, 0, views[0].group);
  let shownTo: Foreign;

  function viewFor(camera: Foreign): CameraView {
    let view = views.find((each) => each.camera === camera) ?? views.find((each) => !each.camera);
    if (!view) {
      view = makeView();
      views.push(view);
      container.add(view.group);
    }
    return Object.assign(view, { camera });
  }

  /** The first view outlasts its camera, since the game holds its `sprites`. */
  function dropLostViews(): void {
    for (const view of views.filter(({ camera }) => !scene.cameras.cameras.includes(camera))) {
      view.camera = undefined;
      if (view === views[0]) continue;
      views.splice(views.indexOf(view), 1);
      view.sprites.free();
      view.group.destroy();
    }
  }

  // Phaser asks this for each camera, just after it has worked out where the camera is, with its follow and shake.
  const willRender = container.willRender.bind(container);
  container.willRender = (camera: Foreign): boolean => {
    if (!willRender(camera)) return false;
    const view = viewFor(camera);
    view.sprites.cover(toCamera(container, camera), camera.width, camera.height, drawing);
    view.group.sort("depth");
    for (const { group } of views) group.setVisible(group === view.group);
    shownTo = camera;
    return true;
  };
  // The chunks lie on whole screen pixels already. Rounding each by itself, to world units, would open gaps.
  for (const name of ["renderWebGL", "renderCanvas"]) {
    const render = container[name];
    container[name] = (...given: unknown[]): void => {
      const { roundPixels, renderRoundPixels } = shownTo ?? {};
      Object.assign(shownTo ?? {}, { roundPixels: false, renderRoundPixels: false });
      render.apply(container, given);
      Object.assign(shownTo ?? {}, { roundPixels, renderRoundPixels });
    };
  }

  const free = (): void => container.destroy();
  container.once("destroy", () => {
    scene.events.off("prerender", dropLostViews).off("shutdown", free).off("destroy", free);
    for (const { sprites } of views) sprites.free();
  });
  scene.events.on("prerender", dropLostViews).on("shutdown", free).on("destroy", free);
  return { container, sprites: views[0].sprites, free };
}

function hostOf(scene: Foreign, add: (image: Foreign) => void): SpriteHost<Foreign> {
  const { renderer } = scene.sys;
  // A texture whose sides are powers of two would repeat, and filtering would draw its far edge along the near one.
  const uploadClamped = ({ source: [{ image, glTexture, flipY }] }: Foreign): void => {
    if (renderer.gl) renderer.updateCanvasTexture(image, glTexture, flipY, true);
  };
  return {
    create(canvas) {
      // `addCanvas` would keep a second copy of the pixels.
      const texture = scene.textures.addImage(`ttang-${Math.random()}`, canvas);
      uploadClamped(texture);
      const image = scene.make.image({ key: texture.key }, false).setOrigin(0, 0);
      image.vertexRoundMode = "off";
      add(image);
      return { image, texture };
    },
    upload: ({ texture }) => uploadClamped(texture),
    show({ image }, from, to, order) {
      const [across, down] = [to.width / from.width, to.height / from.height];
      image.setCrop(from.x, from.y, from.width, from.height).setScale(across, down).setDepth(order).setVisible(true);
      image.setPosition(to.x - from.x * across, to.y - from.y * down);
    },
    hide: ({ image }) => image.setVisible(false),
    destroy({ image, texture }) {
      image.destroy();
      texture.destroy();
    },
  };
}

/** From a container's units to pixels from the corner of a camera's viewport. */
function toCamera(container: Foreign, camera: Foreign): Matrix {
  // The camera's matrix holds the scroll in Phaser 4, and in its place the viewport's corner in Phaser 3.
  const holdsScroll = "matrixCombined" in camera;
  const [left, top] = holdsScroll ? [0, 0] : [camera.x, camera.y];
  const scrollX = camera.scrollX * (container.scrollFactorX - Number(holdsScroll));
  const scrollY = camera.scrollY * (container.scrollFactorY - Number(holdsScroll));
  const copy = ({ a, b, c, d, e, f }: Matrix): number[] => [a, b, c, d, e, f];
  return new DOMMatrix([1, 0, 0, 1, -left, -top])
    .multiplySelf(new DOMMatrix(copy(camera.matrix)))
    .translateSelf(-scrollX, -scrollY)
    .multiplySelf(new DOMMatrix(copy(container.getWorldTransformMatrix())));
}

/** A game does not hold Phaser's version, but its default address ends in it: "v390" is 3.90, and "v403" is 4.3. */
function versionOf(game: Foreign): string | undefined {
  const { Phaser } = globalThis as Foreign;
  if (Phaser?.Game && game instanceof Phaser.Game) return Phaser.VERSION;
  const [, major, minor] = /phaser\.io\/v(\d)(\d\d)$/.exec(game.config.gameURL) ?? [];
  return major && `${major}.${Number(minor)}`;
}
