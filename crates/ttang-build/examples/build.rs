//! `npm run build [-- --quick]`. An example, since `cargo install --git` refuses a repository with two binaries.

use ttang_build::Effort;

fn main() -> anyhow::Result<()> {
    let effort = if std::env::args().any(|flag| flag == "--quick") { Effort::Quick } else { Effort::Full };
    ttang_build::build(&std::env::current_dir()?, effort).map(drop)
}
