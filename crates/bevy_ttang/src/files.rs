//! The readers' resolver. They ask for files at once and Bevy fetches them later, so a reading is tried again until it
//! lacks none.

use std::collections::HashMap;
use std::io::{self, ErrorKind};

use bevy::asset::io::AssetReaderError;
use bevy::asset::{AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use ttang_formats::Resolver;

/// The files and the listings of folders that a reading has asked for.
#[derive(Default)]
pub(crate) struct Files {
    contents: Requests<Vec<u8>>,
    listings: Requests<Vec<String>>,
}

/// By path. `None` has yet to be fetched.
#[derive(Default)]
struct Requests<T>(HashMap<String, Option<io::Result<T>>>);

impl Files {
    /// Starts with the asset's own file.
    pub fn with(path: &str, bytes: Vec<u8>) -> Self {
        Self { contents: Requests([(path.to_owned(), Some(Ok(bytes)))].into()), ..default() }
    }

    pub fn is_waiting(&self) -> bool {
        self.contents.0.values().any(Option::is_none) || self.listings.0.values().any(Option::is_none)
    }

    /// Bevy notes each file as one that the asset depends on.
    pub async fn fetch(&mut self, server: &AssetServer, context: &mut LoadContext<'_>) {
        for (path, answer) in self.contents.0.iter_mut().filter(|(_, answer)| answer.is_none()) {
            *answer = Some(read(context, path).await);
        }
        for (folder, answer) in self.listings.0.iter_mut().filter(|(_, answer)| answer.is_none()) {
            *answer = Some(list(server, context, folder).await);
        }
    }
}

impl Resolver for Files {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.contents.ask(path)
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        self.listings.ask(folder)
    }
}

impl<T: Clone> Requests<T> {
    fn ask(&mut self, path: &str) -> io::Result<T> {
        match self.0.entry(path.to_owned()).or_default() {
            Some(Ok(answer)) => Ok(answer.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

/// A path in the same source as the file that is being loaded. A `#` in it is part of the name.
///
/// A file in the assets folder may not name one outside it, as Bevy's own may not.
pub(crate) fn beside(context: &LoadContext, path: &str) -> io::Result<AssetPath<'static>> {
    let found = AssetPath::from_path_buf(path.into()).with_source(context.path().source().clone_owned());
    if found.is_unapproved() && !context.path().is_unapproved() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, format!("{path} is outside the assets folder")));
    }
    Ok(found)
}

async fn read(context: &mut LoadContext<'_>, path: &str) -> io::Result<Vec<u8>> {
    let path = beside(context, path)?;
    context.read_asset_bytes(path).await.map_err(|error| match error {
        ReadAssetBytesError::AssetReaderError(error) => to_io(error),
        other => io::Error::other(other.to_string()),
    })
}

async fn list(server: &AssetServer, context: &LoadContext<'_>, folder: &str) -> io::Result<Vec<String>> {
    if cfg!(target_family = "wasm") {
        return Err(io::Error::new(ErrorKind::Unsupported, "a folder on the web cannot be listed"));
    }
    let folder = beside(context, folder)?;
    let source = server.get_source(folder.source()).map_err(io::Error::other)?;
    let paths = source.reader().read_directory(folder.path()).await.map_err(to_io)?;
    Ok(paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect().await)
}

fn to_io(error: AssetReaderError) -> io::Error {
    match error {
        AssetReaderError::NotFound(_) => io::Error::new(ErrorKind::NotFound, "there is no such file"),
        other => io::Error::other(other),
    }
}
