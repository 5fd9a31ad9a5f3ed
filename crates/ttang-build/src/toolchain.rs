//! Finds or installs a Rust toolchain that can compile for WebAssembly.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use wait_timeout::ChildExt;

use crate::process;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Set this to have `micromamba` install a toolchain, on a machine where rustup is absent or cannot download.
const USE_MICROMAMBA: &str = "TTANG_MICROMAMBA";

/// The release that it takes from conda-forge.
const CONDA_RUST: &str = "1.96.0";

/// Behind a firewall rustup waits for minutes rather than failing.
const RUSTUP_PATIENCE: Duration = Duration::from_secs(90);

/// A `cargo` command whose compiler has the WebAssembly target.
pub fn cargo() -> Result<Command> {
    let program = |name: &str| PathBuf::from(env::var_os(name.to_uppercase()).unwrap_or(name.into()));
    let own = (program("cargo"), program("rustc"));
    let prefix = env::home_dir().unwrap_or_else(env::temp_dir).join(".cache/ttang/rust");
    let conda = (prefix.join("bin/cargo"), prefix.join("bin/rustc"));

    let (cargo, rustc) = if has_target(&own.1) {
        own
    } else if has_target(&conda.1) {
        conda
    } else if ask_rustup() && has_target(&own.1) {
        own
    } else {
        ensure!(
            env::var_os(USE_MICROMAMBA).is_some_and(|value| value == "1"),
            "the {TARGET} target is missing: run `rustup target add {TARGET}`, or set {USE_MICROMAMBA}=1 to have \
             micromamba install conda-forge's Rust in {}",
            prefix.display()
        );
        ask_conda(&prefix)?;
        conda
    };
    let mut command = Command::new(cargo);
    command.env("RUSTC", rustc);
    Ok(command)
}

fn has_target(rustc: &Path) -> bool {
    Command::new(rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn ask_rustup() -> bool {
    let started = Command::new("rustup").args(["target", "add", TARGET]).stdout(Stdio::null()).spawn();
    started.is_ok_and(|mut rustup| match rustup.wait_timeout(RUSTUP_PATIENCE) {
        Ok(Some(status)) => status.success(),
        _ => {
            let _ = rustup.kill().and_then(|()| rustup.wait());
            false
        }
    })
}

fn ask_conda(prefix: &Path) -> Result<()> {
    process::run(
        Command::new("micromamba")
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args([format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")]),
    )
}
