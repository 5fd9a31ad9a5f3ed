//! Maps, worlds and levels as assets. Every file that one names is read through Bevy, so saving any of them reloads it.

use std::io;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use ttang::tiles::TileMap;
use ttang_formats::{Document, ReadOptions, WorldOptions};

use crate::files::{Files, beside};

/// A Tiled map or world, or an LDtk project with all of its levels at their places.
#[derive(Asset, TypePath)]
pub struct MapAsset {
    /// Its tiles as they were saved.
    pub tiles: TileMap,
    contents: Contents,
}

enum Contents {
    Map(Box<Document>),
    World(Box<ttang_formats::World>),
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
pub(crate) struct MapLoader(pub AssetServer);

#[derive(TypePath)]
pub(crate) struct LevelLoader;

impl MapAsset {
    /// Its objects, properties and warnings, in the engine's axes.
    pub fn document(&self) -> &Document {
        match &self.contents {
            Contents::Map(document) => document,
            Contents::World(world) => world.document(),
        }
    }

    /// The levels of an LDtk project or a Tiled world. A single Tiled map has none.
    pub fn world(&self) -> Option<&ttang_formats::World> {
        if let Contents::World(world) = &self.contents { Some(world) } else { None }
    }

    fn read(path: &str, files: &mut Files) -> Result<Self> {
        if path.ends_with(".ldtk") || path.ends_with(".world") {
            let (world, tiles) = ttang_formats::load_world(path, files, &WorldOptions::default())?;
            return Ok(Self { tiles, contents: Contents::World(world.into()) });
        }
        let document = ttang_formats::read(path, files, &ReadOptions::default())?;
        Ok(Self { tiles: document.to_tile_map()?, contents: Contents::Map(document.into()) })
    }
}

impl AssetLoader for MapLoader {
    type Asset = MapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<MapAsset> {
        let (path, bytes) = own_file(reader, context).await?;
        let mut files = Files::with(&path, bytes);
        loop {
            let outcome = MapAsset::read(&path, &mut files);
            if !files.is_waiting() {
                return outcome.inspect(|map| map.document().warnings.iter().for_each(|warning| warn!("{warning}")));
            }
            files.fetch(&self.0, context).await;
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
        Ok(LevelAsset { image: picture.transpose()?.map(|picture| context.load(picture)), level })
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
