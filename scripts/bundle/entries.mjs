import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";

/** The entries that share the full engine. */
export const ENTRIES = ["index", "tiles", "physics", "nav", "engines", "formats", "editor"];

export const SHARED = { bundle: true, format: "esm", target: "es2022", charset: "utf8", logLevel: "warning" };

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

export const outputFolder = (development) => (development ? "dist/development" : "dist/site/ttang");

/** esbuild's options for the entries of one engine: "ttang" or "lite". */
export function packageOptions(engine, development) {
  // These are copied beside the entries as they are.
  const inlined = {
    name: "inlined modules",
    setup(bundler) {
      bundler.onResolve({ filter: /-inline\.js$/ }, ({ path }) => ({
        path: `./${engine === "lite" ? "lite-inline.js" : basename(path)}`,
        external: true,
      }));
    },
  };
  return {
    ...SHARED,
    outdir: outputFolder(development),
    splitting: engine !== "lite",
    sourcemap: development,
    // White space stays, and with it the comments that tell a game's bundler what it may drop or must leave alone.
    minifyIdentifiers: !development,
    minifySyntax: !development,
    define: { TTANG_ENGINE: JSON.stringify(engine), TTANG_VERSION: JSON.stringify(version) },
    inject: ["js/src/core/text-codecs.ts"],
    plugins: [inlined],
  };
}

/** Bundles the entries, and gives a map from each of their exports to its entry's name. */
export async function bundleEntries(development) {
  // Each entry that needs the engine imports the whole of index.ts, and js/package.json keeps esbuild from dropping that
  // import. So they share one chunk, where a page with no bundler would otherwise fetch eight.
  const entryPoints = ENTRIES.map((entry) => `js/src/${entry}.ts`);
  const { metafile } = await build({ ...packageOptions("ttang", development), entryPoints, metafile: true });
  const entries = Object.values(metafile.outputs).filter(({ entryPoint }) => entryPoints.includes(entryPoint));
  const nameOf = (file) => `ttang/${basename(file, ".ts")}`.replace("/index", "");
  return new Map(entries.flatMap(({ entryPoint, exports }) => exports.map((name) => [name, nameOf(entryPoint)])));
}
