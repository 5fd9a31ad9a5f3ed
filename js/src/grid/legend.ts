import { flag, number, record, settings, wrongType } from "../core/check.js";
import { choice } from "../core/fields.js";

/** What a symbol of a grid's legend stands for. With no keys, it is open ground. */
export interface CellKind {
  /** Whether it is a wall, or which half cell's wall it has. */
  solid?: boolean | "7" | "9" | "3" | "1";
  /** The side that stops a body which crosses it from outside. */
  oneWay?: "top" | "right" | "bottom" | "left";
  /** A walker can climb in it. */
  climb?: boolean;
  /** What a unit of length costs a path here, from 0.001 to 1,000,000. Default 1. */
  cost?: number;
  /** Sight passes its wall, as over water. */
  seeThrough?: boolean;
  /** It stops sight although it has no wall, as tall grass does. */
  opaque?: boolean;
}

/** More kinds of cell, each under one printable ASCII character other than `. # 7 9 3 1`. */
export type Legend = Readonly<Record<string, CellKind>>;

const KEYS = ["solid", "oneWay", "climb", "cost", "seeThrough", "opaque"];
const SIDES = ["top", "right", "bottom", "left"] as const;
const WALLS = [false, true, "7", "9", "3", "1"] as const;
const WALL_SYMBOLS = ".#7931";

/** A legend as the engine takes it: seven numbers a symbol. */
export function legendNumbers(legend: Legend = {}): Float64Array {
  const entries = Object.entries(record(legend, "legend")).flatMap(([symbol, kind]) => {
    if (symbol.length !== 1) throw wrongType(symbol, "a key of the legend", "one character");
    const name = `legend[${JSON.stringify(symbol)}]`;
    const {
      solid = false,
      oneWay,
      climb = false,
      cost = 1,
      seeThrough = false,
      opaque = false,
    } = settings(kind, name, KEYS);
    return [
      symbol.charCodeAt(0),
      WALL_SYMBOLS.charCodeAt(choice(solid, `${name}.solid`, WALLS)),
      oneWay === undefined ? -1 : choice(oneWay, `${name}.oneWay`, SIDES),
      +flag(climb, `${name}.climb`),
      number(cost, `${name}.cost`),
      +flag(seeThrough, `${name}.seeThrough`),
      +flag(opaque, `${name}.opaque`),
    ];
  });
  return Float64Array.from(entries);
}

/** The reverse of `legendNumbers`. Defaults are left out. */
export function readLegend(numbers: Float64Array): Legend {
  const legend: Record<string, CellKind> = {};
  for (let at = 0; at < numbers.length; at += 7) {
    const [symbol, wall, side, climb, cost, seeThrough, opaque] = numbers.subarray(at);
    const solid = WALLS[WALL_SYMBOLS.indexOf(String.fromCharCode(wall))];
    legend[String.fromCharCode(symbol)] = {
      ...(solid && { solid }),
      ...(side >= 0 && { oneWay: SIDES[side] }),
      ...(climb > 0 && { climb: true }),
      ...(cost !== 1 && { cost }),
      ...(seeThrough > 0 && { seeThrough: true }),
      ...(opaque > 0 && { opaque: true }),
    };
  }
  return legend;
}
