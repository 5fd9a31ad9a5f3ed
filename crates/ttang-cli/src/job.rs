//! The commands that work on files, which `npx ttang` has too.

use std::process::ExitCode;

use anyhow::Result;

use crate::{check, import, render, text};

#[derive(clap::Subcommand)]
pub enum Job {
    Check(check::Arguments),
    Import(import::Arguments),
    Render(render::Arguments),
}

impl Job {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Check(arguments) => check::run(arguments),
            Self::Import(arguments) => import::run(arguments),
            Self::Render(arguments) => render::run(arguments),
        }
    }
}

/// Prints a failure.
pub fn conclude(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        text::complain(format!("ttang: {error:#}"));
        ExitCode::FAILURE
    })
}
