//! The `ttang` command.

mod serve;
mod text;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// 2D terrain for games. With no command, serves the demos and the level editor.
#[derive(Parser)]
#[command(name = "ttang", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  ttang serve levels")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    network: serve::Network,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, network } = Arguments::parse();
    let outcome = match command.unwrap_or(Command::Serve(network.into())) {
        Command::Serve(arguments) => serve::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("ttang: {error:#}");
        ExitCode::FAILURE
    })
}
