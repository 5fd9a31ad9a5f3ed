//! Every wall of a map as an instance of a shape, found by area straight from the map's cells.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::border::Border;
use super::by_cell::Floor;
use super::shapes::{Instance, Owner, Shape};
use crate::geometry::{Aabb, Bvh, CellRect, PixelRect, Vec2};
use crate::grid::Cell;
use crate::query::Surface;
use crate::tiles::collision::layers::{Placement, WallLayers};
use crate::tiles::collision::selection::Selection;
use crate::tiles::collision::source::Source;
use crate::tiles::collision::{Outline, Raster};
use crate::tiles::{Layout, Orientation, Tile, TileMap};

/// The shapes of a [`Selection`], and where they stand.
#[derive(Clone, Debug)]
pub struct Walls {
    /// Those of outlines, then of rasters, then of whole cells that have no tile, then of tiles.
    pub shapes: Vec<Shape>,
    /// Over the shapes of outlines.
    tree: Bvh,
    /// For each of those, its index in the rules.
    outlines: Vec<u32>,
    rasters: Vec<Raster>,
    /// The index of the first raster as a [`Surface::Shape`].
    first_raster: u32,
    /// A cell's own shape, if the map's sides are zigzags.
    outside: Option<u32>,
    /// One for each layer that has walls.
    layers: Vec<TileShapes>,
    rules: WallLayers,
    /// With the shape of one of its cells.
    floor: Option<Box<(Floor, u32)>>,
}

/// The shapes of the tiles that one layer has held.
#[derive(Clone, Debug)]
struct TileShapes {
    source: Source,
    /// By tile, with its flips: an index in `list`, of which 0 is no wall.
    indices: FxHashMap<u64, u32>,
    /// Its shapes, and whether they are measured from the middle of the cell and not from its anchor.
    list: Vec<(Range<u32>, bool)>,
    /// Covers them all, from a cell's anchor.
    reach: Aabb,
}

const RASTER_CELLS: [Cell; 5] =
    [Cell::Blocked, Cell::OpenNorthWest, Cell::OpenNorthEast, Cell::OpenSouthEast, Cell::OpenSouthWest];

impl Walls {
    /// With a floor, every cell that is not floor is a wall too.
    pub fn new(Selection { layers: rules, outlines, mut rasters }: Selection, floor: Option<Floor>) -> Self {
        let first_raster = outlines.len() as u32;
        let mut shapes: Vec<_> =
            outlines.into_iter().map(|outline| Shape::new(outline.points, outline.closed)).collect();
        let kept = shapes.iter().zip(0u64..).filter_map(|(shape, index)| Some((shape.as_ref()?.bounds, index)));
        let all = kept.clone().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(bounds));
        let mut order: Vec<_> = kept.map(|(bounds, index)| morton(bounds.center(), all) << 32 | index).collect();
        order.sort_unstable();
        let outlines: Vec<_> = order.into_iter().map(|key| key as u32).collect();
        let mut shapes: Vec<_> = outlines.iter().filter_map(|&index| shapes[index as usize].take()).collect();
        let tree = Bvh::new(shapes.iter().map(|shape| shape.bounds).collect());
        for raster in &mut rasters {
            if raster.cell_size == 0 {
                (raster.cell_size, raster.rows) = (1, Vec::new());
            }
            let size = Vec2::new(raster.cell_size.into(), raster.cell_size.into());
            shapes.extend(
                RASTER_CELLS
                    .iter()
                    .filter_map(|&cell| Shape::new(Outline::of_cell(cell, Vec2::ZERO, size).points, true)),
            );
        }
        let floor = floor.map(|floor| Box::new((floor, 0)));
        Self { shapes, tree, outlines, rasters, first_raster, outside: None, layers: Vec::new(), rules, floor }
    }

    #[inline]
    pub fn is_current(&self, map: &TileMap) -> bool {
        self.rules.is_current(map) && self.floor().is_none_or(|floor| floor.cells.is_current(map))
    }

    /// Adds the areas in which edits may have changed a wall. Returns false if anything at all may have changed.
    pub fn catch_up(&mut self, map: &TileMap, edited: &mut Vec<Aabb>) -> bool {
        let is_same = self.floor.as_mut().is_none_or(|floor| floor.0.cells.catch_up(map, edited));
        let Some(edits) = self.rules.catch_up(map).filter(|_| is_same) else {
            self.reset(map);
            return false;
        };
        edited.extend(edits.into_iter().map(|(nth, cells)| self.learn(map, nth, cells)));
        true
    }

    #[inline]
    pub fn floor(&self) -> Option<&Floor> {
        self.floor.as_ref().map(|floor| &floor.0)
    }

    /// Whether it has any shape, or any that an edit has removed.
    #[inline]
    pub fn has_shapes(&self) -> bool {
        self.shapes.len() > usize::from(self.outside.is_some())
    }

    /// Forgets the shapes of all tiles, and works out those of the tiles that the layers have now.
    fn reset(&mut self, map: &TileMap) {
        self.shapes.truncate(self.outlines.len() + RASTER_CELLS.len() * self.rasters.len());
        let is_zigzag = !matches!(map.config().orientation, Orientation::Orthogonal | Orientation::Isometric);
        self.outside = is_zigzag.then_some(self.shapes.len() as u32);
        self.shapes.extend(Shape::new(centered_cell(map.layout()), true).filter(|_| is_zigzag));
        if let Some((floor, shape)) = self.floor.as_deref_mut() {
            let square = Outline::of_cell(Cell::Blocked, Vec2::new(-0.5, -0.5), Vec2::new(1.0, 1.0));
            *shape = self.shapes.len() as u32;
            self.shapes.extend(Shape::new(on_cell(square, map.config().orientation, &floor.cells.layout).points, true));
        }
        let empty = |source| TileShapes {
            source,
            indices: FxHashMap::default(),
            list: vec![(0..0, false)],
            reach: Aabb::EMPTY,
        };
        self.layers = self.rules.layers.iter().map(|layer| empty(layer.source.clone())).collect();
        for nth in 0..self.layers.len() {
            self.learn(map, nth, self.layers[nth].source.extent(map));
        }
    }

    /// Works out the shapes of any new tiles in these cells of the `nth` layer with walls. Returns the area in which
    /// the walls of those cells may lie.
    fn learn(&mut self, map: &TileMap, nth: usize, cells: CellRect) -> Aabb {
        let (own, shapes, rules) = (&mut self.layers[nth], &mut self.shapes, &self.rules);
        let layer = own.source.layer(map);
        let (layout, cell) = (layer.layout(), layer.layout().cell_bounds(0, 0));
        let anchor = Vec2::new(cell.x, cell.max().y);
        rules.layers[nth].source.each_kind(map, cells, &mut |tile| {
            if own.indices.contains_key(&tile.0.into()) {
                return;
            }
            let Some(wall) = rules.wall(map, nth, tile) else {
                own.indices.insert(tile.0.into(), 0);
                return;
            };
            let (first, is_centered) = (shapes.len(), matches!(wall, Placement::Cell(..)));
            let outlines = match wall {
                Placement::Shapes(outlines) => outlines.iter().map(|outline| outline.map(&|at| at - anchor)).collect(),
                Placement::Cell(part, shift) => {
                    vec![on_cell(part, map.config().orientation, layout).map(&|at| at + shift)]
                }
            };
            shapes.extend(outlines.into_iter().filter_map(|outline| Shape::new(outline.points, outline.closed)));
            let mut bounds = shapes[first..].iter().fold(Aabb::EMPTY, |bounds, shape| bounds.union(shape.bounds));
            if is_centered {
                // Where cells lie half a pixel apart, anchors are rounded and centres are not.
                let rounding = if layout.is_rectangular() { Vec2::ZERO } else { Vec2::new(2.0, 2.0) };
                bounds = bounds.moved(Vec2::new(cell.width, -cell.height) * 0.5).grown(rounding);
            }
            own.reach = own.reach.union(bounds);
            own.indices.insert(tile.0.into(), own.list.len() as u32);
            own.list.push((first as u32..shapes.len() as u32, is_centered));
        });
        own.area_of(layout, cells)
    }

    /// Covers every wall but the outside.
    pub fn bounds(&self, map: &TileMap) -> Aabb {
        let tiles = self.layers.iter().map(|own| own.area_of(own.source.layer(map).layout(), own.source.extent(map)));
        tiles.chain(self.rasters.iter().map(raster_bounds)).fold(self.tree.bounds(), Aabb::union)
    }

    /// The smallest cell of the map, of its rasters, and of the layers that have walls.
    pub fn finest_cell(&self, map: &TileMap) -> Vec2 {
        let walled = self.layers.iter().filter(|own| !own.reach.is_empty()).map(|own| own.source.layer(map).layout());
        let cells = walled
            .chain([map.layout()])
            .chain(self.floor().map(|floor| &floor.cells.layout))
            .map(|layout| layout.cell_bounds(0, 0))
            .map(|cell| (cell.width, cell.height));
        let sizes = cells.chain(self.rasters.iter().map(|raster| (raster.cell_size.into(), raster.cell_size.into())));
        sizes.fold(Vec2::new(f64::MAX, f64::MAX), |least, (x, y)| Vec2::new(least.x.min(x), least.y.min(y)))
    }

    /// A tile's corner, if all tiles and rasters that have walls lie a whole number of half `cell`s from it.
    pub fn tile_corner(&self, map: &TileMap, cell: Vec2) -> Option<Vec2> {
        let orientation = map.config().orientation;
        let is_odd = (map.config().tile_width | map.config().tile_height) & 1 != 0;
        if matches!(orientation, Orientation::Hexagonal { .. }) || is_odd && orientation != Orientation::Orthogonal {
            return None;
        }
        let layers = self.layers.iter().filter(|own| !own.reach.is_empty()).map(|own| {
            let layer = own.source.layer(map);
            let first = layer.layout().cell_bounds(0, 0);
            let shift = if orientation == Orientation::Isometric { Vec2::ZERO } else { layer.drawn_offset() };
            (first.min() + shift, Vec2::new(first.width, first.height))
        });
        let rasters =
            self.rasters.iter().map(|raster| (raster.corner, Vec2::new(1.0, 1.0) * f64::from(raster.cell_size)));
        let floor = self.floor().map(|floor| {
            let first = floor.cells.layout.cell_bounds(0, 0);
            (first.min() + floor.cells.shift, Vec2::new(first.width, first.height))
        });
        let mut lattices = layers.chain(rasters).chain(floor).peekable();
        let corner = lattices.peek().map_or(Vec2::ZERO, |first| first.0);
        let is_whole = |length: Vec2| (length.x / cell.x).fract() == 0.0 && (length.y / cell.y).fract() == 0.0;
        lattices.all(|(own, size)| is_whole((own - corner) * 2.0) && is_whole(size)).then_some(corner)
    }

    /// Whether it is quickly seen that no wall but the straight sides of the outside meets `area`.
    pub fn is_bare(&self, map: &TileMap, border: &Border, area: Aabb) -> bool {
        (self.floor.is_none() || !border.bounds.meets(area))
            && self.tree.visit(area, &mut |_| false)
            && self.rasters.iter().all(|raster| !raster_bounds(raster).meets(area))
            && self.layers.iter().all(|own| own.each_tile(map, area, &mut |_, _, _, _| false))
            && (self.outside.is_none()
                || fringe(border).iter().all(|&cells| !cells_bounds(map.layout(), cells).meets(area)))
    }

    /// Whether a point is in a polygon of the selection. On an outline it may count either way.
    pub fn contains(&self, map: &TileMap, point: Vec2) -> bool {
        let mut is_inside = false;
        self.each_selected(map, Aabb::at(point), &mut |instance| {
            is_inside = is_inside || self.shapes[instance.shape as usize].contains(point - instance.offset);
        });
        is_inside
    }

    /// Hands over at least every shape of the selection that meets `area`.
    pub fn each_selected(&self, map: &TileMap, area: Aabb, each: &mut dyn FnMut(Instance)) {
        // Front layers come first, so that a hit names the tile that is seen.
        for own in self.layers.iter().rev() {
            let layout = own.source.layer(map).layout();
            own.each_tile(map, area, &mut |column, row, anchor, tile| {
                let (shapes, is_centered) =
                    own.indices.get(&tile.0.into()).map_or((0..0, false), |&nth| own.list[nth as usize].clone());
                if shapes.is_empty() {
                    return true;
                }
                let tile = if own.source.values.is_some() { own.source.layer(map).get(column, row) } else { tile };
                let offset = if is_centered { layout.exact_center(column, row) } else { anchor };
                let owner = Owner {
                    surface: Surface::Tile { layer: own.source.index as u32, tile: tile.0 },
                    cell: (column, row),
                };
                shapes.for_each(|shape| each(Instance { shape, offset, owner }));
                true
            });
        }
        self.tree.visit(area, &mut |shape| {
            each(Instance {
                shape: shape as u32,
                offset: Vec2::ZERO,
                owner: Owner::of(Surface::Shape(self.outlines[shape])),
            });
            true
        });
        for (nth, raster) in self.rasters.iter().enumerate() {
            let (side, owner) =
                (f64::from(raster.cell_size), Owner::of(Surface::Shape(self.first_raster + nth as u32)));
            let Aabb { min, max } = area.moved(-raster.corner);
            let span = |min: f64, max: f64, count: usize| (min / side) as usize..count.min((max / side + 1.0) as usize);
            for row in span(min.y, max.y, raster.rows.len()) {
                for column in span(min.x, max.x, raster.rows[row].len()) {
                    let Some(kind) = RASTER_CELLS.iter().position(|&cell| cell == raster.rows[row][column]) else {
                        continue;
                    };
                    let shape = (self.outlines.len() + nth * RASTER_CELLS.len() + kind) as u32;
                    each(Instance {
                        shape,
                        offset: raster.corner + Vec2::new(column as f64, row as f64) * side,
                        owner,
                    });
                }
            }
        }
    }

    /// Hands over at least every wall that meets `area`, but for the straight sides of the outside.
    pub fn each(&self, map: &TileMap, border: &Border, area: Aabb, each: &mut dyn FnMut(Instance)) {
        self.each_selected(map, area, each);
        if let Some(&(ref floor, shape)) = self.floor.as_deref() {
            let owner = Owner::of(Surface::Cell);
            floor.each_void(map, border, area, &mut |offset| each(Instance { shape, offset, owner }));
        }
        let Some(shape) = self.outside else { return };
        let ((x0, y0), (x1, y1)) = (map.layout().cell_at(area.min), map.layout().cell_at(area.max));
        let near = CellRect::new(x0, y0, x1, y1).grown(3);
        for (column, row) in fringe(border).into_iter().flat_map(|cells| cells.intersection(near).positions()) {
            let offset = map.layout().exact_center(column, row);
            each(Instance { shape, offset, owner: Owner::of(Surface::Edge) });
        }
    }
}

impl TileShapes {
    fn area_of(&self, layout: &Layout, cells: CellRect) -> Aabb {
        if cells.is_empty() { Aabb::EMPTY } else { anchors(layout, cells).plus(self.reach) }
    }

    /// Hands over the column, row, anchor and tile of each cell whose wall may meet `area`, until `each` returns false.
    fn each_tile(&self, map: &TileMap, area: Aabb, each: &mut dyn FnMut(i32, i32, Vec2, Tile) -> bool) -> bool {
        let (min, max) = (area.min - self.reach.max, area.max - self.reach.min);
        let anchors =
            PixelRect::new(min.x.floor() as i32, min.y.floor() as i32, (max.x + 2.0) as i32, (max.y + 2.0) as i32);
        self.reach.is_empty() || self.source.each_anchored_in(map, anchors, each)
    }
}

/// The solid cells just outside a staggered or hexagonal map, which fill the notches in its sides.
fn fringe(border: &Border) -> [CellRect; 4] {
    let (CellRect { x0, y0, x1, y1, .. }, edges) = (border.cells, border.edges);
    let strip = |is_solid: bool, cells| if is_solid { cells } else { CellRect::EMPTY };
    [
        strip(edges.left, CellRect::new(x0 - 1, y0 - 1, x0, y1 + 1)),
        strip(edges.right, CellRect::new(x1, y0 - 1, x1 + 1, y1 + 1)),
        strip(edges.top, CellRect::new(x0, y0 - 1, x1, y0)),
        strip(edges.bottom, CellRect::new(x0, y1, x1, y1 + 1)),
    ]
}

fn anchors(layout: &Layout, cells: CellRect) -> Aabb {
    let at = layout.anchors(cells);
    Aabb { min: Vec2::new(at.x0.into(), at.y0.into()), max: Vec2::new((at.x1 - 1).into(), (at.y1 - 1).into()) }
}

/// Covers these cells, generously.
pub fn cells_bounds(layout: &Layout, cells: CellRect) -> Aabb {
    let cell = layout.cell_bounds(0, 0);
    if cells.is_empty() {
        Aabb::EMPTY
    } else {
        anchors(layout, cells).grown(Vec2::new(cell.width + 1.0, cell.height + 1.0))
    }
}

fn raster_bounds(raster: &Raster) -> Aabb {
    let cells = Vec2::new(raster.rows.iter().map(Vec::len).max().unwrap_or(0) as f64, raster.rows.len() as f64);
    Aabb { min: raster.corner, max: raster.corner + cells * f64::from(raster.cell_size) }
}

/// A cell's corners, from its middle.
fn centered_cell(layout: &Layout) -> Vec<Vec2> {
    layout.outline(0, 0).into_iter().map(|corner| corner - layout.center(0, 0)).collect()
}

/// A part of a square that spans −½ to ½ as the same part of a cell, from its middle.
fn on_cell(part: Outline, orientation: Orientation, layout: &Layout) -> Outline {
    let cell = layout.cell_bounds(0, 0);
    let stretched = |at: Vec2| Vec2::new(at.x * cell.width, at.y * cell.height);
    match orientation {
        Orientation::Orthogonal => part.map(&stretched),
        Orientation::Isometric | Orientation::Staggered(_) => {
            part.map(&|at| stretched(Vec2::new(at.x - at.y, at.x + at.y) * 0.5))
        }
        Orientation::Hexagonal { .. } => {
            // A triangle's corners add up to its right angle, and a square's to nothing.
            let corner = part.points.iter().fold(Vec2::ZERO, |sum, &at| sum + at);
            let (hexagon, mut points) = (centered_cell(layout), Vec::new());
            let depth = |at: Vec2| at.x * corner.x * cell.height + at.y * corner.y * cell.width;
            for (&a, &b) in hexagon.iter().zip(hexagon.iter().cycle().skip(1)) {
                points.extend((depth(a) >= 0.0).then_some(a));
                points.extend((depth(a) * depth(b) < 0.0).then(|| a + (b - a) * (depth(a) / (depth(a) - depth(b)))));
            }
            Outline { points, closed: true }
        }
    }
}

/// A point's place along a Z-order curve through `all`, in 32 bits.
fn morton(point: Vec2, all: Aabb) -> u64 {
    let Vec2 { x, y } = (point - all.min) * (65535.0 / all.size().x.max(all.size().y));
    (0..16).fold(0, |key, bit| key | (x as u64 >> bit & 1) << (2 * bit) | (y as u64 >> bit & 1) << (2 * bit + 1))
}
