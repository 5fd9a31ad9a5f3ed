// `ttang/lite` is the same TypeScript over the engine without its `full` feature. Whatever the full build has and this
// one lacks, be it an export or a binding, gets a stand-in that says where to find it.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { packageOptions } from "./entries.mjs";

/** `exports` maps each export of the other entries to the entry that has it. */
export async function bundleLite(development, exports) {
  const options = packageOptions("lite", development);
  const glue = await glueSource();
  const bundle = (entry, more) => {
    const sources = { entry, glue };
    const setup = (bundler) => {
      bundler.onResolve({ filter: /^entry$/ }, () => ({ path: "entry", namespace: "lite" }));
      bundler.onResolve({ filter: /generated\/core\.js$/ }, () => ({ path: "glue", namespace: "lite" }));
      bundler.onLoad({ filter: /./, namespace: "lite" }, ({ path }) => ({ contents: sources[path], resolveDir: "js" }));
    };
    const plugins = [...options.plugins, { name: "lite", setup }];
    return build({ ...options, entryPoints: { lite: "entry" }, plugins, ...more });
  };

  const own = 'export * from "./src/lite.ts";';
  const { metafile } = await bundle(own, { write: false, metafile: true });
  const present = metafile.outputs[`${options.outdir}/lite.js`].exports;
  const standIns = [...exports]
    .filter(([name]) => !present.includes(name))
    .map(([name, entry]) => `export const ${name} = /* @__PURE__ */ lackingExport("${name}", "${entry}");`);
  await bundle([own, 'import { lackingExport } from "./src/core/lacking.ts";', ...standIns].join("\n"));
}

/** A module to import in place of `generated/core.js`. */
async function glueSource() {
  const [full, lite] = await Promise.all(
    ["core", "lite"].map((name) => import(pathToFileURL(resolve(`js/generated/${name}.js`)))),
  );
  const lines = ['export * from "./generated/lite.js";', 'export { default } from "./generated/lite.js";'];
  lines.push('import { lackingBinding } from "./src/core/lacking.ts";');
  const missing = (from, to) => Object.getOwnPropertyNames(from).filter((name) => !(name in to));
  for (const name of missing(full, lite)) lines.push(`export const ${name} = lackingBinding;`);
  for (const name of Object.keys(lite).filter((name) => name.startsWith("Raw"))) {
    const methods = missing(full[name].prototype, lite[name].prototype);
    if (methods.length === 0) continue;
    lines.push(`import { ${name} } from "./generated/lite.js";`);
    lines.push(`for (const method of ${JSON.stringify(methods)}) ${name}.prototype[method] = lackingBinding;`);
  }
  return lines.join("\n");
}
