//! Compiles the WebAssembly modules, and has wasm-bindgen write them to `js/generated`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::toolchain::{self, TARGET};
use crate::{Effort, process};

/// Each crate, and the name of its module in `js/generated`.
const MODULES: &[(&str, &str)] = &[
    ("ttang-wasm", "core"),
    ("ttang-wasm-formats", "formats"),
    ("ttang-wasm-pictures", "pictures"),
    ("ttang-wasm-zstd", "zstd"),
    ("ttang-wasm-editor", "editor"),
];

/// What the app does not need, and a quick build leaves out.
const EXTRAS: &[(&str, &str)] = &[("ttang-wasm-lite", "lite"), ("ttang-wasm-command", "command")];

pub fn build(root: &Path, work: &Path, effort: Effort) -> Result<()> {
    let profile = if effort == Effort::Full { "wasm" } else { "wasm-quick" };
    let modules = [MODULES, if effort == Effort::Quick { &[] } else { EXTRAS }].concat();
    let mut cargo = toolchain::cargo()?;
    cargo.current_dir(root).args(["build", "--locked", "--target", TARGET, "--profile", profile]);
    cargo.args(modules.iter().flat_map(|&(package, _)| ["--package", package]));
    // An outer cargo holds the lock on its own folders, and its flags are meant for the host.
    cargo.env("CARGO_TARGET_DIR", work).env("CARGO_BUILD_BUILD_DIR", work);
    cargo.env_remove("RUSTFLAGS").env_remove("RUSTC_WORKSPACE_WRAPPER");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags());
    process::run(&mut cargo)?;

    let generated = root.join("js/generated");
    fs::create_dir_all(&generated)?;
    for (package, name) in modules {
        let compiled = work.join(TARGET).join(profile).join(package.replace('-', "_")).with_extension("wasm");
        let stamp = format!("{profile} {:?}", fs::metadata(&compiled)?.modified()?);
        let stamp_file = generated.join(name).with_extension("stamp");
        if fs::read_to_string(&stamp_file).ok().as_ref() != Some(&stamp) {
            let bind = |folder: &Path, keeps_names| {
                bind(&compiled, name, folder, keeps_names).with_context(|| format!("cannot bind {package}"))
            };
            bind(&generated, effort != Effort::Full)?;
            if effort == Effort::Full && name != "command" {
                bind(&generated.join("development"), true)?;
            }
            fs::write(stamp_file, stamp)?;
        }
    }
    Ok(fs::write(generated.join("effort.stamp"), format!("{effort:?}"))?)
}

/// SIMD, and no path of the builder's home folder in the shipped bytes.
fn flags() -> String {
    let mut flags = String::from("-Ctarget-feature=+simd128");
    if let Some(home) = std::env::home_dir() {
        flags += &format!("\x1f--remap-path-prefix={}=~", home.display());
    }
    flags
}

/// Writes `NAME.js`, its types and `NAME_bg.wasm`, with or without the names of its functions.
fn bind(compiled: &Path, name: &str, folder: &Path, keeps_names: bool) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(!keeps_names).remove_producers_section(true).generate(folder)
}
