import type { Point } from "ttang";
import type { LoadedTileMap } from "ttang/formats";
import type { TileMap } from "ttang/tiles";
import { choice, el } from "../shared/controls.js";
import type { Words } from "../shared/language.js";
import { WORDS } from "./text.js";
import type { Stroke, World } from "./world.js";

/** The controls that open a folder, and choose among its maps and levels. The readers load when first needed. */
export class FolderPicker {
  readonly #choices = el("span", { className: "choices" });
  readonly #input = el("input", { id: "folder", type: "file", webkitdirectory: true, multiple: true });
  readonly elements = [el("label", { className: "file" }, this.#input, WORDS.open), this.#choices];
  readonly #show: (world: World) => void;
  readonly #notify: (message?: Words) => void;
  #loading = new AbortController();

  constructor(show: (world: World) => void, notify: (message?: Words) => void) {
    this.#show = show;
    this.#notify = notify;
    this.#input.onchange = () => {
      const files = [...(this.#input.files ?? [])];
      this.#input.value = "";
      void this.#open(files);
    };
  }

  /** Drops the folder, and whatever of it is still loading. */
  close(): void {
    this.#loading.abort();
    this.#choices.replaceChildren();
    this.#notify();
  }

  async #open(files: File[], chosen?: string, level?: string): Promise<void> {
    this.#loading.abort();
    this.#loading = new AbortController();
    const { signal } = this.#loading;
    try {
      const { listTileMaps, loadTileMap } = await import("ttang/formats");
      const paths = await listTileMaps(files);
      signal.throwIfAborted();
      if (paths.length === 0) return this.#notify(WORDS.noMap);
      const path = chosen ?? paths[0];
      this.#choices.replaceChildren(nameChoice("map", paths, path, (path) => this.#open(files, path)));
      const map = await loadTileMap(path, { files, level, signal });
      const levels = map.levels.map(({ name }) => name);
      if (levels.length > 1) {
        this.#choices.append(
          nameChoice("level", levels, level ?? levels[0], (level) => this.#open(files, path, level)),
        );
      }
      this.#show(worldOf(map));
      const leftOut = map.unsupported.map(({ file, message }) => `${file}: ${message}`).join("\n");
      this.#notify(leftOut ? followed(WORDS.leftOut, leftOut) : undefined);
    } catch (error) {
      if (!signal.aborted) this.#notify(followed(WORDS.unreadable, (error as Error).message));
    }
  }
}

function nameChoice(
  id: "map" | "level",
  names: string[],
  value: string,
  onChange: (name: string) => void,
): HTMLElement {
  return choice(
    id,
    WORDS[id],
    names.map((name) => [name, name]),
    value,
    onChange,
  );
}

function followed({ ko, en }: Words, detail: string): Words {
  return { ko: `${ko}\n${detail}`, en: `${en}\n${detail}` };
}

function worldOf(map: LoadedTileMap): World {
  return {
    map,
    background: map.background ?? "#0e0c14",
    brushes: [
      ["stamp", WORDS.stamp, (start) => stamp(map, start)],
      ["erase", WORDS.erase, (start) => erase(map, start)],
    ],
    isScenic: ({ x, y }) => map.pick(x, y) !== null,
  };
}

function stamp(map: TileMap, start: Point): Stroke {
  const first = map.pick(start.x, start.y);
  return ({ x, y }) => {
    if (first?.column === undefined) return;
    const { column, row } = map.worldToTile(x, y, first.layer);
    map.set(first.layer, column, row, first.tile);
  };
}

/** A stroke keeps to the layer that it starts on, or it would dig through them all. */
function erase(map: TileMap, start: Point): Stroke {
  const first = map.pick(start.x, start.y);
  return ({ x, y }) => {
    const hit = map.pick(x, y);
    if (hit && hit.layer === first?.layer) map.remove(hit);
  };
}
