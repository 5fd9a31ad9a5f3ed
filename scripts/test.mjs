// `npm test`: every check, then the Rust, Node and browser tests.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

// The app is built once, and the command embeds that build.
const env = { ...process.env, TTANG_SITE: "dist/site" };

function run(command) {
  console.log(`\n$ ${command}`);
  const { status } = spawnSync(command, { stdio: "inherit", shell: true, env });
  if (status !== 0) process.exit(status ?? 1);
}

const files = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.includes("target"))
    .map((name) => `${folder}/${name}`)
    .join(" ");

run("npm run build");
for (const folder of ["examples", "tests/engines"]) run(`npm ci --ignore-scripts --prefix ${folder}`);
run("cargo fmt --all --check");
run("biome check --error-on-warnings");
run("cargo clippy --locked --workspace --all-targets -- --deny warnings");
for (const folder of ["bench/native", "examples/macroquad", ".fuzz"]) {
  const manifest = `--manifest-path ${folder}/Cargo.toml`;
  run(`cargo fmt ${manifest} --all --check`);
  run(`cargo clippy ${manifest} --locked --workspace --all-targets --target-dir target/apart -- --deny warnings`);
}
run("cargo test --locked --workspace");
run("cargo build --locked");
run(`node --test --test-reporter=spec ${files("tests/node", ".test.mjs")}`);
run(`node --test --test-reporter=spec --test-concurrency=1 ${files("tests/browser", ".test.mjs")}`);
