//! `system` for `npx ttang`. `js/command/system.ts` is the other half.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread::Scope;
use std::time::Duration;

use wasm_bindgen::prelude::*;

use crate::paths;
use crate::retry::{PAUSES, retry};

mod js {
    use super::*;

    #[wasm_bindgen(raw_module = "../command/system.js")]
    extern "C" {
        #[wasm_bindgen(js_name = isWindows)]
        pub fn is_windows() -> bool;
        #[wasm_bindgen(catch)]
        pub fn stat(path: &str) -> Result<Status, Failure>;
        #[wasm_bindgen(catch)]
        pub fn read(path: &str) -> Result<Vec<u8>, Failure>;
        #[wasm_bindgen(catch)]
        pub fn list(folder: &str) -> Result<Vec<String>, Failure>;
        #[wasm_bindgen(catch, js_name = realPath)]
        pub fn real_path(path: &str) -> Result<String, Failure>;
        pub fn print(stream: &str, bytes: &[u8]);
        pub fn sleep(milliseconds: f64);

        pub type StagedFile;
        #[wasm_bindgen(catch, constructor)]
        pub fn new(folder: &str, target: &str) -> Result<StagedFile, Failure>;
        #[wasm_bindgen(catch, method)]
        pub fn write(file: &StagedFile, bytes: &[u8]) -> Result<usize, Failure>;
        #[wasm_bindgen(catch, method)]
        pub fn sync(file: &StagedFile) -> Result<(), Failure>;
        #[wasm_bindgen(catch, method)]
        pub fn rename(file: &StagedFile, target: &str, replaces: bool) -> Result<(), Failure>;
    }

    #[wasm_bindgen]
    extern "C" {
        pub type Status;
        #[wasm_bindgen(method, js_name = isFile)]
        pub fn is_file(status: &Status) -> bool;
        #[wasm_bindgen(method, js_name = isDirectory)]
        pub fn is_dir(status: &Status) -> bool;
        #[wasm_bindgen(method, getter)]
        pub fn size(status: &Status) -> f64;
        #[wasm_bindgen(method, getter)]
        pub fn mode(status: &Status) -> u32;

        pub type Failure;
        #[wasm_bindgen(method, getter)]
        pub fn code(failure: &Failure) -> Option<String>;
        #[wasm_bindgen(method, getter)]
        pub fn message(failure: &Failure) -> String;
    }
}

pub use js::is_windows;

impl From<js::Failure> for io::Error {
    fn from(failure: js::Failure) -> Self {
        let kind = match failure.code().as_deref() {
            Some("ENOENT") => ErrorKind::NotFound,
            Some("EEXIST") => ErrorKind::AlreadyExists,
            Some("EACCES" | "EPERM") => ErrorKind::PermissionDenied,
            Some("EBUSY") => ErrorKind::ResourceBusy,
            Some("ENOTDIR") => ErrorKind::NotADirectory,
            Some("EROFS") => ErrorKind::ReadOnlyFilesystem,
            Some("ENOSPC") => ErrorKind::StorageFull,
            _ => ErrorKind::Other,
        };
        Self::new(kind, failure.message())
    }
}

pub struct Files;

impl ttang_formats::Resolver for Files {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let status = js::stat(path)?;
        ttang_formats::Files::admit(status.is_file(), status.size() as u64)?;
        Ok(js::read(path)?)
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let names = js::list(if folder.is_empty() { "." } else { folder })?;
        Ok(names.iter().map(|name| name.trim_end_matches('/').into()).collect())
    }
}

pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    Ok(js::real_path(&path.to_string_lossy())?.into())
}

pub fn exists(path: &Path) -> bool {
    status(path).is_some()
}

pub fn is_file(path: &Path) -> bool {
    status(path).is_some_and(|status| status.is_file())
}

pub fn is_dir(path: &Path) -> bool {
    status(path).is_some_and(|status| status.is_dir())
}

pub fn list(folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
    let names = js::list(&folder.to_string_lossy())?;
    Ok(names.iter().map(|name| (name.trim_end_matches('/').into(), name.ends_with('/'))).collect())
}

pub fn stdout() -> impl Write {
    Stream("stdout")
}

pub fn stderr() -> impl Write {
    Stream("stderr")
}

pub fn sleep(time: Duration) {
    js::sleep(time.as_millis() as f64);
}

/// There is one thread, so the work is done at once.
pub fn worker<Item>(_: &Scope, work: impl FnMut(Item)) -> impl FnMut(Item) {
    work
}

/// No bar is drawn.
pub struct Progress;

impl Progress {
    pub fn new(_: u32) -> Self {
        Self
    }

    pub fn advance(&mut self, _: u64) {}
}

/// `js/bin/job.ts` removes the file if it is never renamed.
pub struct Staged(js::StagedFile);

impl Staged {
    pub fn beside(target: &Path) -> io::Result<Self> {
        if status(target).is_some_and(|existing| existing.mode() & 0o222 == 0) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let made = js::StagedFile::new(&paths::folder(target).to_string_lossy(), &target.to_string_lossy());
        Ok(Self(made.map_err(|failure| io::Error::from(failure).kind())?))
    }

    pub fn file(&self) -> &Self {
        self
    }

    pub fn sync_all(&self) -> io::Result<()> {
        Ok(self.0.sync()?)
    }

    pub fn rename(self, target: &Path, replaces: bool) -> io::Result<()> {
        let is_held_open = |error: &io::Error| {
            is_windows() && matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        };
        retry((), &PAUSES, is_held_open, |()| {
            self.0.rename(&target.to_string_lossy(), replaces).map_err(|failure| ((), failure.into()))
        })
    }
}

impl Write for &Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.0.write(bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Stream(&'static str);

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        js::print(self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn status(path: &Path) -> Option<js::Status> {
    js::stat(&path.to_string_lossy()).ok()
}
