//! The tilesets that a level's layers use, each loaded once.

use std::collections::HashMap;

use ttang::pixels::{Image, Rgba};

use super::schema::{TilesetDefinition, Whole};
use crate::document::{ID_BITS, parse_color};
use crate::problem::{Problem, Result};
use crate::session::Session;
use crate::{IntGrid, PictureFile, Sheet, Tileset, limits, resolve};

pub struct Tilesets<'a> {
    /// The project's file, which pictures are relative to.
    pub project: &'a str,
    pub definitions: &'a [TilesetDefinition],
    pub loaded: Vec<Tileset>,
    pub by_uid: HashMap<Whole, (u32, Sheet)>,
}

impl<'a> Tilesets<'a> {
    pub fn definition(&self, uid: Whole) -> Option<&'a TilesetDefinition> {
        self.definitions.iter().find(|definition| definition.uid == uid)
    }

    /// The first id and the cut of a tileset, or `None` for LDtk's own icons, which are in no file.
    pub fn load(&mut self, session: &mut Session, uid: Whole) -> Result<Option<(u32, Sheet)>> {
        if let Some(&known) = self.by_uid.get(&uid) {
            return Ok(Some(known));
        }
        let project = self.project;
        let definition =
            self.definition(uid).ok_or_else(|| Problem::new(project, format!("no tileset has the uid {}", uid.0)))?;
        let blame = |message: String| Problem::new(project, message).within("tileset", &definition.identifier);
        let Some(name) = &definition.rel_path else {
            session.leave_out(blame("its picture is built into LDtk, so its tiles are not drawn".into()));
            return Ok(None);
        };
        let picture = session.picture(&resolve(project, name), None, saved_size(definition), &blame)?;
        let (side, margin, spacing) = (definition.tile_grid_size.0, definition.padding.0, definition.spacing.0);
        // A tile that the picture's edge cuts short still counts.
        let touching = |length: u32| length.saturating_sub(2 * margin).div_ceil(side + spacing);
        let file = &session.pictures[picture];
        let (columns, rows) = (touching(file.width), touching(file.height));
        if !(1..=limits::TILES).contains(&(u64::from(columns) * u64::from(rows))) {
            return Err(blame(format!(
                "its picture holds {columns} x {rows} tiles, and must hold 1 to {}",
                limits::TILES
            )));
        }
        if self.next_id() + columns * rows > ID_BITS {
            return Err(blame(format!("the level's tilesets pass the limit of {ID_BITS} tiles in all")));
        }
        let needed = |count: u32| (margin + count * (side + spacing)).saturating_sub(spacing);
        let (width, height) = (needed(columns).max(file.width), needed(rows).max(file.height));
        let picture = match (width, height) == (file.width, file.height) {
            true => picture,
            false => session.add_picture(file.clone().extended(width, height, None), &blame)?,
        };
        let sheet =
            Sheet { picture, tile_width: side, tile_height: side, margin, spacing, columns, count: columns * rows };
        let mut tileset = self.next(&definition.identifier, sheet);
        describe(definition, &mut tileset, sheet);
        self.by_uid.insert(uid, (tileset.first_id, sheet));
        self.loaded.push(tileset);
        Ok(self.by_uid.get(&uid).copied())
    }

    /// Adds a square of each of an IntGrid's colours, in the order of its legend, and returns the first id.
    pub fn add_colors(&mut self, session: &mut Session, name: &str, grid: &IntGrid) -> Result<u32> {
        let mut strip = Image::new(grid.legend.len() as u32, 1);
        for (pixel, entry) in strip.pixels_mut().iter_mut().zip(&grid.legend) {
            *pixel = Rgba(parse_color(&entry.color).unwrap_or([0, 0, 0, 255]));
        }
        let (side, count) = (grid.cell_size, strip.width());
        let blame = |message| Problem::new(self.project, message);
        let picture = session.add_picture(PictureFile::swatches(name, strip, side), &blame)?;
        let sheet =
            Sheet { picture, tile_width: side, tile_height: side, margin: 0, spacing: 0, columns: count, count };
        self.loaded.push(self.next(name, sheet));
        Ok(self.next_id() - count)
    }

    pub fn next_id(&self) -> u32 {
        self.loaded.last().map_or(1, Tileset::end_id)
    }

    fn next(&self, name: &str, sheet: Sheet) -> Tileset {
        Tileset { name: name.to_owned(), first_id: self.next_id(), sheet: Some(sheet), ..Tileset::default() }
    }
}

fn saved_size(definition: &TilesetDefinition) -> Option<[u32; 2]> {
    Some([definition.px_wid?.0, definition.px_hei?.0])
}

/// Gives tiles their tags and custom data. The project numbers them by the picture's width when it was saved.
fn describe(definition: &TilesetDefinition, tileset: &mut Tileset, sheet: Sheet) {
    let saved_columns = definition.columns.map_or(sheet.columns, |columns| columns.0).max(1);
    let tags = definition
        .enum_tags
        .iter()
        .flat_map(|tag| tag.tile_ids.iter().map(|id| (id.0, &*tag.enum_value_id, true.into())));
    let data = definition.custom_data.iter().map(|entry| (entry.tile_id.0, "data", entry.data.as_str().into()));
    for (id, name, value) in tags.chain(data) {
        let (column, row) = (id % saved_columns, id / saved_columns);
        if column < sheet.columns && row < sheet.count / sheet.columns {
            tileset.tiles.entry(row * sheet.columns + column).or_default().properties.insert(name.to_owned(), value);
        }
    }
}
