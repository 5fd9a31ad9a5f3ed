//! Builds the npm package and its app into `dist/`. Both npm's `prepare` and the command's build script run it.

mod process;
mod toolchain;
mod wasm;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// How hard the WebAssembly is optimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// What ships.
    Full,
    /// For work on the engine and the app: larger and a little slower, but rebuilt in seconds.
    Quick,
    /// The same, and also `ttang/lite` and the commands of `npx ttang`.
    QuickAll,
}

/// What the build reads, relative to the repository's root.
pub const INPUTS: &[&str] = &[
    "app",
    "js/src",
    "js/bin",
    "js/command",
    "scripts/bundle",
    "scripts/bundle.mjs",
    "package-lock.json",
    "Cargo.lock",
    "crates/ttang/src",
    "crates/ttang-cli/src",
    "crates/ttang-formats/src",
    "crates/ttang-wasm",
    "crates/ttang-wasm-command",
    "crates/ttang-wasm-editor",
    "crates/ttang-wasm-formats",
    "crates/ttang-wasm-lite",
    "crates/ttang-wasm-pictures",
    "crates/ttang-wasm-support",
    "crates/ttang-wasm-zstd",
];

/// Builds the checkout at `root`, and returns the folder that holds the app as static files.
pub fn build(root: &Path, effort: Effort) -> Result<PathBuf> {
    let work = root.join("target/web");
    std::fs::create_dir_all(&work).with_context(|| format!("cannot create {}", work.display()))?;
    // An editor's background `cargo check` may run this beside the user's own build.
    let turn = File::create(work.join("build.lock"))?;
    turn.lock()?;

    wasm::build(root, &work, effort)?;
    let tools: &[&str] =
        if effort == Effort::Full { &["esbuild", "typescript", "@gfx/zopfli"] } else { &["esbuild", "typescript"] };
    if tools.iter().any(|name| !root.join("node_modules").join(name).exists()) {
        // `npm pack --dry-run` and `npm install --global` hand their flags down through the environment.
        let flags = ["ci", "--ignore-scripts", "--dry-run=false", "--global=false", "--include=dev"];
        process::run(Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" }).args(flags).current_dir(root))?;
    }
    process::run(Command::new("node").arg("scripts/bundle.mjs").current_dir(root))?;
    Ok(root.join("dist/site"))
}
