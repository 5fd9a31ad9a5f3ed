//! Applies a rule to a document.

use ttang::collision::{Outline, TileWall, WallRules};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::tiles;

use super::CollisionRule;
use super::rule::has_property;
use crate::document::quoted;
use crate::problem::{Problem, Result};
use crate::{Document, IntGrid, Layer, LayerKind, Object, Shape, Tile};

impl Document {
    /// The walls that a rule means, for `ttang::collision::TileGrid` with this document's map.
    pub fn wall_rules(&self, rule: &CollisionRule) -> std::result::Result<WallRules, Problem> {
        let (whole, listed): (Vec<_>, Vec<_>) =
            rule.layer.iter().cloned().partition(|name| !name.contains('=') || self.find_layers(name).is_ok());
        let solid_layers = self.named(&whole, &[LayerKind::Tiles, LayerKind::IntGrid], "a tile layer")?;
        let mut walls = WallRules { tiles: self.tile_walls(rule)?, ..WallRules::default() };
        let scanned = match (rule.on.is_empty(), walls.tiles.is_empty()) {
            (false, _) => {
                self.named(&rule.on, &[LayerKind::Tiles, LayerKind::IntGrid, LayerKind::Objects], "a layer with tiles")?
            }
            (true, false) => (0..self.layers.len()).collect(),
            (true, true) => Vec::new(),
        };
        let mut sizes = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let is_solid = solid_layers.contains(&index);
            if is_solid && let Some(grid) = &layer.int_grid {
                add_int_grid(&mut walls, index, layer, grid, None);
            } else if is_solid || scanned.contains(&index) {
                self.add_loose_tiles(&mut walls.outlines, layer, rule, is_solid);
                let has_walls = is_solid || walls.tiles.iter().any(|(id, _)| layer.tiles_in_use.contains(id));
                if layer.kind == LayerKind::Objects || !(has_walls || layer.cell_size.is_none()) {
                    continue;
                }
                if is_solid { &mut walls.solid_layers } else { &mut walls.layers }.push(index);
            } else {
                continue;
            }
            sizes.extend(layer.cell_size);
        }
        for (name, numbers) in listed.iter().filter_map(|choice| choice.rsplit_once('=')) {
            for index in self.named(&[name.to_owned()], &[LayerKind::Tiles], "a tile layer")? {
                for choice in numbers.split(',') {
                    walls.tiles.extend(self.listed_tiles(&self.layers[index], choice.trim())?);
                }
                walls.layers.push(index);
                sizes.extend(self.layers[index].cell_size);
            }
        }
        for index in self.named(&rule.objects, &[LayerKind::Objects], "an object layer")? {
            for object in &self.layers[index].objects {
                match object.tile.and_then(|cell| self.tile(cell)).filter(|tile| !tile.shapes.is_empty()) {
                    Some(tile) => {
                        walls.outlines.extend(self.placed_shapes(tile, object.tile.unwrap_or(0), &object.points))
                    }
                    None => walls.outlines.extend(outline(object)),
                }
            }
        }
        for choice in &rule.int_grid {
            let (name, values) =
                choice.split_once('=').map_or((&**choice, None), |(name, values)| (name, Some(values)));
            for index in self.named(&[name.to_owned()], &[LayerKind::IntGrid], "an IntGrid layer")? {
                let layer = &self.layers[index];
                let Some(grid) = &layer.int_grid else { continue };
                let cells = values
                    .map(|values| values.split(',').map(|value| self.int_grid_cell(grid, value.trim())).collect());
                add_int_grid(&mut walls, index, layer, grid, cells.transpose()?);
                sizes.extend(layer.cell_size);
            }
        }
        // The grid's cells must fit every LDtk layer that has walls.
        walls.divisions = self.config.tile_width / sizes.into_iter().fold(self.config.tile_width, common_divisor);
        Ok(walls)
    }

    /// The layers of these kinds that the names select.
    fn named(&self, names: &[String], kinds: &[LayerKind], expected: &str) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for name in names {
            let before = found.len();
            found.extend(self.find_layers(name)?.into_iter().filter(|&index| kinds.contains(&self.layers[index].kind)));
            if found.len() == before {
                let fitting =
                    quoted(self.layers.iter().filter(|layer| kinds.contains(&layer.kind)).map(|layer| &*layer.name));
                return Err(Problem::new(
                    &self.path,
                    format!("\"{name}\" is not {expected}; those that are: {fitting}"),
                ));
            }
        }
        Ok(found)
    }

    fn tile_walls(&self, rule: &CollisionRule) -> Result<Vec<(u32, TileWall)>> {
        let tiles = || {
            self.tilesets.iter().flat_map(|set| set.tiles.iter().map(|(number, tile)| (set.first_id + number, tile)))
        };
        if let Some(unknown) = rule.property.iter().find(|name| !tiles().any(|(_, tile)| has_property(tile, name))) {
            let known: std::collections::BTreeSet<_> = tiles().flat_map(|(_, tile)| tile.properties.keys()).collect();
            let known = quoted(known.into_iter().map(String::as_str));
            return Err(Problem::new(
                &self.path,
                format!("no tile has \"{unknown}\" set; the tile properties are {known}"),
            ));
        }
        if rule.shapes && tiles().all(|(_, tile)| tile.shapes.is_empty()) {
            return Err(Problem::new(&self.path, "no tile has collision shapes"));
        }
        Ok(tiles().filter_map(|(id, tile)| Some((id, tile_wall(tile, rule)?))).collect())
    }

    /// Tiles that are in no cell cannot be edited, so their walls are fixed outlines.
    fn add_loose_tiles(&self, outlines: &mut Vec<Outline>, layer: &Layer, rule: &CollisionRule, is_solid: bool) {
        let objects = layer.objects.iter().filter_map(|object| Some((object.tile?, object.points.clone())));
        let placed = layer.placed.iter().filter(|_| matches!(layer.kind, LayerKind::Tiles | LayerKind::IntGrid));
        let placed = placed.filter_map(|placed| {
            let size = self.locate(placed.tile.0).and_then(|(tileset, number)| tileset.image(number))?.size();
            Some((placed.tile.0, Outline::of_cell(Cell::Blocked, placed.position + layer.offset, size).points))
        });
        for (cell, corners) in objects.chain(placed) {
            let tile = self.tile(cell);
            match tile.and_then(|tile| Some((tile, tile_wall(tile, rule)?))) {
                Some((tile, TileWall::Shapes(_))) => outlines.extend(self.placed_shapes(tile, cell, &corners)),
                None if !is_solid => {}
                _ => outlines.push(Outline { points: corners, closed: true }),
            }
        }
    }

    /// A tile's shapes, where its picture is drawn with these four corners.
    fn placed_shapes(&self, tile: &Tile, cell: u32, corners: &[Vec2]) -> Vec<Outline> {
        let image = self.locate(cell).and_then(|(tileset, number)| tileset.image(number));
        let (Some(image), &[origin, right, _, down]) = (image, corners) else { return Vec::new() };
        let (size, flips) = (image.size(), tiles::Tile(cell));
        let share = |place: f64, length: f64, flag| if flips.has(flag) { 1.0 - place / length } else { place / length };
        let place = |point: Vec2| {
            let (across, along) =
                (share(point.x, size.x, tiles::Tile::FLIP_X), share(point.y, size.y, tiles::Tile::FLIP_Y));
            origin + (right - origin) * across + (down - origin) * along
        };
        tile.shapes.iter().filter_map(outline).map(|shape| shape.map(&place)).collect()
    }

    /// Reads `5` or `5:7` as that tile of each tileset that the layer uses.
    fn listed_tiles(&self, layer: &Layer, choice: &str) -> Result<Vec<(u32, TileWall)>> {
        let (name, cell) = self.with_cell(choice)?;
        let in_use =
            self.tilesets.iter().filter(|set| layer.tiles_in_use.range(set.first_id..set.end_id()).next().is_some());
        let ids = in_use.filter_map(|set| {
            name.parse().ok().filter(|&number| set.image(number).is_some()).map(|number| set.first_id + number)
        });
        let tiles: Vec<_> = ids.map(|id| (id, TileWall::Cell(cell))).collect();
        if tiles.is_empty() {
            return Err(Problem::new(
                &self.path,
                format!("no tileset of the layer \"{}\" has a tile with the ID \"{name}\"", layer.name),
            ));
        }
        Ok(tiles)
    }

    /// Parts `ramp:7` into a name and a cell, which is blocked if none is given.
    fn with_cell<'a>(&self, choice: &'a str) -> Result<(&'a str, Cell)> {
        let (name, symbol) = choice.split_once(':').unwrap_or((choice, "#"));
        let cell = symbol.parse().ok().and_then(Cell::from_symbol);
        cell.map(|cell| (name, cell))
            .ok_or_else(|| Problem::new(&self.path, format!("\"{symbol}\" in \"{choice}\" is not 7, 9, 3 or 1")))
    }

    /// Reads `stone`, `2` or `ramp:7`.
    fn int_grid_cell(&self, grid: &IntGrid, choice: &str) -> Result<(u32, Cell)> {
        let (name, cell) = self.with_cell(choice)?;
        let entry =
            grid.legend.iter().find(|entry| entry.name.eq_ignore_ascii_case(name) || name.parse() == Ok(entry.value));
        entry.map(|entry| (entry.value, cell)).ok_or_else(|| {
            let values: Vec<_> =
                grid.legend.iter().map(|entry| format!("{} {}", entry.value, entry.name).trim().to_owned()).collect();
            Problem::new(&self.path, format!("the IntGrid has no value \"{name}\"; it has {}", values.join(", ")))
        })
    }
}

fn tile_wall(tile: &Tile, rule: &CollisionRule) -> Option<TileWall> {
    if rule.shapes && !tile.shapes.is_empty() {
        return Some(TileWall::Shapes(tile.shapes.iter().filter_map(outline).collect()));
    }
    rule.property.iter().any(|name| has_property(tile, name)).then_some(TileWall::Cell(Cell::Blocked))
}

/// Points and text are no walls. A line that ends where it began is a polygon.
fn outline(object: &Object) -> Option<Outline> {
    let closed = match object.shape {
        Shape::Point | Shape::Text => return None,
        Shape::Polyline => object.points.len() > 3 && object.points.first() == object.points.last(),
        _ => true,
    };
    Some(Outline { points: object.points.clone(), closed })
}

/// `cells` gives the wall of each value. Without it, every value is blocked.
fn add_int_grid(walls: &mut WallRules, index: usize, layer: &Layer, grid: &IntGrid, cells: Option<Vec<(u32, Cell)>>) {
    let cell_of = |value: u32| match &cells {
        Some(cells) => cells.iter().find(|&&(listed, _)| listed == value).map(|&(_, cell)| cell),
        None => (value != 0).then_some(Cell::Blocked),
    };
    if let Some(first) = grid.first_tile {
        walls.layers.push(index);
        walls.tiles.extend(
            grid.legend.iter().zip(first..).filter_map(|(entry, id)| Some((id, TileWall::Cell(cell_of(entry.value)?)))),
        );
        return;
    }
    let side = f64::from(grid.cell_size);
    for (values, row) in grid.values.chunks(grid.columns.max(1) as usize).zip(0..) {
        let mut corner = layer.offset + Vec2::new(0.0, f64::from(row) * side);
        for run in values.chunk_by(|&a, &b| a == b && cell_of(a) == Some(Cell::Blocked)) {
            let size = Vec2::new(run.len() as f64 * side, side);
            walls.outlines.extend(cell_of(run[0]).map(|cell| Outline::of_cell(cell, corner, size)));
            corner.x += size.x;
        }
    }
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
