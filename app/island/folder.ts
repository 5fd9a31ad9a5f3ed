import type { LoadedTileMap, MapError, MapLevel } from "ttang/formats";
import { explain, explainMapProblems, lines } from "../shared/causes.js";
import { el } from "../shared/controls.js";
import { say, type Words } from "../shared/language.js";
import { worldOf } from "./loaded.js";
import { WORDS } from "./text.js";
import type { World } from "./world.js";

/** A map of the folder, with the level that is chosen among its levels, by number. */
interface Choice {
  path: string;
  levels: readonly MapLevel[];
  level?: number;
}

/**
 * The controls that open a folder, and choose among its maps and levels. A menu names what is on the stage, or nothing.
 * The readers load when first needed.
 */
export class FolderPicker {
  readonly #input = el("input", { id: "folder", type: "file", webkitdirectory: true, multiple: true });
  readonly #maps = new Menu("map");
  readonly #levels = new Menu("level");
  readonly #menus = el("span", { className: "choices" });
  readonly elements = [el("label", { className: "file" }, this.#input, WORDS.open), this.#menus];
  readonly #show: (world: World) => void;
  readonly #notify: (message?: Words) => void;
  #files: File[] = [];
  #paths: string[] = [];
  /** What the stage shows of this folder. */
  #shown: Choice | undefined;
  #loading = new AbortController();

  constructor(show: (world: World) => void, notify: (message?: Words) => void) {
    this.#show = show;
    this.#notify = notify;
    this.#input.onchange = () => {
      const files = [...(this.#input.files ?? [])];
      this.#input.value = "";
      void this.#openFolder(files);
    };
  }

  /** Drops the folder, and whatever of it is still loading. */
  close(): void {
    this.#loading.abort();
    this.#menus.replaceChildren();
    this.#notify();
  }

  /** Gives up the last request, for a new one. */
  #request(): AbortSignal {
    this.#loading.abort();
    this.#loading = new AbortController();
    return this.#loading.signal;
  }

  async #openFolder(files: File[]): Promise<void> {
    const signal = this.#request();
    try {
      const paths = await (await import("ttang/formats")).listTileMaps(files);
      signal.throwIfAborted();
      if (paths.length === 0) return this.#notify(WORDS.noMap);
      [this.#files, this.#paths, this.#shown] = [files, paths, undefined];
      await this.#open(paths[0]);
    } catch (error) {
      if (!signal.aborted) this.#notify(lines(WORDS.unreadable, explain(error)));
    }
  }

  async #open(path: string, level?: MapLevel): Promise<void> {
    const signal = this.#request();
    try {
      const { loadTileMap } = await import("ttang/formats");
      const map = await loadTileMap(path, { files: this.#files, level: level?.iid || level?.name, signal });
      this.#show(worldOf(map));
      const index = map.levels.findIndex(({ name, iid }) => name === level?.name && iid === level.iid);
      this.#shown = { path, levels: map.levels, level: Math.max(0, index) };
      this.#offer(this.#shown);
      this.#notify(remarks(map));
    } catch (error) {
      if (signal.aborted) return;
      // The other levels of a project stay on offer, though none of them is on the stage.
      const { levels = [] } = error as Partial<MapError>;
      this.#offer(levels.length > 1 && path !== this.#shown?.path ? { path, levels } : this.#shown);
      this.#notify(lines(WORDS.unreadable, explain(error)));
    }
  }

  #offer(choice: Choice | undefined): void {
    const { path = "", levels = [], level } = choice ?? {};
    const chosen = level === undefined ? undefined : this.#paths.indexOf(path);
    this.#maps.fill(this.#paths, chosen, (index) => this.#open(this.#paths[index]));
    const names = levels.map(({ name }) => name);
    this.#levels.fill(names, level, (index) => this.#open(path, levels[index]));
    // Moving a menu would take the focus from it.
    if (!this.#maps.element.isConnected) this.#menus.prepend(this.#maps.element);
    if (levels.length <= 1) this.#levels.element.remove();
    else if (!this.#levels.element.isConnected) this.#menus.append(this.#levels.element);
  }
}

/** A labelled menu whose names change. */
class Menu {
  readonly element: HTMLElement;
  readonly #select: HTMLSelectElement;

  constructor(id: "map" | "level") {
    this.#select = el("select", { id });
    this.element = el("label", { className: "choice" }, WORDS[id], this.#select);
  }

  fill(names: string[], chosen: number | undefined, onChoose: (index: number) => void): void {
    const options = names.map((name, index) => el("option", { value: name, selected: index === chosen }, name));
    const prompt = say(el("option", { value: "", selected: true, disabled: true }), WORDS.choose);
    this.#select.replaceChildren(...(chosen === undefined ? [prompt] : []), ...options);
    this.#select.onchange = () => onChoose(options.findIndex(({ selected }) => selected));
  }
}

/** Why a map that has loaded may not look as it should. */
function remarks({ warnings, unsupported }: LoadedTileMap): Words {
  return lines(
    ...(warnings.length > 0 ? [WORDS.suspect, explainMapProblems(warnings)] : []),
    ...(unsupported.length > 0 ? [WORDS.leftOut, explainMapProblems(unsupported)] : []),
  );
}
