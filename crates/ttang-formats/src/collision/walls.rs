//! Applies a rule to a document.

use std::collections::{BTreeMap, BTreeSet};

use ttang::collision::{Outline, TileWall, WallRules};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::tiles;

use super::CollisionRule;
use super::rule::{answers_to, has_property};
use crate::document::{ID_BITS, quoted};
use crate::problem::{Problem, Result};
use crate::{Document, IntGrid, Layer, LayerKind, Object, Shape, Tile};

/// What a rule asks of one layer.
#[derive(Clone, Default)]
struct Demand {
    /// Every tile, or every IntGrid value, is a wall.
    is_solid: bool,
    /// Its tiles' properties and shapes count.
    is_scanned: bool,
    /// Its objects are walls.
    has_wall_objects: bool,
    /// Those of its objects are that answer to one of these.
    classes: Vec<String>,
    /// The wall of each tile id that was listed for it.
    tiles: BTreeMap<u32, Cell>,
    /// The wall of each IntGrid value that was listed for it.
    values: BTreeMap<u32, Cell>,
}

impl Document {
    /// The walls that a rule means, for a `TileCollider` or a `TileGrid` of this document's map. It guesses nothing: see
    /// [`complete_rule`](Self::complete_rule).
    ///
    /// # Errors
    /// If the rule is not well formed, or names a layer, a property or a value that the map lacks.
    pub fn wall_rules(&self, rule: &CollisionRule) -> std::result::Result<WallRules, Problem> {
        rule.fault().map_or(Ok(()), |fault| Err(Problem::new(&self.path, fault)))?;
        let (steps, mut finest) = (self.most_curve_steps(), self.config.tile_width);
        let mut walls = self.matches(rule, false, steps, &mut finest)?;
        for (mark, part) in rule.parts() {
            let mut part = part.clone();
            if part.shapes && part.on.is_empty() && !part.layer.is_empty() {
                let whole = part.layer.iter().filter(|name| self.find_layers(name).is_ok());
                let on: Vec<_> = whole.cloned().collect();
                let shaped = CollisionRule {
                    shapes: !on.is_empty(),
                    on,
                    layer: std::mem::take(&mut part.layer),
                    ..CollisionRule::default()
                };
                walls.marks.push((mark, self.matches(&shaped, false, steps, &mut finest)?));
                part.shapes = !part.property.is_empty();
            }
            walls.marks.push((mark, self.matches(&part, !part.property.is_empty(), steps, &mut finest)?));
        }
        self.add_costs(rule, &mut walls)?;
        for &(index, ..) in &walls.value_costs {
            finest = common_divisor(finest, self.layers[index].cell_size.unwrap_or(finest));
        }
        if let Some(world) = &self.world {
            walls.outlines.extend_from_slice(&world.gaps);
            walls.cells = Some(world.cells);
        }
        Ok(WallRules { divisions: self.config.tile_width / finest, ..walls })
    }

    /// What one rule matches, without those within it. With `is_form`, its `shapes` add no tiles. It lowers `finest` to a
    /// size that divides the cells of the layers that count.
    fn matches(&self, rule: &CollisionRule, is_form: bool, steps: usize, finest: &mut u32) -> Result<WallRules> {
        let (demands, marked) = (self.demands(rule)?, self.marked_tiles(rule, is_form, steps)?);
        let mut walls = WallRules::default();
        for (index, (layer, mut demand)) in self.layers.iter().zip(demands).enumerate() {
            // On an IntGrid the walls are its values, and not the tiles that its rules paint.
            if layer.int_grid.is_some() && std::mem::take(&mut demand.is_solid) {
                demand.values.insert(0, Cell::Blocked);
            }
            walls.values.extend(demand.values.iter().map(|(&value, &cell)| (index, value, cell)));
            if demand.is_solid && !demand.is_scanned {
                marked.keys().for_each(|&id| _ = demand.tiles.entry(id).or_insert(Cell::Blocked));
            }
            self.add_loose_walls(&mut walls.outlines, layer, (&demand, &rule.shape_class), &marked, steps);

            // A layer with cells of its own would make the grid finer, so it counts only if it has walls now.
            let is_scanned = demand.is_scanned
                && !marked.is_empty()
                && (layer.cell_size.is_none() || layer.tiles_in_use.iter().any(|id| marked.contains_key(id)));
            if demand.is_solid {
                walls.solid_layers.push(index);
            } else if is_scanned && layer.kind != LayerKind::Objects {
                walls.layers.push(index);
            } else if demand.tiles.is_empty() && demand.values.is_empty() {
                continue;
            }
            walls.layer_tiles.extend(demand.tiles.iter().map(|(&id, &cell)| (index, id, cell)));
            *finest = common_divisor(*finest, layer.cell_size.unwrap_or(*finest));
        }
        walls.layers_from = rule.on.is_empty().then_some(self.layers.len());
        Ok(WallRules { tiles: marked.into_iter().collect(), ..walls })
    }

    /// The same for a map to which the game has added tile layers of these names, after the document's own.
    /// `places` has the index that each of them all has in the map now, unless it has been removed.
    pub fn wall_rules_with(
        &mut self,
        rule: &CollisionRule,
        added: &[String],
        places: &[Option<usize>],
    ) -> std::result::Result<WallRules, Problem> {
        let count = self.layers.len();
        let tiles_in_use: BTreeSet<_> = self.tilesets.iter().map(|tileset| tileset.first_id).collect();
        let layer =
            |name: &String| Layer { tiles_in_use: tiles_in_use.clone(), ..Layer::new(name.clone(), LayerKind::Tiles) };
        self.layers.extend(added.iter().map(layer));
        let walls = self.wall_rules(rule);
        self.layers.truncate(count);
        let mut walls = walls?;
        place_layers(&mut walls, places);
        Ok(walls)
    }

    /// One for each layer.
    fn demands(&self, rule: &CollisionRule) -> Result<Vec<Demand>> {
        use LayerKind::{IntGrid, Objects, Tiles};
        let mut demands = vec![Demand { is_scanned: rule.on.is_empty(), ..Demand::default() }; self.layers.len()];
        for choice in &rule.layer {
            let Some((name, numbers)) = choice.rsplit_once('=').filter(|_| self.find_layers(choice).is_err()) else {
                let whole = self.named(choice, &[Tiles, IntGrid], "a tile layer")?;
                whole.into_iter().for_each(|index| demands[index].is_solid = true);
                continue;
            };
            let layers = self.named(name, &[Tiles], "a tile layer")?;
            for number in numbers.split(',') {
                let tiles = self.listed_tiles(&layers, name, number.trim())?;
                layers.iter().for_each(|&index| demands[index].tiles.extend(tiles.iter().copied()));
            }
        }
        for name in &rule.on {
            let layers = self.named(name, &[Tiles, IntGrid, Objects], "a layer with tiles")?;
            layers.into_iter().for_each(|index| demands[index].is_scanned = true);
        }
        for choice in &rule.objects {
            let (name, classes) = self.object_choice(choice);
            for index in self.named(name, &[Objects], "an object layer")? {
                demands[index].has_wall_objects |= classes.is_empty();
                demands[index].classes.extend(classes.iter().map(|&class| class.to_owned()));
            }
        }
        for choice in &rule.int_grid {
            let (name, values) = choice.split_once('=').map_or((&**choice, None), |(name, list)| (name, Some(list)));
            for index in self.named(name, &[IntGrid], "an IntGrid layer")? {
                demands[index].is_solid |= values.is_none();
                for (grid, value) in
                    self.layers[index].int_grid.iter().cycle().zip(values.iter().flat_map(|list| list.split(',')))
                {
                    demands[index].values.extend(self.int_grid_cells(grid, value.trim())?);
                }
            }
        }
        Ok(demands)
    }

    /// Parts `Entities=Wall,Gate` into a layer's name and classes, of which a whole layer has none.
    fn object_choice<'a>(&self, choice: &'a str) -> (&'a str, Vec<&'a str>) {
        let parts = choice.rsplit_once('=').filter(|_| self.find_layers(choice).is_err());
        parts.map_or((choice, Vec::new()), |(name, list)| (name, list.split(',').map(str::trim).collect()))
    }

    /// Whether the rule, or one within it, makes ground of an object on the layer with this index.
    pub fn is_ground(&self, rule: &CollisionRule, layer: usize) -> impl Fn(&Object) -> bool + use<> {
        let rules = rule.parts().into_iter().map(|(_, part)| part).chain([rule]);
        let choices = rules.flat_map(|rule| &rule.objects).map(|choice| self.object_choice(choice));
        let own = choices.filter(|(name, _)| self.find_layers(name).is_ok_and(|found| found.contains(&layer)));
        let lists: Vec<Vec<String>> =
            own.map(|(_, classes)| classes.into_iter().map(str::to_owned).collect()).collect();
        move |object| {
            !matches!(object.shape, Shape::Point | Shape::Text)
                && lists.iter().any(|list| list.is_empty() || list.iter().any(|class| answers_to(object, class)))
        }
    }

    /// A warning for each class that a rule names and no object has. Another level of a project may have it.
    pub(super) fn absent_classes(&self, rule: &CollisionRule) -> Vec<Problem> {
        let rules = rule.parts().into_iter().map(|(_, part)| part).chain([rule]).filter(|_| !self.is_part_of_project());
        let mut warnings = Vec::new();
        for (name, classes) in rules.flat_map(|rule| &rule.objects).map(|choice| self.object_choice(choice)) {
            let layers = self.find_layers(name).unwrap_or_default();
            let objects = || layers.iter().flat_map(|&index| &self.layers[index].objects);
            for class in classes.into_iter().filter(|class| !objects().any(|object| answers_to(object, class))) {
                let known: BTreeSet<_> = objects().map(|object| &*object.class).filter(|own| !own.is_empty()).collect();
                let message = format!(
                    "no object on \"{name}\" is a \"{class}\"; their classes are {}",
                    quoted(known.into_iter())
                );
                warnings.push(Problem::new(&self.path, message));
            }
        }
        warnings
    }

    /// The id of each tile that has anything of its own, and that.
    pub(super) fn described_tiles(&self) -> impl Iterator<Item = (u32, &Tile)> {
        self.tilesets.iter().flat_map(|set| set.tiles.iter().map(|(number, tile)| (set.first_id + number, tile)))
    }

    pub(super) fn no_such_property(&self, name: &str) -> Problem {
        let known: BTreeSet<_> = self.described_tiles().flat_map(|(_, tile)| tile.properties.keys()).collect();
        let known = quoted(known.into_iter().map(String::as_str));
        Problem::new(&self.path, format!("no tile has \"{name}\" set; the tile properties are {known}"))
    }

    /// The layers of these kinds that a name selects.
    fn named(&self, name: &str, kinds: &[LayerKind], expected: &str) -> Result<Vec<usize>> {
        let mut found = self.find_layers(name)?;
        found.retain(|&index| kinds.contains(&self.layers[index].kind));
        if found.is_empty() {
            let fitting =
                quoted(self.layers.iter().filter(|layer| kinds.contains(&layer.kind)).map(|layer| &*layer.name));
            return Err(Problem::new(&self.path, format!("\"{name}\" is not {expected}; those that are: {fitting}")));
        }
        Ok(found)
    }

    /// The wall of each tile that has one of the rule's properties, or shapes.
    fn marked_tiles(&self, rule: &CollisionRule, is_form: bool, steps: usize) -> Result<BTreeMap<u32, TileWall>> {
        let tiles = || self.described_tiles();
        if let Some(unknown) = rule.property.iter().find(|name| !tiles().any(|(_, tile)| has_property(tile, name))) {
            return Err(self.no_such_property(unknown));
        }
        let is_known =
            |class: &&String| tiles().flat_map(|(_, tile)| &tile.shapes).any(|shape| answers_to(shape, class));
        if let Some(unknown) = rule.shape_class.iter().find(|class| !is_known(class)) {
            return Err(Problem::new(&self.path, format!("no tile has a collision shape of the class \"{unknown}\"")));
        }
        if rule.shapes && tiles().all(|(_, tile)| tile.shapes.is_empty()) {
            return Err(Problem::new(&self.path, "no tile has collision shapes"));
        }
        let wall = |(id, tile): (u32, &Tile)| {
            let fills_cell = self.locate(id).is_some_and(|(tileset, _)| tileset.fills_cell);
            let cell = Vec2::new(self.config.tile_width.into(), self.config.tile_height.into());
            let scale =
                self.tile_size(id).filter(|_| fills_cell).map_or(1.0, |size| (cell.x / size.x).max(cell.y / size.y));
            let has_shapes = has_shapes(tile, rule);
            let wall = || {
                if has_shapes {
                    TileWall::Shapes(shapes(tile, &rule.shape_class, scale, steps))
                } else {
                    TileWall::Cell(Cell::Blocked)
                }
            };
            (has_shapes && !is_form || rule.property.iter().any(|name| has_property(tile, name))).then(|| (id, wall()))
        };
        Ok(tiles().filter_map(wall).collect())
    }

    /// The most edges to a quarter of a curve, which keeps all the curves together to about two million corners.
    fn most_curve_steps(&self) -> usize {
        let curves = |tile: &Tile| tile.shapes.iter().filter(|shape| shape.is_curved()).count();
        let of_tile = |cell: u32| self.tile(cell).map_or(0, curves);
        let loose = self.layers.iter().flat_map(|layer| {
            let objects = layer.objects.iter().map(|object| object.tile.map_or(object.is_curved().into(), of_tile));
            objects.chain(layer.placed.iter().map(|placed| of_tile(placed.tile.0)))
        });
        let count: usize =
            self.tilesets.iter().flat_map(|tileset| tileset.tiles.values()).map(curves).chain(loose).sum();
        ((1 << 19) / count.max(1)).min(4096)
    }

    /// Objects, and tiles that are in no cell, cannot be edited, so their walls are fixed outlines.
    fn add_loose_walls(
        &self,
        outlines: &mut Vec<Outline>,
        layer: &Layer,
        (demand, classes): (&Demand, &[String]),
        marked: &BTreeMap<u32, TileWall>,
        steps: usize,
    ) {
        let wall_of = |cell: u32| {
            let listed = demand.tiles.get(&(cell & ID_BITS)).map(|&cell| TileWall::Cell(cell));
            let marked = marked.get(&(cell & ID_BITS)).filter(|_| demand.is_scanned);
            listed.or_else(|| marked.cloned()).or(demand.is_solid.then_some(TileWall::Cell(Cell::Blocked)))
        };
        for object in &layer.objects {
            let is_wall = demand.has_wall_objects || demand.classes.iter().any(|class| answers_to(object, class));
            let Some(cell) = object.tile else {
                outlines.extend(is_wall.then(|| outline(object, 1.0, steps)).flatten());
                continue;
            };
            let own = is_wall.then(|| match self.tile(cell) {
                Some(tile) if !tile.shapes.is_empty() => TileWall::Shapes(Vec::new()),
                _ => TileWall::Cell(Cell::Blocked),
            });
            outlines.extend(
                own.into_iter()
                    .chain(wall_of(cell))
                    .flat_map(|wall| self.in_place((wall, classes), cell, &object.points, steps)),
            );
        }
        for placed in layer.placed.iter().filter(|_| matches!(layer.kind, LayerKind::Tiles | LayerKind::IntGrid)) {
            if let Some((wall, size)) = wall_of(placed.tile.0).zip(self.tile_size(placed.tile.0)) {
                let corners = Outline::of_cell(Cell::Blocked, placed.position + layer.offset, size).points;
                outlines.extend(self.in_place((wall, classes), placed.tile.0, &corners, steps));
            }
        }
    }

    /// A tile's wall, where its picture is drawn with these four corners. Shapes are traced anew for that size.
    fn in_place(
        &self,
        (wall, classes): (TileWall, &[String]),
        cell: u32,
        corners: &[Vec2],
        steps: usize,
    ) -> Vec<Outline> {
        let (Some(size), &[origin, right, _, down]) = (self.tile_size(cell), corners) else { return Vec::new() };
        let share = |place: f64, length: f64, flip| {
            if tiles::Tile(cell).has(flip) { 1.0 - place / length } else { place / length }
        };
        let place = |point: Vec2| {
            let (across, along) =
                (share(point.x, size.x, tiles::Tile::FLIP_X), share(point.y, size.y, tiles::Tile::FLIP_Y));
            origin + (right - origin) * across + (down - origin) * along
        };
        match wall {
            TileWall::Cell(wall) => vec![Outline::of_cell(wall, Vec2::ZERO, size).map(&place)],
            TileWall::Shapes(_) => {
                let scale = (origin.distance(right) / size.x).max(origin.distance(down) / size.y);
                self.tile(cell)
                    .iter()
                    .flat_map(|tile| shapes(tile, classes, scale, steps))
                    .map(|shape| shape.map(&place))
                    .collect()
            }
        }
    }

    fn tile_size(&self, cell: u32) -> Option<Vec2> {
        self.locate(cell).and_then(|(tileset, number)| Some(tileset.image(number)?.size()))
    }

    /// Reads `5` or `5:7` as that tile of each tileset that the layers use.
    fn listed_tiles(&self, layers: &[usize], name: &str, choice: &str) -> Result<Vec<(u32, Cell)>> {
        let (number, cell) = self.with_cell(choice)?;
        let in_use = self.tilesets.iter().filter(|set| {
            layers
                .iter()
                .any(|&index| self.layers[index].tiles_in_use.range(set.first_id..set.end_id()).next().is_some())
        });
        let ids = in_use.filter_map(|set| {
            number.parse().ok().filter(|&number| set.image(number).is_some()).map(|number| set.first_id + number)
        });
        let tiles: Vec<_> = ids.map(|id| (id, cell)).collect();
        if tiles.is_empty() {
            let cause = format!("no tileset of the layer \"{name}\" has a tile with the ID \"{number}\"");
            return Err(Problem::new(&self.path, cause));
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

    /// Reads `stone`, `2`, `ramp:7`, or the name of a group of values.
    fn int_grid_cells(&self, grid: &IntGrid, choice: &str) -> Result<Vec<(u32, Cell)>> {
        let (name, cell) = self.with_cell(choice)?;
        let grouped = grid.legend.iter().filter(|entry| !name.is_empty() && entry.group.eq_ignore_ascii_case(name));
        let values =
            grid.value_named(name).map_or_else(|| grouped.map(|entry| entry.value).collect(), |value| vec![value]);
        (!values.is_empty()).then(|| values.into_iter().map(|value| (value, cell)).collect()).ok_or_else(|| {
            let values: Vec<_> =
                grid.legend.iter().map(|entry| format!("{} {}", entry.value, entry.name).trim().to_owned()).collect();
            Problem::new(&self.path, format!("the IntGrid has no value \"{name}\"; it has {}", values.join(", ")))
        })
    }
}

/// Whether the rule's properties or shapes make a wall of a tile.
pub(super) fn is_marked(tile: &Tile, rule: &CollisionRule) -> bool {
    has_shapes(tile, rule) || rule.property.iter().any(|name| has_property(tile, name))
}

fn has_shapes(tile: &Tile, rule: &CollisionRule) -> bool {
    (rule.shapes || !rule.shape_class.is_empty()) && tile.shapes.iter().any(|shape| is_of(shape, &rule.shape_class))
}

/// Those of a tile's shapes that answer to one of the classes, or all if none is given.
fn shapes(tile: &Tile, classes: &[String], scale: f64, steps: usize) -> Vec<Outline> {
    tile.shapes.iter().filter(|shape| is_of(shape, classes)).filter_map(|shape| outline(shape, scale, steps)).collect()
}

fn is_of(shape: &Object, classes: &[String]) -> bool {
    classes.is_empty() || classes.iter().any(|class| answers_to(shape, class))
}

/// Points and text are no walls. A line encloses nothing, even if it ends where it began.
fn outline(object: &Object, scale: f64, steps: usize) -> Option<Outline> {
    let closed = match object.shape {
        Shape::Point | Shape::Text => return None,
        Shape::Polyline => false,
        _ => true,
    };
    Some(Outline { points: object.fine_outline(scale, steps), closed })
}

fn common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// Gives each layer that the rules name its index in `places`, and drops those that have none.
fn place_layers(walls: &mut WallRules, places: &[Option<usize>]) {
    let place = |layer: &mut usize| places.get(*layer).copied().flatten().map(|place| *layer = place).is_some();
    for layers in [&mut walls.solid_layers, &mut walls.layers] {
        layers.retain_mut(place);
    }
    for cells in [&mut walls.layer_tiles, &mut walls.values] {
        cells.retain_mut(|(layer, ..)| place(layer));
    }
    walls.value_costs.retain_mut(|(layer, ..)| place(layer));
    walls.layers_from = walls.layers_from.map(|_| places.iter().flatten().count());
    walls.marks.iter_mut().for_each(|(_, part)| place_layers(part, places));
}
