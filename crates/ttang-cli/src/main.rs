//! The `ttang` command.

mod check;
mod import;
mod input;
mod job;
mod output;
mod paths;
mod render;
mod retry;
mod rule;
mod serve;
mod system;
mod text;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// 2D terrain for games. With no command, serves the demos and the level editor.
#[derive(Parser)]
#[command(name = "ttang", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  ttang serve levels\n  ttang import town.tmx -o town.level.json")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    network: serve::Network,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Arguments),
    #[command(flatten)]
    Job(Box<job::Job>),
}

fn main() -> ExitCode {
    let Arguments { command, network } = Arguments::parse();
    job::conclude(match command.unwrap_or(Command::Serve(network.into())) {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Job(job) => job.run(),
    })
}
