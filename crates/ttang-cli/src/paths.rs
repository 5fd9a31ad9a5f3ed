//! Paths as users type them, and as level files hold them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use glob::{MatchOptions, Pattern};

use crate::{system, text};

/// The folder that holds a file.
pub fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// All that is in a folder and has a name that is `wanted`, by name, down to `depth` levels. Links are not followed.
pub fn below(folder: &Path, depth: usize, wanted: &dyn Fn(&str) -> bool) -> Vec<Result<PathBuf>> {
    let mut entries = match system::list(folder) {
        Ok(entries) => entries,
        Err(error) => return vec![Err(anyhow!("cannot list {}: {error}", folder.display()))],
    };
    entries.sort();
    let mut found = Vec::new();
    for (name, is_folder) in entries.into_iter().filter(|(name, _)| wanted(&name.to_string_lossy())) {
        let path = folder.join(name);
        let inner = if is_folder && depth > 1 { below(&path, depth - 1, wanted) } else { Vec::new() };
        found.extend([Ok(path)].into_iter().chain(inner));
    }
    found
}

/// The files that `*`, `?` and `**` stand for, which the shells of Windows leave to the program. A name that exists,
/// or that matches nothing, stands for itself.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    let files = if system::exists(path) { None } else { matches(path) }.unwrap_or_default();
    if files.is_empty() { vec![path.to_owned()] } else { files }
}

/// `None` if the path is no pattern.
fn matches(path: &Path) -> Option<Vec<PathBuf>> {
    let parts = path.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?;
    // The first part may be the `\\?\C:` of Windows.
    let (fixed, wild) =
        parts.split_at(parts.iter().position(|part| part.contains(['*', '?']) && !part.starts_with(r"\\"))?);
    // Brackets are common in names, and mean nothing to those shells.
    let pattern = Pattern::new(&wild.join("/").replace('[', "[[]")).ok()?;
    let options = MatchOptions {
        case_sensitive: !system::is_windows(),
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let base = PathBuf::from_iter(fixed);
    let root = if fixed.is_empty() { Path::new(".") } else { &base };
    let depth = if wild.contains(&"**") { usize::MAX } else { wild.len() };
    let entries = below(root, depth, &|_| true).into_iter().flatten();
    let below = entries.filter_map(|entry| Some(entry.strip_prefix(root).ok()?.to_owned()));
    Some(below.filter(|below| pattern.matches_path_with(below, options)).map(|below| base.join(below)).collect())
}

/// The one file that an argument stands for, for clap.
pub fn one_file(argument: &str) -> Result<PathBuf> {
    let files = <[_; 1]>::try_from(expand(Path::new(argument)));
    files.map(|[file]| file).map_err(|files| anyhow!("it matches {} files; give one", files.len()))
}

/// How the level at `from` names the picture at `to`. Both folders exist.
pub fn link(from: &Path, to: &Path) -> Result<String> {
    let (base, picture) = (system::real_path(folder(from))?, system::real_path(folder(to))?);
    let picture = picture.join(to.file_name().unwrap_or_default());
    let [base, picture] = [base, picture].map(|path| with_slashes(&path.to_string_lossy()));
    Ok(relative(&base, &picture).unwrap_or_else(|| {
        text::complain(format!(
            "warning: {picture} is on another drive, so the level names it in full; a browser needs it beside the level"
        ));
        picture
    }))
}

/// A canonical path without the `\\?\` that Windows puts before it, and with `/` between its parts.
fn with_slashes(path: &str) -> String {
    let Some(rest) = path.strip_prefix(r"\\?\") else { return path.to_owned() };
    rest.strip_prefix("UNC")
        .filter(|share| share.starts_with('\\'))
        .map_or(rest.into(), |share| format!("/{share}"))
        .replace('\\', "/")
}

/// The way from a folder to a file, both absolute. There is none between drives or network shares.
fn relative(folder: &str, file: &str) -> Option<String> {
    let parts = |path| str::split(path, '/').filter(|part| !part.is_empty());
    let root_parts = |path: &str| if path.starts_with("//") { 2 } else { usize::from(!path.starts_with('/')) };
    let shared = parts(folder).zip(parts(file)).take_while(|(a, b)| a == b).count();
    let way: Vec<_> = parts(folder).skip(shared).map(|_| "..").chain(parts(file).skip(shared)).collect();
    (shared >= root_parts(folder).max(root_parts(file))).then(|| way.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_named_from_the_level_unless_it_is_on_another_drive() {
        for (folder, file, wanted) in [
            ("/game/levels", "/art/a.png", "../../art/a.png"),
            ("/", "/a.png", "a.png"),
            (r"\\?\C:\game\levels", r"\\?\C:\game\art\a.png", "../art/a.png"),
            (r"\\?\C:\", r"\\?\C:\a.png", "a.png"),
            (r"\\?\C:\game", r"\\?\D:\game\a.png", "D:/game/a.png"),
            (r"\\?\C:\game", r"\\?\UNC\nas\art\a.png", "//nas/art/a.png"),
            (r"\\?\UNC\nas\game", r"\\?\UNC\nas\art\a.png", "//nas/art/a.png"),
            (r"\\?\UNC\nas\game\levels", r"\\?\UNC\nas\game\a.png", "../a.png"),
        ] {
            let (folder, file) = (with_slashes(folder), with_slashes(file));
            assert_eq!(relative(&folder, &file).unwrap_or(file), wanted);
        }
    }
}
