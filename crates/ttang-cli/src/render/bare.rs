//! Shows the IntGrids and entities of a level that has no tiles to draw.

use std::collections::HashMap;

use ttang::geometry::{CellRect, PixelRect, Rect, Vec2};
use ttang::pixels::{Image, Premultiplied, Rgba};
use ttang::tiles::TileMap;
use ttang_formats::{Document, Layer, LayerKind, Object};

use super::overlay::shade;
use crate::input;

/// For objects without a sprite, by class, and for values whose colour cannot be read.
const COLORS: [[u8; 3]; 6] =
    [[255, 212, 40], [32, 208, 232], [240, 120, 200], [130, 220, 90], [255, 140, 70], [160, 150, 255]];

pub struct Bare {
    /// Each with its index.
    layers: Vec<(usize, Layer)>,
    /// By path. One that cannot be read is `None`.
    sheets: HashMap<String, Option<Image>>,
    classes: HashMap<String, usize>,
}

impl Bare {
    /// `None` if the map draws any tile. `is_wanted` chooses layers by index.
    pub fn new(document: &Document, map: &TileMap, is_wanted: &dyn Fn(usize) -> bool) -> Option<Self> {
        let mut drawn = document.layers.iter().zip(map.layers());
        if drawn.any(|(own, layer)| own.kind != LayerKind::Image && own.visible && !layer.bounds().is_empty()) {
            return None;
        }
        let layers = document.layers.iter().enumerate().filter(|&(index, _)| is_wanted(index));
        let layers: Vec<_> = layers.map(|(index, layer)| (index, layer.clone())).collect();
        let (mut sheets, mut classes) = (HashMap::new(), HashMap::new());
        for object in layers.iter().flat_map(|(_, layer)| &layer.objects) {
            let count = classes.len();
            classes.entry(object.class.clone()).or_insert(count);
            if let Some((path, _)) = sprite(object) {
                let picture = || input::picture(path).ok();
                sheets.entry(path.to_owned()).or_insert_with(picture);
            }
        }
        Some(Self { layers, sheets, classes })
    }

    pub fn paint(&self, map: &TileMap, scale: f64, band: PixelRect, pixels: &mut [Premultiplied]) {
        for (index, layer) in &self.layers {
            if let Some(grid) = &layer.int_grid {
                let color = |text: &str| Some(u32::from_str_radix(text.strip_prefix('#')?, 16).ok()?.to_be_bytes());
                let colors: HashMap<_, _> =
                    grid.legend.iter().filter_map(|entry| Some((entry.value, color(&entry.color)?))).collect();
                let (side, corner) = (f64::from(grid.cell_size) * scale, layer.offset * scale);
                let values = &map.layers()[*index];
                let CellRect { x0, y0, x1, y1, .. } = values.extent();
                let [low, high] = [(x0, y0), (x1, y1)].map(|(x, y)| corner + Vec2::new(x.into(), y.into()) * side);
                shade(band, pixels, low, high, |at| {
                    let cell = (at - corner) / side;
                    let value = values.int_grid_value(cell.x.floor() as i32, cell.y.floor() as i32);
                    let value = Some(value).filter(|&value| value != 0)?;
                    let [red, green, blue] = colors
                        .get(&value)
                        .map_or(COLORS[value as usize % 6], |&[_, red, green, blue]| [red, green, blue]);
                    Some(Rgba([red, green, blue, 255]))
                });
            }
            layer.objects.iter().for_each(|object| self.paint_object(object, scale, band, pixels));
        }
    }

    fn paint_object(&self, object: &Object, scale: f64, band: PixelRect, pixels: &mut [Premultiplied]) {
        // A point needs some size.
        let margin =
            Vec2::new(2.0, 2.0) * f64::from(u8::from(object.bounds.width.min(object.bounds.height) * scale < 2.0));
        let (low, high) = (object.bounds.min() * scale - margin, object.bounds.max() * scale + margin);
        let sprite = sprite(object).and_then(|(path, part)| Some((self.sheets.get(path)?.as_ref()?, part)));
        let [red, green, blue] = COLORS[self.classes[&object.class] % COLORS.len()];
        shade(band, pixels, low, high, |at| {
            let Some((sheet, part)) = sprite else {
                let inset = (at.x - low.x).min(at.y - low.y).min(high.x - at.x).min(high.y - at.y);
                return Some(Rgba([red, green, blue, if inset < 1.0 { 255 } else { 140 }]));
            };
            let x = part.x + part.width * ((at.x - low.x) / (high.x - low.x)).clamp(0.0, 0.9999);
            let y = part.y + part.height * ((at.y - low.y) / (high.y - low.y)).clamp(0.0, 0.9999);
            sheet.bounds().contains(x as i32, y as i32).then(|| sheet.row(y as u32)[x as usize])
        });
    }
}

/// The picture that LDtk shows for an entity, and the part of it.
fn sprite(object: &Object) -> Option<(&str, Rect)> {
    let sprite = object.sprite.as_ref()?;
    let number = |key: &str| sprite.get(key)?.as_f64();
    Some((sprite.get("path")?.as_str()?, Rect::new(number("x")?, number("y")?, number("width")?, number("height")?)))
}
