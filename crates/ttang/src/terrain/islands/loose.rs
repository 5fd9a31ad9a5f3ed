//! Finds what edits have cut loose, starting from the cells that they removed.
//!
//! The ground next to those cells is flood filled from every side at once. Parts that were joined before the edits are a
//! family. If a family had an anchor, each part must find one. If not, it floated, and the part with the most buoyant
//! cells stays. That one is never filled to its end, so a chip off a huge island costs only what the chip does.
//!
//! Searches are lazy: an edit only leaves its cut pending in [`Support`](super::Support). Pending cuts that have no
//! findings make no difference to any later search, so a save may leave them out.

use super::flood_fill::{FloodFill, Part};
use super::patches::{Rows, anchors, key};
use super::piece::Piece;
use super::support::removed;
use crate::geometry::bits::spread;
use crate::geometry::{CellRect, UnionFind, bits};
use crate::terrain::mask::{Tally, tiles_of};
use crate::terrain::{Edit, Mask, Terrain, TerrainError};

/// What is known of the parts that were one before the edits.
#[derive(Clone, Copy, Default)]
struct Family {
    was_anchored: bool,
    open_parts: u32,
    /// The buoyant cells and the rank of its best part that is adrift. The rank breaks ties.
    largest: (u32, (u32, u32)),
}

/// What a search round the pending cuts has found.
#[derive(Default)]
pub(in crate::terrain) struct Findings {
    pub loose: Vec<Piece>,
    /// Islands of the original map that have been cut free of other ground, and float again.
    freed: Vec<Piece>,
}

impl Terrain {
    /// The pieces that edits have cut loose since the last call. They stay in the terrain until they are
    /// [removed](Self::remove_piece) or [lifted](Self::lift_piece), and are not reported again.
    ///
    /// Ground is held by indestructible cells and by the solid [edges](Self::edges). Ground that floated already stays
    /// up; when it is cut apart, its largest part does. Powder holds nothing up.
    ///
    /// ```
    /// # use ttang::terrain::Terrain;
    /// let mut pillar = Terrain::from_mask(1, 10, &[1; 10])?;
    /// pillar.carve_circle((0.5, 6.5), 0.5)?;
    /// let pieces = pillar.loose_pieces();
    /// assert_eq!(pieces[0].cells(), 6);
    ///
    /// let mut falling = pillar.lift_piece(&pieces[0])?;
    /// falling.step(&mut pillar, 1.0)?;
    /// assert!(!pillar.is_solid(0, 0) && pillar.is_solid(0, 6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn loose_pieces(&mut self) -> Vec<Piece> {
        let findings = self.search();
        self.accept(&findings);
        findings.loose
    }

    /// Removes every piece of fewer than `min_cells` cells that reaches into `region` and that nothing holds, whether
    /// it was cut loose or always floated.
    pub fn sweep_specks(&mut self, min_cells: u32, region: CellRect) -> Result<Edit, TerrainError> {
        // A blast's region holds the cells that it removed, and its specks may only border on those.
        let region = if region.is_empty() { region } else { region.grown(1).intersection(self.mask().bounds()) };
        let mut flood = FloodFill::new(self, [&self.mask; 2]);
        for (tx, ty) in tiles_of(region).positions() {
            let across = bits::run(region.x0 - 64 * tx, region.x1 - 64 * tx);
            let inside =
                std::array::from_fn(|row| if region.contains(region.x0, 64 * ty + row as i32) { across } else { 0 });
            for patch in flood.patches.of((tx, ty)) {
                if flood.patches.all[patch as usize].cells < min_cells && flood.patches.meets(patch, &inside) {
                    let part = flood.seed(patch);
                    flood.grow(part, min_cells);
                }
            }
        }
        let is_speck: Vec<_> = flood.parts.iter().map(|part| part.is_adrift() && part.cells < min_cells).collect();
        let specks = flood.gather(1, &|part| is_speck[part as usize].then_some(0));
        specks.first().map_or(Ok(Edit::default()), |specks| self.remove_piece(specks))
    }

    /// Whether the pending cuts could make any difference to a search.
    pub(in crate::terrain) fn has_findings(&self) -> bool {
        self.support.has_findings || {
            let Findings { loose, freed } = self.search();
            !(loose.is_empty() && freed.is_empty())
        }
    }

    /// Prepares for ground to be added in an area. A search would take it for joined to whatever a pending cut there
    /// has removed, and so drop a platform that was built in a fresh crater.
    pub(in crate::terrain) fn clear_cuts_near(&mut self, area: CellRect) {
        if !self.support.has_findings && self.support.has_cut_near(area, &self.mask) {
            self.support.has_findings = self.has_findings();
            if !self.support.has_findings {
                self.support.reset(&self.mask);
            }
        }
    }

    /// Takes the pending cuts as dealt with. Loose ground that is still there floats from now on.
    pub(in crate::terrain) fn accept(&mut self, findings: &Findings) {
        for ((tx, ty), rows) in findings.loose.iter().flat_map(Piece::tiles) {
            self.support.clear_carried(tx, 64 * ty, rows);
        }
        for (tile, rows) in findings.freed.iter().flat_map(Piece::tiles) {
            let original = self.support.origin.rows(tile.0, tile.1);
            self.support.carry(tile, &std::array::from_fn(|row| rows[row] & !original[row]));
        }
        self.support.reset(&self.mask);
    }

    /// Looks round the pending cuts.
    pub(in crate::terrain) fn search(&self) -> Findings {
        let (before, now, mut tiles) = (&*self.support.settled, &self.mask, Vec::new());
        now.differences(before, &mut |tx, ty, removed| {
            let near = Tally::of(removed).bounds(64 * tx, 64 * ty).grown(1).intersection(now.bounds());
            tiles.extend(tiles_of(near).positions().map(key));
        });
        tiles.sort_unstable();
        tiles.dedup();
        let mut flood = FloodFill::new(self, [now; 2]);
        let (mut cut_tiles, mut seeds, mut lost_anchor) = (Vec::new(), Vec::new(), false);
        for tile in tiles.iter().map(|key| ((key & 0xffff) as i32, (key >> 16) as i32)) {
            let near = near_removed(before, now, tile);
            if near == [0; 64] {
                continue;
            }
            let old = before.tile(tile.0, tile.1).rows();
            let new = now.tile(tile.0, tile.1).rows();
            lost_anchor |= anchors(self, tile).is_some_and(|held| (0..64).any(|y| held[y] & old[y] & !new[y] != 0));
            if (0..64).fold(0, |all, y| all | near[y] & new[y]) != 0 {
                for patch in flood.patches.of(tile) {
                    if flood.patches.meets(patch, &near) {
                        flood.seed(patch);
                        seeds.push(patch);
                    }
                }
            }
            cut_tiles.push(tile);
        }
        flood.merge_neighbours();
        let mut parts = flood.parts.iter().filter(|part| part.cells > 0);
        if !lost_anchor && parts.next().is_none_or(|only| only.buoyant > 0 && parts.next().is_none()) {
            return Findings::default();
        }

        // The same tiles as they were before the cuts tell which parts were joined. Seed `n` started part `n`.
        let mut former = FloodFill::new(self, [before, now]);
        for tile in cut_tiles {
            for patch in former.patches.of(tile) {
                former.seed(patch);
            }
        }
        former.merge_neighbours();
        let ancestors: Vec<u32> = (seeds.iter())
            .map(|&seed| {
                let patch = former.patches.holding(&flood.patches, seed);
                former.seed(patch)
            })
            .collect();
        let is_loose = decide(&mut flood, &ancestors, &former);

        let pieces = flood.gather(is_loose.len(), &|part| is_loose[part as usize].then_some(part as usize));
        let mut origin = FloodFill::new(self, [&self.support.origin; 2]);
        let (freed, loose) = pieces.into_iter().partition(|piece| floated_from_the_start(piece, self, &mut origin));
        Findings { loose, freed }
    }
}

/// Grows the parts until the fate of each is known, and says which are loose.
fn decide(flood: &mut FloodFill, ancestors: &[u32], former: &FloodFill) -> Vec<bool> {
    let mut related = UnionFind::default();
    for _ in &former.parts {
        related.add();
    }
    loop {
        // Parts that have merged are of one family, even if they met far from the cuts.
        for (part, &ancestor) in (0..).zip(ancestors) {
            related.join(ancestor, ancestors[flood.current(part) as usize]);
        }
        let family_of: Vec<usize> = ancestors.iter().map(|&ancestor| related.root(ancestor) as usize).collect();
        let mut families = vec![Family::default(); former.parts.len()];
        for (index, part) in flood.parts.iter().enumerate() {
            let family = &mut families[family_of[index]];
            family.was_anchored |= part.anchored || former.parts[ancestors[index] as usize].anchored;
            family.open_parts += u32::from(part.is_open());
            if part.is_adrift() {
                family.largest = family.largest.max((part.buoyant, part.rank));
            }
        }
        let mut undecided = false;
        for (index, family) in family_of.iter().map(|&family| families[family]).enumerate() {
            let part = &flood.parts[index];
            if part.is_open() && (family.was_anchored || family.open_parts > 1 || part.buoyant <= family.largest.0) {
                flood.grow(index as u32, part.cells.saturating_mul(2));
                undecided = true;
            }
        }
        if !undecided {
            let stays = |part: &Part, family: Family| {
                !family.was_anchored && family.open_parts == 0 && part.buoyant > 0 && family.largest.1 == part.rank
            };
            let parts = flood.parts.iter().zip(&family_of);
            return parts.map(|(part, &family)| part.is_adrift() && !stays(part, families[family])).collect();
        }
    }
}

/// Whether the piece is an island of the original map that was joined to other ground and has been parted again: it
/// has over half of that island's cells, and they are at least a quarter of it. Carried cells count for neither.
fn floated_from_the_start(piece: &Piece, terrain: &Terrain, origin: &mut FloodFill) -> bool {
    let (mut shares, mut buoyant) = (Vec::new(), piece.cells());
    for (tile, &(mut rows)) in piece.tiles() {
        for (row, carried) in rows.iter_mut().zip(terrain.support.carried_rows(tile).into_iter().flatten()) {
            buoyant -= (*row & carried).count_ones();
            *row &= !carried;
        }
        for patch in origin.patches.of(tile) {
            let shared = origin.patches.count(patch, &rows);
            if shared > 0 {
                let part = origin.seed(patch);
                shares.push((origin.grow(part, 2 * piece.cells()), shared));
            }
        }
    }
    // Only parts that are known to their end count, and those no longer change.
    shares.retain(|&(part, _)| origin.parts[part as usize].is_adrift());
    let is_large = |&&(part, _): &&(u32, u32)| origin.parts[part as usize].cells >= buoyant / 4;
    let mut last = None;
    shares.iter().filter(is_large).filter(|(part, _)| last.replace(*part) != Some(*part)).any(|&(island, _)| {
        let shared: u32 = shares.iter().filter(|(part, _)| *part == island).map(|(_, shared)| shared).sum();
        shared > origin.parts[island as usize].cells / 2 && shared >= buoyant / 4
    })
}

/// The cells of a tile that were removed or are next to one that was.
fn near_removed(before: &Mask, now: &Mask, (tx, ty): (i32, i32)) -> Rows {
    let mut wide = [0; 66];
    for (dx, dy) in CellRect::new(-1, -1, 2, 2).positions() {
        let Some(removed) = removed(before, now, tx + dx, ty + dy) else { continue };
        let (from, into) = match dy {
            -1 => (&removed[63..], &mut wide[..1]),
            0 => (&removed[..], &mut wide[1..65]),
            _ => (&removed[..1], &mut wide[65..]),
        };
        for (wide, &row) in into.iter_mut().zip(from) {
            *wide |= [row >> 63, spread(row), row << 63][(dx + 1) as usize];
        }
    }
    std::array::from_fn(|row| wide[row] | wide[row + 1] | wide[row + 2])
}
