//! Real maps, which are not part of the repository.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A file or folder in `../shared/data`. Where it is absent, says that the calling test is skipped.
pub fn find(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // The harness hides what `eprintln!` prints in a test that passes, but not this.
        writeln!(std::io::stderr(), "skipped in {test}: ../shared/data/{name} is absent").ok();
        return None;
    }
    Some(path)
}
