//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use tempfile::NamedTempFile;

/// A hidden file beside the target, which takes its name once it is complete.
pub struct Output {
    staged: NamedTempFile,
    target: PathBuf,
    replaces: bool,
}

impl Output {
    /// Refuses at once if the target exists and may not be replaced, or is one of the `inputs`.
    pub fn create(target: &Path, replaces: bool, inputs: &[String]) -> Result<Self> {
        let existing = target.canonicalize().ok();
        if let Some(existing) = &existing {
            if inputs.iter().any(|input| Path::new(input).canonicalize().is_ok_and(|input| input == *existing)) {
                bail!("{} is one of the files being read; choose another name", target.display());
            }
            if !existing.is_file() {
                bail!("{} is not a file", target.display());
            }
            if !replaces {
                return Err(exists(target));
            }
        }
        // A link stays a link: the file behind it is replaced.
        let real = existing.unwrap_or_else(|| target.to_owned());
        let staged = stage(&real).map_err(|error| anyhow!("cannot write {}: {error}", target.display()))?;
        Ok(Self { staged, target: real, replaces })
    }

    pub fn file(&mut self) -> &mut File {
        self.staged.as_file_mut()
    }

    pub fn finish(self) -> Result<()> {
        let Self { staged, target, replaces } = self;
        match if replaces { staged.persist(&target) } else { staged.persist_noclobber(&target) } {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Err(exists(&target)),
            outcome => outcome.map(drop).with_context(|| format!("cannot write {}", target.display())),
        }
    }
}

/// An empty, hidden file beside the target, with the permissions that the target has or would get.
pub fn stage(target: &Path) -> io::Result<NamedTempFile> {
    let staged = tempfile::Builder::new().prefix(".ttang-").make_in(folder(target), |path| File::create_new(path));
    // Its message would name the hidden file.
    let staged = staged.map_err(|error| error.kind())?;
    if let Ok(existing) = target.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        staged.as_file().set_permissions(existing.permissions())?;
    }
    Ok(staged)
}

/// The folder that holds a file.
pub fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn exists(target: &Path) -> anyhow::Error {
    anyhow!("{} already exists; give --force to replace it", target.display())
}
