import { wrongType } from "../core/check.js";
import type { RenderSource } from "../render/painter.js";
import type { DrawOptions, RendererOptions } from "../render/types.js";
import { ChunkSprites, type SpriteHost } from "./sprites.js";

// biome-ignore lint/suspicious/noExplicitAny: an object of an engine that this package does not depend on
type Foreign = any;

/** The ground inside a game engine. It follows the camera and every edit by itself. */
export interface EngineGround {
  /** The engine's container of the chunks. Set its depth or alpha, but leave it at the world's origin. */
  container: Foreign;
  sprites: ChunkSprites<Foreign>;
  /** Takes the ground out of the scene and returns its memory. */
  free(): void;
}

/** The settings of `phaserGround` and `pixiGround`. Two grounds with different `layers` let sprites go between. */
export type EngineGroundOptions = Omit<RendererOptions, "enlarge"> & Pick<DrawOptions, "layers">;

/** Adds the ground to a Phaser 4 scene, as seen by its main camera. It is freed when the scene shuts down. */
export function phaserGround(scene: Foreign, source: RenderSource, options: EngineGroundOptions = {}): EngineGround {
  const camera = scene?.cameras?.main;
  if (!camera) throw wrongType(scene, "the scene", "a running Phaser scene");
  const host: SpriteHost<Foreign> = {
    create(canvas) {
      // `addCanvas` would keep a second copy of the pixels.
      const texture = scene.textures.addImage(`ttang-${Math.random()}`, canvas);
      const image = scene.make.image({ key: texture.key }, false).setOrigin(0, 0);
      container.add(image);
      return { image, texture };
    },
    upload: ({ texture }) => texture.source[0].update(),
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
  const sprites = new ChunkSprites(source, host, { ...options, layers: undefined } as RendererOptions);
  const container = scene.add.container();

  function update(): void {
    const { width, height, zoom, useBounds, scrollX, scrollY } = camera;
    const x = (useBounds ? camera.clampX(scrollX) : scrollX) + camera.originX * (width - width / zoom);
    const y = (useBounds ? camera.clampY(scrollY) : scrollY) + camera.originY * (height - height / zoom);
    // A shaking or turning camera sees past its own rectangle.
    const turn = camera.rotation ? Math.hypot(width, height) - Math.min(width, height) : 0;
    const margin = Math.ceil(turn / 2 + (camera.shakeEffect.isRunning ? Math.max(width, height) / 16 : 0));
    const view = { width: width + 2 * margin, height: height + 2 * margin, layers: options.layers };
    sprites.update({ x: x - margin / zoom, y: y - margin / zoom, zoom }, view);
    container.sort("depth");
  }
  function free(): void {
    scene.events.off("prerender", update).off("shutdown", free).off("destroy", free);
    camera.off("followupdate", update);
    sprites.free();
    container.destroy();
  }
  scene.events.on("prerender", update).on("shutdown", free).on("destroy", free);
  // A camera that follows something moves after "prerender".
  camera.on("followupdate", update);
  return { container, sprites, free };
}

/**
 * Makes the ground for a PixiJS 8 application; `pixi` is the library. Add the container to your world, which may be moved
 * and scaled but not turned.
 */
export function pixiGround(
  pixi: Foreign,
  app: Foreign,
  source: RenderSource,
  options: EngineGroundOptions = {},
): EngineGround {
  if (!pixi?.CanvasSource) throw wrongType(pixi, "pixi", "the PixiJS module");
  if (!app?.renderer) throw wrongType(app, "the application", "a PixiJS application that has been started");
  const container = new pixi.Container({ sortableChildren: true });
  const host: SpriteHost<Foreign> = {
    create(resource) {
      const frame = new pixi.Rectangle(0, 0, resource.width, resource.height);
      const texture = new pixi.Texture({ source: new pixi.CanvasSource({ resource }), frame, dynamic: true });
      return container.addChild(new pixi.Sprite(texture));
    },
    upload: (sprite) => sprite.texture.source.update(),
    show(sprite, from, to, order) {
      sprite.texture.frame.copyFrom(from);
      sprite.texture.update();
      sprite.position.set(to.x, to.y);
      sprite.scale.set(to.width / from.width, to.height / from.height);
      Object.assign(sprite, { zIndex: order, visible: true });
    },
    hide: (sprite) => Object.assign(sprite, { visible: false }),
    destroy: (sprite) => sprite.destroy({ texture: true, textureSource: true }),
  };
  const sprites = new ChunkSprites(source, host, { ...options, layers: undefined } as RendererOptions);

  const listener = {
    prerender(): void {
      if (container.destroyed) {
        free();
        return;
      }
      const { a: zoom, tx, ty } = container.getGlobalTransform(new pixi.Matrix());
      const { screen, resolution } = app.renderer;
      const view = { width: screen.width, height: screen.height, pixelRatio: resolution, layers: options.layers };
      if (container.parent && zoom > 0) sprites.update({ x: -tx / zoom, y: -ty / zoom, zoom }, view);
    },
  };
  function free(): void {
    app.renderer?.runners.prerender.remove(listener);
    sprites.free();
    container.destroy();
  }
  app.renderer.runners.prerender.add(listener);
  return { container, sprites, free };
}
