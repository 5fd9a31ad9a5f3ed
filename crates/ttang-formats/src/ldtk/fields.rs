//! The fields of levels and entities, with what a game needs to use them.

use serde_json::Value;
use ttang::geometry::Vec2;

use super::schema::{Field, Real, Sprite, Whole};
use super::tileset::Tilesets;
use crate::document::{css_color, parse_color};
use crate::{Properties, resolve};

/// Where the cells are that `Point` fields count in.
#[derive(Clone, Copy)]
pub struct PointGrid {
    pub offset: Vec2,
    pub cell_size: u32,
}

impl Tilesets<'_> {
    /// A `Point` gains its cell's middle as `x` and `y`, a `Tile` gains what a sprite has, and a `Color` is spelled as
    /// other colours are.
    pub fn fields(&self, fields: &[Field], grid: PointGrid) -> Properties {
        let value = |field: &Field| {
            let (kind, mut value) =
                (field.kind.trim_start_matches("Array<").trim_end_matches('>'), field.value.clone());
            match &mut value {
                Value::Array(items) => items.iter_mut().for_each(|item| self.complete(item, kind, grid)),
                single => self.complete(single, kind, grid),
            }
            value
        };
        fields.iter().map(|field| (field.name.clone(), value(field))).collect()
    }

    /// A rectangle of a tileset's picture as `path`, `x`, `y`, `width` and `height`.
    pub fn sprite(&self, sprite: &Sprite) -> Option<Properties> {
        let name = self.definition(sprite.tileset_uid)?.rel_path.as_ref()?;
        let numbers = [("x", sprite.x), ("y", sprite.y), ("width", sprite.w), ("height", sprite.h)];
        let path = ("path".to_owned(), resolve(self.project, name).into());
        Some(numbers.into_iter().map(|(key, number)| (key.to_owned(), number.0.into())).chain([path]).collect())
    }

    fn complete(&self, value: &mut Value, kind: &str, grid: PointGrid) {
        match (kind, value) {
            ("Color", Value::String(text)) => *text = parse_color(text).map_or_else(|| text.clone(), css_color),
            ("Point", Value::Object(point)) => {
                for (cell, key, offset) in [("cx", "x", grid.offset.x), ("cy", "y", grid.offset.y)] {
                    let middle =
                        point.get(cell).and_then(Value::as_f64).map(|cell| (cell + 0.5) * f64::from(grid.cell_size));
                    point.insert(key.into(), middle.map(|middle| middle + offset).into());
                }
            }
            ("Tile", Value::Object(tile)) => {
                let number = |key: &str| tile.get(key).and_then(Value::as_f64).unwrap_or(0.0);
                let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| Real(number(key)));
                let sprite = self.sprite(&Sprite { tileset_uid: Whole(number("tilesetUid") as u32), x, y, w, h });
                tile.extend(sprite.unwrap_or_default());
            }
            _ => {}
        }
    }
}
