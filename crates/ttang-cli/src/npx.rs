//! The root of `ttang-wasm-command`: the same `check`, `import` and `render` as WebAssembly, for `npx ttang`.

mod check;
mod import;
mod input;
mod job;
mod output;
mod paths;
mod render;
mod retry;
mod rule;
#[path = "system/node.rs"]
mod system;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
pub use ttang_wasm_support::scratch_address;
use wasm_bindgen::prelude::*;

#[derive(Parser)]
#[command(name = "ttang")]
struct Arguments {
    #[command(subcommand)]
    job: job::Job,
}

/// Runs the words after `ttang`, and gives the exit code.
#[wasm_bindgen]
pub fn run(words: Vec<String>) -> i32 {
    match Arguments::try_parse_from(["ttang".to_owned()].into_iter().chain(words)) {
        Ok(arguments) => i32::from(job::conclude(arguments.job.run()) != ExitCode::SUCCESS),
        Err(error) => {
            let stream: &mut dyn Write = if error.use_stderr() { &mut system::stderr() } else { &mut system::stdout() };
            write!(stream, "{}", error.render()).ok();
            error.exit_code()
        }
    }
}
