import { steer as rawSteer } from "../../generated/core.js";
import { finite, noOptions, settings, text, wrongType } from "../core/check.js";
import { engine } from "../core/engine.js";
import type { Point } from "../core/types.js";

/** How far a stick is pushed, from 0 to 1, before it counts and before it is full speed. */
export interface SteeringOptions {
  /** Default 0.15. Too low, and a worn stick drifts. */
  deadZone?: number;
  /** Default 0.9. At 1, a stick that cannot reach its rim is slower than the keys. */
  fullPush?: number;
}

export interface InputOptions extends SteeringOptions {
  /** An element to use as a touch stick. Its CSS variables `--stick-x` and `--stick-y` follow the push, from −1 to 1. */
  stick?: HTMLElement;
  /** Keys that the game uses besides the arrows and WASD, as `KeyboardEvent.code`. They will not scroll the page. */
  keys?: readonly string[];
}

const STEERING = ["deadZone", "fullPush"];

/**
 * Turns two axes from −1 to 1 into a direction no longer than 1. For keys, pass right less left and down less up. A
 * full push along one of their eight ways gives the same numbers as the keys do.
 */
export function steer(x: number, y: number, options: SteeringOptions = {}): Point {
  engine.ready();
  const { deadZone, fullPush } = settings(options, "options", STEERING);
  rawSteer(finite(x, "x"), finite(y, "y"), share(deadZone, "deadZone"), share(fullPush, "fullPush"));
  return { x: engine.scratch[0], y: engine.scratch[1] };
}

/** Left, right, up and down. Codes name a key's place, so they work with any layout and with Hangul input on. */
const WAYS = [
  ["ArrowLeft", "KeyA", "Gamepad14"],
  ["ArrowRight", "KeyD", "Gamepad15"],
  ["ArrowUp", "KeyW", "Gamepad12"],
  ["ArrowDown", "KeyS", "Gamepad13"],
];

/** Listens to the keyboard, gamepads and a touch stick, and gives one direction for all of them. */
export class Input {
  readonly #options: SteeringOptions;
  readonly #listening = new AbortController();
  readonly #held = new Set<string>();
  /** Pressed, and not yet reported by `isDown`. */
  readonly #unseen = new Set<string>();
  #push: Point = { x: 0, y: 0 };

  constructor(given: InputOptions = {}) {
    engine.ready();
    const { stick, keys = [], ...options } = settings(given, "options", ["stick", "keys", ...STEERING]);
    steer(0, 0, options);
    if (!Array.isArray(keys)) throw wrongType(keys, "keys", "an array");
    if (stick && !stick.style) throw wrongType(stick, "stick", "an element");
    this.#options = options;
    const { signal } = this.#listening;
    const used = new Set([...WAYS.flat(), ...keys]);
    const press = (event: KeyboardEvent): void => {
      // macOS reports no release for a key that is let go while Command is held.
      if (event.metaKey) this.#held.clear();
      if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
      this.#held.add(event.code);
      if (!event.repeat) this.#unseen.add(event.code);
      if (used.has(event.code)) event.preventDefault();
    };
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", (event) => this.#held.delete(event.code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    if (stick) this.#attach(stick, signal);
  }

  /** The direction now, no longer than 1. Multiply it by speed and seconds, and hand it to `moveCircle`. */
  direction(...extra: []): Point {
    noOptions(extra, "direction");
    const pads = gamepads();
    const [left, right, up, down] = WAYS.map((codes) => Number(codes.some((code) => this.#isHeld(code, pads))));
    const sticks = pads.map(({ axes }) => ({ x: axes[0] || 0, y: axes[1] || 0 }));
    for (const { x, y } of [{ x: right - left, y: down - up }, this.#push, ...sticks]) {
      const direction = steer(x, y, this.#options);
      if (direction.x !== 0 || direction.y !== 0) return direction;
    }
    return { x: 0, y: 0 };
  }

  /**
   * Whether any of these is held: a `KeyboardEvent.code` such as "Space", or "Gamepad0" for a gamepad's button 0. A key
   * that was pressed and let go between two calls counts once.
   */
  isDown(...codes: string[]): boolean {
    const pads = gamepads();
    return codes.filter((code) => this.#unseen.delete(text(code, "code")) || this.#isHeld(code, pads)).length > 0;
  }

  /** Stops listening. */
  free(): void {
    this.#listening.abort();
    this.#held.clear();
    this.#push = { x: 0, y: 0 };
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #isHeld(code: string, pads: Gamepad[]): boolean {
    if (!code.startsWith("Gamepad")) return this.#held.has(code);
    return pads.some(({ buttons }) => buttons[Number(code.slice(7))]?.pressed);
  }

  #attach(stick: HTMLElement, signal: AbortSignal): void {
    let pointer: number | undefined;
    const show = (x: number, y: number): void => {
      this.#push = { x, y };
      const length = Math.max(1, Math.hypot(x, y));
      stick.style.setProperty("--stick-x", `${x / length}`);
      stick.style.setProperty("--stick-y", `${y / length}`);
    };
    const move = ({ pointerId, clientX, clientY }: PointerEvent): void => {
      if (pointerId !== pointer) return;
      const { left, top, width, height } = stick.getBoundingClientRect();
      const radius = Math.max(1, Math.min(width, height) / 2);
      show((clientX - left - width / 2) / radius, (clientY - top - height / 2) / radius);
    };
    const press = (event: PointerEvent): void => {
      pointer = event.pointerId;
      move(event);
    };
    const release = (event: Event): void => {
      if (event instanceof PointerEvent && event.pointerId !== pointer) return;
      pointer = undefined;
      show(0, 0);
    };
    stick.style.touchAction = "none";
    stick.addEventListener("pointerdown", press, { signal });
    addEventListener("pointermove", move, { signal });
    for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, release, { signal });
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Input";
  }
}

function share(value: number | undefined, name: string): number | undefined {
  if (value === undefined || (finite(value, name) >= 0 && value <= 1)) return value;
  throw new RangeError(`${name} must be from 0 to 1, not ${value}`);
}

/** Only the standard mapping says what an axis is. Pedals and throttles rest at full tilt, and would steer for ever. */
function gamepads(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad): pad is Gamepad => pad?.mapping === "standard");
  } catch {
    // Pages on plain HTTP, and frames without the permission, have no gamepads.
    return [];
  }
}

/** Whether the focused element needs this key: any key for a text field, and its own keys for other controls. */
function isForControl(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("button, summary, [type=checkbox], [type=button]")) return /^(Space|Enter)$/.test(event.code);
  if (target.matches("[type=range], [type=radio]")) return event.code.startsWith("Arrow");
  return target.isContentEditable || target.matches("input, textarea, select");
}
