//! `npm run build [-- --quick [--all]]`. An example, since `cargo install --git` refuses a repository with two binaries.

use ttang_build::Effort;

fn main() -> anyhow::Result<()> {
    let has = |flag: &str| std::env::args().any(|given| given == flag);
    let effort = match (has("--quick"), has("--all")) {
        (false, _) => Effort::Full,
        (true, false) => Effort::Quick,
        (true, true) => Effort::QuickAll,
    };
    ttang_build::build(&std::env::current_dir()?, effort).map(drop)
}
