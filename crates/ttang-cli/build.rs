//! Finds or builds the app that the command embeds.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use ttang_build::Effort;

fn main() -> Result<()> {
    println!("cargo::rerun-if-env-changed=TTANG_SITE");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package.join("../..");
    let (site, inputs) = if let Some(built) = env::var_os("TTANG_SITE") {
        (root.join(&built), vec![root.join(built)])
    } else if package.join("Cargo.toml.orig").exists() {
        // A packaged crate carries the built app.
        (package.join("site"), vec![package.join("site")])
    } else {
        (ttang_build::build(&root, Effort::Full)?, ttang_build::INPUTS.iter().map(|input| root.join(input)).collect())
    };
    for input in inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=TTANG_EMBEDDED_SITE={}", site.display());
    Ok(())
}
