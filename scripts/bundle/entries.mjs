import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build } from "esbuild";

/** The entries that share the full engine. */
export const ENTRIES = ["index", "tiles", "physics", "nav", "engines", "formats", "editor"];

export const SHARED = { bundle: true, format: "esm", target: "es2022", charset: "utf8", logLevel: "warning" };

const { version } = JSON.parse(readFileSync("package.json", "utf8"));

/** esbuild's options for the entries of one engine: "ttang" or "lite". */
export function packageOptions(engine, development) {
  const folder = development ? "js/generated/development" : "js/generated";
  const inlined = {
    name: "inlined modules",
    setup(bundler) {
      bundler.onResolve({ filter: /-inline\.js$/ }, ({ path }) => ({
        path: resolve(folder, engine === "lite" ? "lite-inline.js" : basename(path)),
      }));
      // An empty map keeps a second copy of the module out of the source maps.
      const unmapped = `//# sourceMappingURL=data:application/json,${JSON.stringify({ version: 3, sources: [], mappings: "" })}`;
      bundler.onLoad({ filter: /-inline\.js$/ }, ({ path }) => ({ contents: readFileSync(path, "utf8") + unmapped }));
    },
  };
  return {
    ...SHARED,
    outdir: development ? "dist/development" : "dist/site/ttang",
    splitting: true,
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
