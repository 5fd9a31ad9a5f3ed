//! What edits and restores do to the pieces in the air.

use super::Airborne;
use crate::geometry::{CellRect, Vec2};
use crate::terrain::art::Cutout;
use crate::terrain::{Edit, Terrain, TerrainError};

/// Carves a ground whose top left corner is at the given place in the terrain.
type Carve<'a> = dyn Fn(&mut Terrain, Vec2) -> Result<Edit, TerrainError> + 'a;

impl Terrain {
    /// Carves the ground, and each piece in the air that reaches into `area`. A piece that is cut apart becomes several.
    pub(in crate::terrain) fn carve_all(&mut self, area: CellRect, carve: &Carve) -> Result<Edit, TerrainError> {
        if self.air.is_empty() {
            return carve(self, Vec2::ZERO);
        }
        let (mut air, mut total) = (self.air.clone(), Edit::default());
        for (index, piece) in self.air.iter().enumerate().filter(|(_, piece)| piece.frame().grown(1).intersects(area)) {
            let mut ground = piece.ground().clone();
            let edit = carve(&mut ground, piece.position())?;
            if edit.region.is_empty() {
                continue;
            }
            let region = edit.region.translated(piece.x, piece.row);
            total.include(&edit, region.union(region.translated(0, 1)));
            let mut parts = ground.loose_pieces();
            parts.sort_by_key(crate::terrain::Piece::first_cell);
            for part in &parts {
                let lifted = ground.lift_piece(part)?;
                let (place, down) = (piece.x + lifted.x, lifted.y as i32);
                let part =
                    Airborne::new(lifted.ground, (place, piece.row + down), piece.source_row + down, piece.motion);
                air.push(part.named(&air));
            }
            air[index] = piece.with_ground(ground);
        }
        let mut edit = carve(self, Vec2::ZERO)?;
        edit.include(&total, total.region);
        air.retain(|piece| piece.cells() > 0);
        self.air = air;
        Ok(edit)
    }

    /// Runs an edit that adds ground in `area`. It adds no cell where a piece in the air is, so the art that it paints
    /// there is erased again.
    pub(in crate::terrain) fn add_around_airborne(
        &mut self,
        area: CellRect,
        add: &mut dyn FnMut(&mut Self) -> Result<Edit, TerrainError>,
    ) -> Result<Edit, TerrainError> {
        let near: Vec<_> = self.air.iter().filter(|piece| piece.frame().intersects(area)).cloned().collect();
        if near.is_empty() || self.art.is_none() {
            return add(self);
        }
        let before = self.snapshot();
        let mut edit = add(self)?;
        for piece in near {
            match self.remove_with(
                &mut Cutout { mask: &piece.ground.mask, x: piece.x, y: piece.row, taken: None },
                None,
                &|_| {},
            ) {
                Ok(erased) => edit.region = edit.region.union(erased.region),
                Err(error) => return self.restore(&before).and(Err(error)),
            }
        }
        Ok(edit)
    }

    /// A piece from a peer that has no art, with this terrain's own art for the place that it was lifted from.
    pub(in crate::terrain) fn with_own_art(&self, piece: &Airborne) -> Result<Airborne, TerrainError> {
        if let Some(own) = self.air.iter().find(|own| own.id == piece.id && own.ground.hash() == piece.ground.hash()) {
            let mut piece = piece.clone();
            piece.ground = own.ground.clone();
            return Ok(piece);
        }
        // That place may be in the air by now, as this piece before an edit or as the one that it split from.
        let (x, y) = piece.ground.mask.first_cell().unwrap_or_default();
        let offset = |own: &Airborne| (piece.x - own.x, piece.source_row - own.source_row);
        let donor = self.air.iter().find(|own| own.ground.mask.get(x + offset(own).0, y + offset(own).1));
        let (donor, (x, y)) = donor.map_or((self, (piece.x, piece.source_row)), |own| (own.ground(), offset(own)));
        let mut ground = donor.copy_out(&piece.ground.mask, x, y)?;
        ground.edges = piece.ground.edges;
        ground.restore(&piece.ground.without_art().snapshot())?;
        Ok(piece.with_ground(ground))
    }
}
