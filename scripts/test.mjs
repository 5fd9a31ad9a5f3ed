// `npm test`: the set-up, every check, then the Rust, Node and browser tests. It needs only rustup and Node, and ends by
// listing what it skipped. With `--all`, as in CI, a missing program is a failure.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

// The app is built once, and the command embeds that build.
const env = { ...process.env, TTANG_SITE: "dist/site" };
const skipped = [];

const succeeds = (command, stdio = "ignore") => spawnSync(command, { stdio, shell: true, env }).status === 0;

function run(command) {
  console.log(`\n$ ${command}`);
  if (!succeeds(command, "inherit")) process.exit(1);
}

function runNodeTests(folder, flags = "") {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".test.mjs"));
  const reporters = Object.entries({ spec: "stdout", "./scripts/report-skips.mjs": "target/skips.txt" }).map(
    ([reporter, place]) => `--test-reporter=${reporter} --test-reporter-destination=${place}`,
  );
  run(`node --test ${reporters.join(" ")} ${flags} ${names.map((name) => `${folder}/${name}`).join(" ")}`);
  skipped.push(...readFileSync("target/skips.txt", "utf8").split("\n").filter(Boolean));
}

const hasCpp = ["c++ --version", "where cl"].some((command) => succeeds(command));
if (process.argv.includes("--all") && !(hasCpp && succeeds("xvfb-run --help"))) {
  console.error("--all needs a C++ compiler and xvfb-run");
  process.exit(1);
}

if (!succeeds("npm ls")) run("npm ci --ignore-scripts");
if (!succeeds("cargo clippy --version && cargo fmt --version")) run("rustup component add clippy rustfmt");
const { findChromium } = await import("../tests/support/chromium.mjs");
if (!findChromium()) run("playwright-core install chromium --no-shell");

run("npm run build");
for (const folder of ["examples", "tests/engines"]) run(`npm ci --ignore-scripts --prefix ${folder}`);
run("cargo fmt --all --check");
run("biome check --error-on-warnings");
run("cargo clippy --locked --workspace --all-targets -- --deny warnings");
for (const folder of ["bench/native", "examples/macroquad", ".fuzz"]) {
  const manifest = `--manifest-path ${folder}/Cargo.toml`;
  run(`cargo fmt ${manifest} --all --check`);
  if (folder === ".fuzz" && !hasCpp) skipped.push("linting the fuzz targets: there is no C++ compiler");
  else run(`cargo clippy ${manifest} --locked --workspace --all-targets --target-dir target/apart -- --deny warnings`);
}
run("cargo fmt --manifest-path crates/bevy_ttang/Cargo.toml --check");
skipped.push("bevy_ttang, which takes over ten minutes to build: run npm run test:bevy");
for (const features of ["", "tiles", "nav,serde", "level"]) {
  run(`cargo clippy --locked --package ttang --no-default-features --features "${features}" -- --deny warnings`);
}
run("cargo clippy --locked --package ttang-formats --no-default-features -- --deny warnings");
run("cargo test --locked --workspace --features ttang/serde,ttang/mint,ttang/glam");
if (!existsSync("../shared/data")) skipped.push("the Rust tests of real maps: ../shared/data is absent");
run("cargo build --locked");
runNodeTests("tests/node");
runNodeTests("tests/browser", "--test-concurrency=1");

console.log(["", `All passed, with ${skipped.length} skipped.`, ...skipped.map((line) => `  ${line}`)].join("\n"));
