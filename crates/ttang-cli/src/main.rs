//! The `ttang` command.

fn main() {}
