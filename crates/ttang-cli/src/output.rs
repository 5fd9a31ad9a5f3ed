//! Writes a file whole or not at all.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::system::{self, Staged};

/// A command's output. Every failure to write it names it.
pub struct Output {
    staged: Staged,
    /// As the user gave it.
    name: PathBuf,
    target: PathBuf,
    replaces: bool,
}

impl Output {
    /// Refuses at once if the target exists and may not be replaced, or is one of the `inputs`.
    pub fn create(name: &Path, replaces: bool, inputs: &[String]) -> Result<Self> {
        let existing = system::real_path(name).ok();
        if let Some(existing) = &existing {
            if inputs.iter().any(|input| system::real_path(Path::new(input)).is_ok_and(|input| input == *existing)) {
                bail!("{} is one of the files being read; choose another name", name.display());
            }
            if !system::is_file(existing) {
                bail!("{} is not a file", name.display());
            }
            if !replaces {
                return Err(exists(name));
            }
        }
        // A link stays a link: the file behind it is replaced.
        let target = existing.unwrap_or_else(|| name.to_owned());
        let staged = Staged::beside(&target).map_err(|error| unwritten(name, error))?;
        Ok(Self { staged, name: name.to_owned(), target, replaces })
    }

    pub fn file(&mut self) -> impl Write {
        self
    }

    /// Waits until the disk has it.
    pub fn sync(&self) -> io::Result<()> {
        self.staged.file().sync_all().map_err(|error| unwritten(&self.name, error))
    }

    pub fn finish(self) -> Result<()> {
        self.staged.rename(&self.target, self.replaces).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => exists(&self.name),
            _ => unwritten(&self.name, error).into(),
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.staged.file().write(bytes).map_err(|error| unwritten(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unwritten(name: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", name.display()))
}

fn exists(name: &Path) -> anyhow::Error {
    anyhow!("{} already exists; give --force to replace it", name.display())
}
