//! Compiles the WebAssembly modules and writes them to `js/generated`.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use anyhow::{Context, Result};
use walrus::ModuleConfig;
use wasm_bindgen_cli_support::Bindgen;

use crate::glue::{self, Aliases};
use crate::split::{self, Part};
use crate::toolchain::{self, TARGET};
use crate::{Effort, pack, process};

/// Each crate, the name of its module in `js/generated`, and the parts cut from it.
const MODULES: [(&str, &str, &[Part]); 3] =
    [("ttang-wasm", "core", CORE_PARTS), ("ttang-wasm-formats", "formats", &[]), ("ttang-wasm-editor", "editor", &[])];

const CORE_PARTS: &[Part] = &[
    Part {
        name: "tiles",
        exports: &["rawtilemap_", "rawtilegrid_"],
        modules: &["ttang::tiles::", "ttang::collision::"],
    },
    Part {
        name: "physics",
        exports: &["rawoutlines_", "_piece", "rawpiece_", "_sweep_specks", "walker", "projectile"],
        modules: &["ttang::outline::"],
    },
    Part {
        name: "nav",
        exports: &["rawflowfield_", "rawfollower_", "rawsearch_", "rawgrid_regions", "rawgrid_narrow_gaps"],
        modules: &[],
    },
];

pub fn build(root: &Path, work: &Path, effort: Effort) -> Result<()> {
    let profile = if effort == Effort::Full { "wasm" } else { "wasm-quick" };
    let mut cargo = toolchain::cargo()?;
    cargo.current_dir(root).args(["build", "--locked", "--target", TARGET, "--profile", profile]);
    cargo.args(MODULES.iter().flat_map(|&(package, ..)| ["--package", package]));
    // An outer cargo holds the lock on its own folders, and its flags are meant for the host.
    cargo.env("CARGO_TARGET_DIR", work).env("CARGO_BUILD_BUILD_DIR", work);
    cargo.env_remove("RUSTFLAGS").env_remove("RUSTC_WORKSPACE_WRAPPER");
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags());
    process::run(&mut cargo)?;

    let generated = root.join("js/generated");
    fs::create_dir_all(&generated)?;
    // A module is bound again when it, or the code that binds it, has changed.
    let code = [
        include_str!("wasm.rs"),
        include_str!("split.rs"),
        include_str!("glue.rs"),
        include_str!("panics.rs"),
        include_str!("pack.rs"),
    ];
    let recipe = BuildHasherDefault::<DefaultHasher>::new().hash_one(code);
    for (package, name, parts) in MODULES {
        let compiled = work.join(TARGET).join(profile).join(package.replace('-', "_")).with_extension("wasm");
        let stamp = format!("{profile} {:?} {recipe:x}", fs::metadata(&compiled)?.modified()?);
        let stamp_file = generated.join(name).with_extension("stamp");
        if fs::read_to_string(&stamp_file).ok().as_ref() != Some(&stamp) {
            bind(&compiled, name, parts, &generated, effort).with_context(|| format!("cannot bind {package}"))?;
            fs::write(stamp_file, stamp)?;
        }
    }
    Ok(())
}

/// SIMD, and no path of the builder's home folder in the shipped bytes.
fn flags() -> String {
    let mut flags = String::from("-Ctarget-feature=+simd128");
    if let Some(home) = std::env::home_dir() {
        flags += &format!("\x1f--remap-path-prefix={}=~", home.display());
    }
    flags
}

/// Writes the glue, and the base and each part as a module of text.
fn bind(compiled: &Path, name: &str, parts: &[Part], generated: &Path, effort: Effort) -> Result<()> {
    let mut bindgen = Bindgen::new();
    bindgen.input_path(compiled).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.generate(generated)?;
    let file = |ending: &str| generated.join(format!("{name}{ending}"));
    let mut config = ModuleConfig::new();
    config.generate_name_section(effort == Effort::Quick).generate_producers_section(false);
    let whole = || config.parse_file(file("_bg.wasm"));
    let mut base = whole()?;
    let aliases = Aliases::of(&base);
    fs::write(file(".js"), glue::reroute(&fs::read_to_string(file(".js"))?, parts, &aliases))?;
    fs::write(file(".d.ts"), fs::read_to_string(file(".d.ts"))? + &glue::declarations(parts))?;

    let write = |mut module, name: &str| {
        aliases.rename_exports(&mut module);
        pack::write(module, &generated.join(format!("{name}-bytes")), effort)
    };
    split::keep_base(&mut base, parts)?;
    write(base, name)?;
    for part in parts {
        let mut module = whole()?;
        split::keep_part(&mut module, part)?;
        write(module, part.name)?;
    }
    Ok(())
}
