//! Writes a file whole or not at all.

use std::fs::File;
use std::io::ErrorKind;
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
    pub fn create<'a>(target: &Path, replaces: bool, inputs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        if let Ok(existing) = target.canonicalize() {
            if inputs.into_iter().any(|input| Path::new(input).canonicalize().is_ok_and(|input| input == existing)) {
                bail!("{} is one of the files being read; choose another name", target.display());
            }
            if !existing.is_file() {
                bail!("{} is not a file", target.display());
            }
            if !replaces {
                return Err(exists(target));
            }
        }
        let staged = tempfile::Builder::new().prefix(".ttang-").make_in(folder(target), |path| File::create_new(path));
        let staged = staged.map_err(|error| anyhow!("cannot write {}: {}", target.display(), error.kind()))?;
        Ok(Self { staged, target: target.to_owned(), replaces })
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

/// The folder that holds a file.
pub fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn exists(target: &Path) -> anyhow::Error {
    anyhow!("{} already exists; give --force to replace it", target.display())
}
