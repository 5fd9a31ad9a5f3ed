//! All that `check`, `import` and `render` ask of the operating system. They must reach it only through here, since
//! `npx ttang` runs them as WebAssembly, with `node.rs` in this file's place.

mod progress;
mod staged;

use std::ffi::OsString;
pub use std::fs::canonicalize as real_path;
use std::io;
pub use std::io::{stderr, stdout};
use std::path::Path;
use std::sync::mpsc::channel;
use std::thread::Scope;
pub use std::thread::sleep;

pub use progress::Progress;
pub use staged::Staged;
pub use ttang_formats::Files;

pub fn is_windows() -> bool {
    cfg!(windows)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_dir(path: &Path) -> bool {
    path.is_dir()
}

/// The name of each entry, and whether it is a folder and no link to one.
pub fn list(folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
    folder
        .read_dir()?
        .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?.is_dir()))))
        .collect()
}

/// A function that hands its argument to `work` on another thread.
pub fn worker<'scope, Item: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnMut(Item) + Send + 'scope,
) -> impl FnMut(Item) {
    let (sender, items) = channel();
    scope.spawn(move || items.into_iter().for_each(work));
    // It fails only if the thread has panicked, which the scope reports.
    move |item| drop(sender.send(item))
}
