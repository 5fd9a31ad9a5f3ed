use std::collections::{BTreeSet, HashMap};
use std::io;

use crate::{Codecs, limits};

/// Gives the readers the bytes of a map and of the files that it names.
///
/// A path is the naming file's folder joined to the name, with `/` between its parts and `.` and `..` worked out.
/// [`Files`], a `HashMap` from paths to bytes, and any closure of the same shape as [`read`](Self::read) are resolvers.
pub trait Resolver {
    /// The whole file.
    ///
    /// A resolver that fetches can fail with [`WouldBlock`](io::ErrorKind::WouldBlock) for a file that has not come.
    /// The reading then asks for all else that it can know of, skips the costly work and fails, to be tried again.
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files and folders in `folder`, which is empty or ends in `/`. It may wait as `read` does.
    ///
    /// With it the readers find a file that a map names in another letter case, and the maps of a world's patterns.
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, format!("the folder {folder} cannot be listed")))
    }

    /// What decodes the formats that few maps use. A program that gives its own does not link the built-in ones.
    fn codecs(&self) -> Codecs {
        Codecs::BUILT_IN
    }
}

/// The whole file, unless it is past the limit on size.
pub(crate) fn read_limited(resolver: &mut dyn Resolver, path: &str) -> io::Result<Vec<u8>> {
    let bytes = resolver.read(path)?;
    limits::check_file(bytes.len() as u64).map_err(too_large)?;
    Ok(bytes)
}

/// The path that differs from `path` only in letter case, if there is one. The only error is that of waiting.
pub(crate) fn find_in_any_case(resolver: &mut dyn Resolver, path: &str) -> io::Result<Option<String>> {
    let (mut folder, mut missing) = (path, Vec::new());
    // Up to the first folder that is there, and then down again.
    let mut names = loop {
        let start = folder.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
        missing.push(folder[start..].trim_end_matches('/'));
        folder = &folder[..start];
        match resolver.list(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && start > 0 && missing.len() < limits::DEPTH => {}
            outcome => break outcome,
        }
    };
    let mut found = folder.to_owned();
    while let Some(wanted) = missing.pop() {
        let listed = match names {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Err(error),
            outcome => outcome.unwrap_or_default(),
        };
        let alike = listed.into_iter().filter(|name| name.eq_ignore_ascii_case(wanted));
        let Some(name) = alike.min_by(|a, b| (a != wanted, a).cmp(&(b != wanted, b))) else { return Ok(None) };
        found += &name;
        if missing.is_empty() {
            break;
        }
        found.push('/');
        names = resolver.list(&found);
    }
    Ok((found != path).then_some(found))
}

fn too_large(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

/// Reads from the file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Files;

impl Files {
    /// Refuses what is not worth reading, for resolvers that reach a file system in some other way.
    ///
    /// # Errors
    ///
    /// If it is past the limit on size, or is no plain file: a device or a pipe might never end.
    pub fn admit(is_file: bool, bytes: u64) -> io::Result<()> {
        if !is_file {
            return Err(io::Error::other("it is not a file"));
        }
        limits::check_file(bytes).map_err(too_large)
    }
}

impl Resolver for Files {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        let metadata = std::fs::metadata(path)?;
        Self::admit(metadata.is_file(), metadata.len())?;
        std::fs::read(path)
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder })?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }
}

impl Resolver for HashMap<String, Vec<u8>> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such file"))
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let names: BTreeSet<_> = self.keys().filter_map(|path| path.strip_prefix(folder)?.split('/').next()).collect();
        if names.is_empty() {
            return Err(io::Error::new(io::ErrorKind::NotFound, "there is no such folder"));
        }
        Ok(names.into_iter().map(str::to_owned).collect())
    }
}

impl<Read: FnMut(&str) -> io::Result<Vec<u8>>> Resolver for Read {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// The path that `name` means when the file at `namer` holds it.
pub fn resolve(namer: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    let has_scheme_or_drive = name.split_once(":/").is_some_and(|(start, _)| !start.contains('/'));
    if has_scheme_or_drive || name.starts_with("data:") {
        return name;
    }
    let namer = namer.replace('\\', "/");
    let (root, folder) = split_root(&namer);
    let (root, folder) = match name.starts_with('/') {
        true => (if root.contains("://") { root } else { "/" }, ""),
        false => (root, folder.rsplit_once('/').map_or("", |(folder, _)| folder)),
    };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            ".." if !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    format!("{root}{}", parts.join("/"))
}

/// Parts a path into what `..` cannot leave, such as `/` or `https://host/`, and the rest.
fn split_root(path: &str) -> (&str, &str) {
    let length = match path.find("://") {
        Some(scheme) => path[scheme + 3..].find('/').map_or(path.len(), |host| scheme + host + 4),
        None => path.len() - path.trim_start_matches('/').len(),
    };
    path.split_at(length)
}
