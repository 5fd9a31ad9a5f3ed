// `npm run pack:crates`: writes the publishable crates to target/package. The command's crate carries the built app,
// so installing it takes neither Node nor the WebAssembly target.
import { execSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";

const site = "crates/ttang-cli/site";
const packages = ["ttang", "ttang-formats", "ttang-build", "ttang-cli"].map((name) => `--package ${name}`).join(" ");

execSync("npm run build", { stdio: "inherit" });
try {
  cpSync("dist/site", site, { recursive: true });
  execSync(`cargo package --locked --allow-dirty --no-verify --target-dir target ${packages}`, { stdio: "inherit" });
} finally {
  rmSync(site, { recursive: true, force: true });
}
