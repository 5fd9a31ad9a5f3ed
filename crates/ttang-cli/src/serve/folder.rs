//! The shared folder. Nothing outside it, and nothing hidden in it, is ever read or written.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use axum::http::StatusCode;
use walkdir::WalkDir;

use super::conditions::tag_of;
use super::refusal::Refusal;
use super::upload;
use crate::system::Staged;

/// The largest file that is served. Each is hashed for its ETag, so each is read whole.
const MAX_SERVED_BYTES: u64 = 512 << 20;

pub struct Folder {
    root: PathBuf,
    /// Held from checking a file's version until it is replaced.
    saving: Mutex<()>,
}

#[derive(serde::Serialize)]
pub struct Entry {
    path: String,
    size: u64,
}

#[derive(PartialEq, Eq)]
pub enum Saved {
    Created,
    Replaced,
}

impl Folder {
    pub fn open(dir: &Path) -> anyhow::Result<Self> {
        ensure!(dir.exists(), "there is no folder {}", dir.display());
        ensure!(dir.is_dir(), "{} is a file; give the folder that holds it", dir.display());
        let root = dir.canonicalize().with_context(|| format!("cannot open {}", dir.display()))?;
        Ok(Self { root, saving: Mutex::default() })
    }

    /// Where a request's path really leads, links followed. The file need not exist.
    pub fn locate(&self, path: &str) -> Result<PathBuf, Refusal> {
        if path.contains(['\\', '\0']) || (cfg!(windows) && path.contains(':')) || !is_plain(Path::new(path)) {
            return Err(Refusal::not_found());
        }
        let mut real = self.root.clone();
        for name in Path::new(path) {
            real.push(name);
            if real.symlink_metadata().is_ok() {
                real = real.canonicalize().map_err(|_| Refusal::not_found())?;
                if !real.strip_prefix(&self.root).is_ok_and(is_plain) {
                    return Err(Refusal::not_found());
                }
            }
        }
        Ok(real)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, Refusal> {
        read_file(&self.locate(path)?)
    }

    /// The levels and pictures, at any depth.
    pub fn list(&self) -> Vec<Entry> {
        let skipped = |name: &str| name.starts_with('.') || name == "node_modules";
        WalkDir::new(&self.root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| entry.file_name().to_str().is_some_and(|name| !skipped(name)))
            .flatten()
            .filter_map(|entry| {
                let path =
                    entry.path().strip_prefix(&self.root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
                upload::Kind::of(&path)?;
                let metadata = self.locate(&path).ok()?.metadata().ok().filter(fs::Metadata::is_file)?;
                Some(Entry { path, size: metadata.len() })
            })
            .collect()
    }

    /// Writes the file whole or not at all, if `allow` accepts the tag of what is there now.
    pub fn save(
        &self,
        path: &str,
        bytes: &[u8],
        allow: impl Fn(Option<&str>) -> Result<(), Refusal>,
    ) -> Result<Saved, Refusal> {
        let target = self.locate(path)?;
        if target.to_str().and_then(upload::Kind::of) != upload::Kind::of(path) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "it is a link to another kind of file"));
        }
        let check = || {
            let tag = target.exists().then(|| read_file(&target)).transpose()?.map(|bytes| tag_of(&bytes));
            allow(tag.as_deref()).map(|()| if tag.is_some() { Saved::Replaced } else { Saved::Created })
        };
        let _turn = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        check()?;
        let parent = target.parent().unwrap_or(&self.root);
        fs::create_dir_all(parent)?;
        let staged = Staged::beside(&target)?;
        staged.file().write_all(bytes)?;
        staged.file().sync_all()?;

        // Flushing takes a while, in which another program may have saved.
        let saved = check()?;
        staged.rename(&target, saved == Saved::Replaced)?;
        if cfg!(unix) {
            for folder in parent.ancestors().take_while(|folder| folder.starts_with(&self.root)) {
                File::open(folder)?.sync_all()?;
            }
        }
        Ok(saved)
    }
}

/// Whether the path only goes down, through names that are not hidden.
fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
}

fn read_file(file: &Path) -> Result<Vec<u8>, Refusal> {
    let metadata = file.metadata()?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(Refusal::not_found());
    }
    if metadata.len() > MAX_SERVED_BYTES {
        let cause = format!("files over {} MiB are not served", MAX_SERVED_BYTES >> 20);
        return Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(file)?.take(MAX_SERVED_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
