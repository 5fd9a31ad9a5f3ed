//! A Wang set, checked and indexed by its tiles' colours.

use rustc_hash::FxHashMap;

use super::set::{WangKind, WangSet, WangTile};
use crate::history::digest;
use crate::tiles::error::{at_most, within};
use crate::tiles::{Tile, TileError, TileMap};

const MOST_COLORS: usize = 254;
const MOST_TILES: usize = 1 << 16;

/// A tile's eight colours, as the bytes of one number. Those that do not count are 0.
pub(super) type Signature = u64;

#[derive(Debug)]
pub(in crate::tiles::autotile) struct Index {
    pub(super) set: WangSet,
    /// In the order of their first tiles.
    pub(super) groups: Vec<Group>,
    by_signature: FxHashMap<u64, u32>,
    /// The index in the set's tiles of each id.
    by_id: FxHashMap<u64, u32>,
    /// The colours by precedence: where cells of several colours share a point, it takes the first.
    pub(super) order: Vec<u8>,
    /// What counts where there is no colour: 0, or in a set that has no tile for that, its ground.
    pub(super) ground: u8,
}

/// The tiles that have the same colours.
#[derive(Debug)]
pub(super) struct Group {
    signature: Signature,
    /// Each with the sum of the weights up to its own.
    pub tiles: Vec<(Tile, f64)>,
}

impl Index {
    pub(super) fn new(map: &TileMap, set: WangSet) -> Result<Self, TileError> {
        at_most(set.colors.len() as u64, MOST_COLORS, "colours in a Wang set")?;
        at_most(set.tiles.len() as u64, MOST_TILES, "tiles in a Wang set")?;
        for WangTile { tile, colors, probability } in &set.tiles {
            within("a Wang tile's probability", *probability, 0.0, 1e9)?;
            within("a Wang tile's colour", colors.iter().copied().max().unwrap_or(0), 0.0, set.colors.len() as f64)?;
            if !tile.is_empty() {
                map.tileset.index(tile.id())?;
            }
        }
        let (order, ground) = precedence(&set);
        let (groups, by_signature, by_id) = Default::default();
        let mut index = Self { set, groups, by_signature, by_id, order, ground };
        let mut plain_groups = 0;
        for flips in (0..8).map(|bits: u32| bits << 29) {
            let WangSet { flips_x, flips_y, rotates, .. } = index.set;
            // Two of the three flips make a turn. On a hexagonal map the diagonal one means something else.
            let is_turned = rotates && !map.layout().hexagonal && (flips_x || flips_y || flips.count_ones() == 2);
            if is_turned || flips & !((Tile::FLIP_X * u32::from(flips_x)) | (Tile::FLIP_Y * u32::from(flips_y))) == 0 {
                index.add_tiles(flips, plain_groups);
            }
            if flips == 0 && index.set.prefers_untransformed {
                plain_groups = index.groups.len();
            }
        }
        for Group { tiles, .. } in &mut index.groups {
            if tiles.iter().any(|tile| tile.1 > 0.0) {
                tiles.retain(|tile| tile.1 > 0.0);
            }
            let mut sum = 0.0;
            for (_, weight) in tiles {
                sum += if *weight > 0.0 { *weight } else { 1.0 };
                *weight = sum;
            }
        }
        Ok(index)
    }

    /// Adds every tile with these flips, but not to the first `closed` groups.
    fn add_tiles(&mut self, flips: u32, closed: usize) {
        for (nth, own) in self.set.tiles.iter().enumerate() {
            if flips == 0 {
                self.by_id.insert(own.tile.id().into(), nth as u32);
            }
            // A tile that is listed with flips of its own is used only as listed.
            if flips != 0 && own.tile.0 != own.tile.id() {
                continue;
            }
            let signature = self.signature(flipped(own.colors, Tile(flips)));
            let group = *self.by_signature.entry(signature).or_insert(self.groups.len() as u32) as usize;
            if group == self.groups.len() {
                self.groups.push(Group { signature, tiles: Vec::new() });
            }
            if group >= closed {
                self.groups[group].tiles.push((Tile(own.tile.0 | flips), own.probability));
            }
        }
    }

    /// The colours of a tile in a cell, if it is one of the set's.
    pub(super) fn colors_of(&self, tile: Tile) -> Option<[u8; 8]> {
        let own = self.set.tiles[*self.by_id.get(&tile.id().into()).filter(|_| !tile.is_empty())? as usize];
        // Its own flips are undone first, in the opposite order.
        let unmirrored = flipped(own.colors, Tile(own.tile.0 & !Tile::FLIP_DIAGONAL));
        let plain = flipped(unmirrored, Tile(own.tile.0 & Tile::FLIP_DIAGONAL));
        Some(self.signature(flipped(plain, tile)).to_le_bytes())
    }

    /// The colour that a cell must have been painted to get these points: the last in precedence.
    pub(super) fn cell_color(&self, colors: [u8; 8]) -> u8 {
        let has = |color: &&u8| self.set.kind.points().iter().any(|&point| colors[point] == **color);
        let last = if colors == [0; 8] { self.order.last() } else { self.order.iter().rfind(has) };
        last.copied().unwrap_or(0)
    }

    /// The group with these colours and true, or else the first of those that differ at the fewest points and false.
    pub(super) fn nearest(&self, signature: Signature) -> (Option<usize>, bool) {
        if let Some(&group) = self.by_signature.get(&signature) {
            return (Some(group as usize), true);
        }
        let distance =
            |group: &Group| (group.signature ^ signature).to_le_bytes().iter().filter(|&&byte| byte != 0).count();
        ((0..self.groups.len()).min_by_key(|&group| distance(&self.groups[group])), false)
    }

    /// One of a group's tiles, by weight, which only the seed and the cell decide.
    pub(super) fn pick(&self, group: usize, column: i32, row: i32) -> Tile {
        let (tiles, cell) = (&self.groups[group].tiles, u64::from(row as u32) << 32 | u64::from(column as u32));
        let share = f64::from((digest::term(self.set.seed.into(), cell) >> 32) as u32) / 4_294_967_296.0;
        let weight = share * tiles[tiles.len() - 1].1;
        tiles[tiles.partition_point(|tile| tile.1 <= weight).min(tiles.len() - 1)].0
    }

    pub(super) fn signature(&self, colors: [u8; 8]) -> Signature {
        self.set.kind.points().iter().fold(0, |signature, &point| signature | u64::from(colors[point]) << (8 * point))
    }
}

/// The colours of a tile that is drawn with these flips.
fn flipped(mut colors: [u8; 8], flips: Tile) -> [u8; 8] {
    // A mirror takes point i to a constant minus i.
    for (flag, sum) in [(Tile::FLIP_DIAGONAL, 14), (Tile::FLIP_X, 8), (Tile::FLIP_Y, 12)] {
        if flips.has(flag) {
            colors = std::array::from_fn(|point| colors[(sum - point) % 8]);
        }
    }
    colors
}

/// The order of the colours, and the ground.
///
/// A blob has a corner only between two of its own edges, while the ground round it often has one alone. So the colour
/// with the most lone corners comes first, and every point that a painted cell needs is then in the set. Among equals,
/// an edge set puts the first colour first, so that roads join only each other, and a mixed set the last, so that it
/// spreads over the ground.
fn precedence(set: &WangSet) -> (Vec<u8>, u8) {
    let (mut lone, mut has_none) = ([0; 256], set.tiles.is_empty());
    for WangTile { colors, .. } in &set.tiles {
        has_none |= set.kind.points().iter().any(|&point| colors[point] == 0);
        for corner in [1, 3, 5, 7].into_iter().filter(|_| set.kind == WangKind::Mixed) {
            let color = colors[corner];
            lone[usize::from(color)] += u64::from(color != colors[corner - 1] || color != colors[(corner + 1) % 8]);
        }
    }
    let colors = u8::from(!has_none)..=set.colors.len() as u8;
    let key = |color: u8, tie: u8| {
        (u64::from(u32::MAX) - lone[usize::from(color)]) << 16 | u64::from(tie) << 8 | u64::from(color)
    };
    let mut keys = Vec::from_iter(
        colors.clone().map(|color| key(color, if set.kind == WangKind::Mixed { !color } else { color })),
    );
    keys.sort_unstable();
    let ground = colors.min_by_key(|&color| key(color, color)).filter(|_| !has_none);
    (keys.into_iter().map(|key| key as u8).collect(), ground.unwrap_or(0))
}
