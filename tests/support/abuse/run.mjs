// Runs in a page. Spoils each value of a sound call in turn, and lists what went wrong.
import { CLASSES, FUNCTIONS, NEXT_USE, REFUSED, STATE } from "./calls.mjs";
import { makeScene } from "./scene.mjs";

const NUMBERS = [
  Infinity,
  -Infinity,
  -1,
  0,
  0.37,
  5e-324,
  1e9,
  -(2 ** 31),
  2 ** 31 - 1,
  2 ** 32 + 1,
  1e18,
  1e308,
  -1e308,
];
const NOT_NUMBERS = [NaN, "5", true, 5n, Symbol("odd"), {}, [], () => {}];
const MISSING = [undefined, null];
const PLAIN_DATA = ["Walker", "Projectile", "FallingPiece", "Clock"];

/** What the JavaScript engine, the browser and wasm-bindgen say when nobody has checked. */
const UNCLEAR =
  /Cannot (read|set|destructure|convert|use|mix)|is not (a function|iterable|a constructor)|Invalid (typed )?array|allocation failed|Failed to (execute|construct)|serialize a BigInt|null pointer|recursive use|expected instance|while it was borrowed|is not an object|Right-hand side/;

/** Every fault in the calls of one export. */
export async function abuse(api, name) {
  const faults = [];
  for (const call of callsOf(api, name)) {
    const attempt = async (label, spoil) => {
      const fault = await tryCall(api, call, spoil);
      if (fault) faults.push(`${call.title} with ${label}: ${fault}`);
      return fault;
    };
    console.debug(call.title);
    let sound;
    const look = (given) => {
      sound = { ...given, kept: [...given.made].filter(([, each]) => each.free).map(([key]) => key) };
      return given.args[0] === REFUSED ? "refuse" : "accept";
    };
    if (await attempt("sound arguments", look)) continue;

    for (const [path, old] of places(sound.args)) {
      for (const value of substitutes(old, path.inTypedArray)) {
        await attempt(`${path.join(".")} = ${show(value)}`, ({ args }) => {
          put(args, path, value);
          return demand(old, value);
        });
      }
    }
    for (const path of places(sound.args).flatMap(([path]) => (path.length === 1 ? [path] : []))) {
      for (const other of ["Grid", "Terrain", "TileMap"]) {
        await attempt(`${path} = a ${other}`, ({ args, scene }) => put(args, path, scene[other]));
      }
    }
    const hasOptions = sound.args.some((each) => each?.constructor === Object);
    if (!(hasOptions || call.isGetter || /(=| free)$/.test(call.title))) {
      await attempt("an unknown option", ({ args }) => args.push({ unheardOf: 1 }) && "refuse");
    }
    for (const value of NUMBERS) {
      await attempt(`every number = ${value}`, ({ args }) => {
        for (const [path, old] of places(args)) if (typeof old === "number") put(args, path, value);
      });
    }
    for (const key of sound.kept) await attempt(`a freed ${key}`, async ({ made }) => void made.get(key).free());
    for (const [field, old] of PLAIN_DATA.includes(name) && sound.self ? Object.entries(sound.self) : []) {
      for (const value of typeof old === "object" || call.isGetter ? [] : substitutes(old)) {
        await attempt(`this.${field} = ${show(value)}`, ({ self }) => void Reflect.set(self, field, value));
      }
    }
  }
  return faults;
}

/** What each function, constructor and static method says while it is not loaded: its error, or null if it worked. */
export async function callEarly(api, names) {
  const said = {};
  for (const call of names.flatMap((name) => callsOf(api, name)).filter((each) => !each.owner)) {
    const { scene } = makeScene(api);
    const lenient = new Proxy({}, { get: (_, key) => attemptOr(() => scene[key]) });
    const args = attemptOr(() => argumentsOf(call, lenient)) ?? [];
    if (args[0] === REFUSED) continue;
    said[call.title] = await (async () => call.run(undefined, args))().then(
      () => null,
      (error) => error.message,
    );
  }
  return said;
}

/** The members of a class that it does not inherit from another export, each with its descriptor. */
export function membersOf(api, name) {
  const members = Object.entries(Object.getOwnPropertyDescriptors(api[name]))
    .filter(([, { value }]) => typeof value === "function")
    .map(([key, descriptor]) => [`.${key}`, descriptor]);
  let holder = api[name].prototype;
  do {
    for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (key === "constructor" || members.some(([overriding]) => overriding === key)) continue;
      members.push([key, descriptor]);
      if (descriptor.set) members.push([`${key}=`, { value: descriptor.set }]);
    }
    holder = Object.getPrototypeOf(holder);
  } while (holder !== Object.prototype && !Object.values(api).includes(holder.constructor));
  return members.filter(([key]) => !INTERNAL.includes(key));
}

const INTERNAL = [
  "raw",
  "bake",
  "canvasOf",
  "report",
  "cover",
  "contentsChanged",
  "roundLikeTiled",
  "beforeMapCall",
  "setRules",
  "translateRules",
  ".parse",
];

function callsOf(api, name) {
  const each = (given, call) => (given.several ?? [given]).map((args) => ({ ...call, args }));
  if (name in FUNCTIONS) return each(FUNCTIONS[name], { title: name, run: (_, args) => api[name](...args) });
  const Class = api[name];
  return [
    ...each(CLASSES[name].new, { title: `new ${name}`, run: (_, args) => new Class(...args) }),
    ...membersOf(api, name).flatMap(([key, { value, get }]) =>
      each(CLASSES[name][key]?.args ?? CLASSES[name][key] ?? [], {
        title: `${name} ${key}`,
        owner: key.startsWith(".") ? undefined : (CLASSES[name][key]?.on ?? name),
        isGetter: get !== undefined,
        run: (self = Class, args) => (get ?? value).apply(self, args),
      }),
    ),
  ];
}

/** `spoil` changes the call, and may say that it must then be accepted or refused. */
async function tryCall(api, call, spoil) {
  const { scene, made } = makeScene(api);
  const self = call.owner && (await scene[call.owner]);
  if (self) made.set(call.owner, self);
  const args = argumentsOf(call, scene);
  const demanded = await spoil({ args, self, scene, made });
  const state = () => attemptOr(() => JSON.stringify(STATE[call.owner](self)));
  const before = state();
  let [result, returned] = [undefined, false];
  try {
    result = await call.run(self, args);
    returned = true;
    if (demanded === "refuse") return "it was accepted";
    const later = [];
    for (const [name, use] of Object.entries(call.title.endsWith(" free") ? {} : NEXT_USE)) {
      for (const each of [self, result]) if (each instanceof api[name]) later.push(await use(each, scene));
    }
    if (hasNaN([result, later]) && !hasNaN([args, { ...self }])) return "it gave NaN";
  } catch (error) {
    const isUnclear = !(error instanceof Error) || error instanceof WebAssembly.RuntimeError || UNCLEAR.test(error);
    if (isUnclear || demanded === "accept") return `${returned ? "later, " : ""}${error}`;
    if (!returned && state() !== before) return `it changed something, and threw ${error}`;
  } finally {
    if (call.title === "watchLevel") result?.();
    for (const each of [result, ...made.values()]) attemptOr(() => (each.free ?? each.remove).call(each));
  }
}

function argumentsOf({ args }, scene) {
  return copy(typeof args === "function" ? args(scene) : args);
}

function substitutes(old, inTypedArray) {
  if (inTypedArray) return [NaN, ...NUMBERS];
  if (typeof old === "number") return [...NUMBERS, ...NOT_NUMBERS, ...MISSING];
  return [...NOT_NUMBERS, ...MISSING, -1, 1e308, "", new Uint8Array(3), new Float64Array(0), [null], new Date(0)];
}

/** Nothing may pass for a number, but some calls take a list of them instead. */
function demand(old, value) {
  const isNotNumber = NOT_NUMBERS.includes(value) && !Array.isArray(value);
  return typeof old === "number" && isNotNumber ? "refuse" : undefined;
}

/** Each argument and field, and the first item of each list, as a path and its value. */
function places(holder, path = []) {
  const isList = path.length > 0 && (Array.isArray(holder) || holder instanceof Float64Array);
  const keys = isList ? Object.keys(holder).slice(0, 2) : isPlain(holder) ? Object.keys(holder) : [];
  return keys.flatMap((key) => {
    const inner = Object.assign([...path, key], { inTypedArray: ArrayBuffer.isView(holder) });
    return [[inner, holder[key]], ...places(holder[key], inner)];
  });
}

function put(args, path, value) {
  path.slice(0, -1).reduce((holder, key) => holder[key], args)[path.at(-1)] = value;
}

function copy(value) {
  if (value instanceof Float64Array) return value.slice();
  if (Array.isArray(value)) return value.map(copy);
  return isPlain(value) ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copy(part)])) : value;
}

function isPlain(value) {
  return Array.isArray(value) || value?.constructor === Object;
}

function hasNaN(value) {
  if (value instanceof Float64Array || value instanceof Float32Array) return value.includes(NaN);
  return isPlain(value) ? Object.values(value).some(hasNaN) : Number.isNaN(value);
}

function show(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  return typeof value === "object" || typeof value === "string" ? JSON.stringify(value) : String(value);
}

function attemptOr(make) {
  try {
    return make();
  } catch {
    return undefined;
  }
}
