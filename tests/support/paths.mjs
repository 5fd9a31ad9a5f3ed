import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Real maps, which are not part of the repository. */
export const data = join(root, "../shared/data");

/** Options for a test that reads `data`: it is skipped aloud where the folder is absent. */
export const needsData = { skip: !existsSync(data) && "../shared/data is absent" };

/** Options for tests of what `npm run build -- --quick` leaves out: `--all` adds the first, and only a full build the second. */
export const needsExtras = {
  skip: !existsSync(join(root, "dist/wasm/lite.wasm")) && "the build had --quick, without --all",
};
export const needsFullBuild = { skip: !existsSync(join(root, "dist/development")) && "the build had --quick" };

/** Options for a test that makes symbolic links. */
export const needsLinks = { skip: process.platform === "win32" && "Windows lets only administrators make links" };

/** The `ttang` command as `npm test` builds it. */
export const command =
  process.env.TTANG_COMMAND ?? join(root, `target/debug/ttang${process.platform === "win32" ? ".exe" : ""}`);
