use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Runs a program to its end. Its output goes to stderr, since cargo reads a build script's stdout as orders.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
        .with_context(|| format!("cannot run {program}; building ttang takes Rust and Node 20 or later"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
