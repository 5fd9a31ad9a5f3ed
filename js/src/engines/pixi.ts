import { wrongType } from "../core/check.js";
import type { RenderSource } from "../render/painter.js";
import type { Matrix } from "../render/screen.js";
import { checkVersion, type EngineGround, type EngineGroundOptions, type Foreign, splitOptions } from "./ground.js";
import { ChunkSprites, type SpriteHost } from "./sprites.js";

/**
 * Makes the ground for a PixiJS 8 application; `pixi` is the library. Add the container to your world, which may be
 * moved, scaled, mirrored and turned.
 */
export function pixiGround(
  pixi: Foreign,
  app: Foreign,
  source: RenderSource,
  options: EngineGroundOptions = {},
): EngineGround {
  if (typeof pixi?.VERSION === "string") checkVersion("PixiJS", pixi.VERSION, [8, 0], 8);
  if (!pixi?.CanvasSource) throw wrongType(pixi, "pixi", "the PixiJS module");
  if (!app?.renderer) throw wrongType(app, "the application", "a PixiJS application that has been started");
  const [drawing, caching] = splitOptions(options);
  const { renderer } = app;
  const sprites = new ChunkSprites(
    source,
    hostOf(pixi, (sprite) => container.addChild(sprite)),
    caching,
  );
  const container = new pixi.Container({ sortableChildren: true });

  const listener = {
    prerender(): void {
      if (!container.parent) return;
      const { screen, resolution } = renderer;
      const [width, height] = [screen.width * resolution, screen.height * resolution];
      sprites.cover(toScreen(pixi, container, resolution), width, height, drawing);
    },
  };
  renderer.runners.prerender.add(listener);

  // The sprites go first, so that a world which destroys its children does not destroy them a second time.
  const destroy = container.destroy.bind(container);
  container.destroy = (how?: unknown): void => {
    renderer.runners?.prerender.remove(listener);
    sprites.free();
    destroy(how);
  };
  return { container, sprites, free: () => container.destroy() };
}

function hostOf(pixi: Foreign, add: (sprite: Foreign) => Foreign): SpriteHost<Foreign> {
  return {
    create(resource) {
      const frame = new pixi.Rectangle(0, 0, resource.width, resource.height);
      const source = new pixi.CanvasSource({ resource, resolution: 1 });
      return add(new pixi.Sprite(new pixi.Texture({ source, frame })));
    },
    upload: (sprite) => sprite.texture.source.update(),
    show(sprite, from, to, order) {
      sprite.texture.frame.copyFrom(from);
      sprite.texture.updateUvs();
      sprite.onViewUpdate();
      sprite.position.set(to.x, to.y);
      sprite.scale.set(to.width / from.width, to.height / from.height);
      Object.assign(sprite, { zIndex: order, visible: true });
    },
    hide: (sprite) => Object.assign(sprite, { visible: false }),
    destroy: (sprite) => sprite.destroy({ texture: true, textureSource: true }),
  };
}

/** From a container's units to device pixels. Its `worldTransform` is a frame old before the render. */
function toScreen(pixi: Foreign, container: Foreign, resolution: number): Matrix {
  const matrix = new pixi.Matrix();
  for (let node = container; node; node = node.parent) {
    node.updateLocalTransform();
    matrix.prepend(node.localTransform);
  }
  const { a, b, c, d, tx, ty } = matrix.scale(resolution, resolution);
  return { a, b, c, d, e: tx, f: ty };
}
