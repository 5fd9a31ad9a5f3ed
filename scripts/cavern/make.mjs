// node scripts/cavern/make.mjs: writes the cavern demo's LDtk project and its tileset.
import { mkdirSync, writeFileSync } from "node:fs";
import { PNG } from "pngjs";
import { project } from "./project.mjs";
import { paintTileset } from "./tiles.mjs";

const [folder, tileset] = [new URL("../../app/cavern/world/", import.meta.url), paintTileset()];
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("tiles.png", folder), PNG.sync.write(tileset));
writeFileSync(new URL("cavern.ldtk", folder), `${JSON.stringify(project(tileset))}\n`);
