//! The `ttang` command.

mod check;
mod import;
mod input;
mod output;
mod paths;
mod render;
mod serve;
mod staged;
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
    Check(check::Arguments),
    Import(import::Arguments),
    Render(render::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, network } = Arguments::parse();
    let outcome = match command.unwrap_or(Command::Serve(network.into())) {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Render(arguments) => render::run(arguments),
    };
    outcome.unwrap_or_else(|error| {
        text::complain(format!("ttang: {error:#}"));
        ExitCode::FAILURE
    })
}
