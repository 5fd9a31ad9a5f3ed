//! Maps, worlds and levels as assets. Every file that one names is read through Bevy, so saving any of them reloads it.

use std::collections::HashMap;
use std::io;

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use ttang::tiles::TileMap;
use ttang_formats::{Document, ReadError, ReadOptions, WorldOptions};

/// A Tiled map or world, or an LDtk project with all of its levels at their places.
#[derive(Asset, TypePath)]
pub struct MapAsset {
    /// Its objects, properties and warnings.
    pub document: Document,
    /// Its tiles as they were saved.
    pub tiles: TileMap,
}

/// A `NAME.level.json`.
#[derive(Asset, TypePath)]
pub struct LevelAsset {
    /// Its grid, points and zones.
    pub level: ttang::level::Level,
    /// Its picture, if it names one.
    #[dependency]
    pub image: Option<Handle<Image>>,
}

#[derive(TypePath)]
pub(crate) struct MapLoader;

#[derive(TypePath)]
pub(crate) struct LevelLoader;

/// The files that have been fetched, or why they could not be.
type Files = HashMap<String, Result<Vec<u8>, (io::ErrorKind, String)>>;

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<MapAsset> {
        let (path, bytes) = own_file(reader, context).await?;
        let mut files = Files::from([(path.clone(), Ok(bytes))]);
        loop {
            let mut wanted = Vec::new();
            let outcome = read(&path, &files, &mut wanted);
            if wanted.is_empty() {
                let document = outcome?;
                document.warnings.iter().for_each(|warning| warn!("{warning}"));
                return Ok(MapAsset { tiles: document.to_tile_map()?, document });
            }
            for name in wanted {
                let bytes = context.read_asset_bytes(beside(context, &name)).await.map_err(|error| {
                    let is_absent =
                        matches!(error, ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)));
                    (if is_absent { io::ErrorKind::NotFound } else { io::ErrorKind::Other }, error.to_string())
                });
                files.insert(name, bytes);
            }
        }
    }

    fn extensions(&self) -> &[&str] {
        &["tmx", "tmj", "world", "ldtk"]
    }
}

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<LevelAsset> {
        let (path, bytes) = own_file(reader, context).await?;
        let level = ttang::level::Level::parse(str::from_utf8(&bytes)?)?;
        let picture = level.image().src.as_ref().map(|name| beside(context, &ttang_formats::resolve(&path, name)));
        Ok(LevelAsset { image: picture.map(|picture| context.load(picture)), level })
    }

    fn extensions(&self) -> &[&str] {
        &["level.json"]
    }
}

async fn own_file(reader: &mut dyn Reader, context: &LoadContext<'_>) -> io::Result<(String, Vec<u8>)> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).await?;
    Ok((context.path().path().to_string_lossy().replace('\\', "/"), bytes))
}

/// A path in the same source as the file that is being loaded. A `#` in it is part of the name.
fn beside(context: &LoadContext, path: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(path.into()).with_source(context.path().source().clone_owned())
}

/// Reads as far as the files go, and lists those that it lacks.
fn read(path: &str, files: &Files, wanted: &mut Vec<String>) -> Result<Document, ReadError> {
    let mut resolver = |name: &str| match files.get(name) {
        Some(file) => file.clone().map_err(|(kind, cause)| io::Error::new(kind, cause)),
        None => {
            wanted.extend((!wanted.iter().any(|known| known == name)).then(|| name.to_owned()));
            Err(io::ErrorKind::WouldBlock.into())
        }
    };
    if path.ends_with(".ldtk") || path.ends_with(".world") {
        ttang_formats::read_world(path, &mut resolver, &WorldOptions::default())
    } else {
        ttang_formats::read(path, &mut resolver, &ReadOptions::default())
    }
}
