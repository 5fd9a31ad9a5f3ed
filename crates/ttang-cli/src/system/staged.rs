//! A hidden file that takes its target's name once it is complete, and is removed if that never happens.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::paths;
use crate::retry::{PAUSES, retry};

/// The hidden files that exist now. A signal runs no destructors, so its handler removes them.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct Staged {
    file: NamedTempFile,
    listing: Listing,
}

/// A file's entry in [`UNFINISHED`].
struct Listing(PathBuf);

impl Staged {
    /// An empty file beside the target, with the permissions that the target has or would get.
    pub fn beside(target: &Path) -> io::Result<Self> {
        remove_when_interrupted();
        let staged = {
            let mut unfinished = unfinished();
            let made = tempfile::Builder::new()
                .prefix(".ttang-")
                .make_in(paths::folder(target), |path| File::create_new(path));
            // Its message would name the hidden file.
            let file = made.map_err(|error| error.kind())?;
            unfinished.push(file.path().to_owned());
            Self { listing: Listing(file.path().to_owned()), file }
        };
        if let Ok(existing) = target.metadata() {
            if existing.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            staged.file().set_permissions(existing.permissions())?;
        }
        Ok(staged)
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Gives it the target's name. Unless it `replaces`, a file of that name is an error.
    pub fn rename(self, target: &Path, replaces: bool) -> io::Result<()> {
        let Self { file, listing: _listing } = self;
        retry(file, &PAUSES, is_held_open, |file| {
            let renamed = if replaces { file.persist(target) } else { file.persist_noclobber(target) };
            renamed.map(drop).map_err(|failure| (failure.file, failure.error))
        })
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_when_interrupted() {
    static HANDLER: std::sync::Once = std::sync::Once::new();
    // It fails where the caller has signals ignored, as `nohup` does, and they then stay so.
    HANDLER.call_once(|| {
        ctrlc::try_set_handler(|| {
            let unfinished = unfinished();
            unfinished.iter().for_each(|path| drop(std::fs::remove_file(path)));
            std::process::exit(130);
        })
        .ok();
    });
}

/// Windows refuses to rename over a file that another program has open.
fn is_held_open(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let is_denied = matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy);
    cfg!(windows) && (is_denied || matches!(error.raw_os_error(), Some(SHARING_VIOLATION | LOCK_VIOLATION)))
}
