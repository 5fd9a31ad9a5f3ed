//! What flows, in restores, saves and changes.
//!
//! As bytes it is the number of layers, the tick, and for each layer: its id, 1 if it is a liquid, its density and
//! opacity, 1 and its paint or else 0 for the texture that it had, and how its cells differ from those that it had.

use super::{Flow, FlowMaterial, Flowing, Layer};
use crate::geometry::CellRect;
use crate::history::{Reader, Writer, digest};
use crate::terrain::TerrainError::{self, Damaged};
use crate::terrain::art::MOST_BYTES;
use crate::terrain::mask::Tally;
use crate::terrain::{Edit, Mask, Paint, Snapshot, Terrain};

/// Reports what a restore is about to change in the layers, and counts the cells that will turn solid or empty.
pub(super) fn restore(terrain: &mut Terrain, snapshot: &Snapshot, edit: &mut Edit) {
    let (ours, theirs) = (terrain.layers(), layers_of(snapshot.flowing.as_deref()));
    let mut regions = Vec::new();
    let mut note = |tx: i32, ty: i32, flips: &[u64; 64]| regions.push(Tally::extent(flips, 64 * tx, 64 * ty));
    compare(ours, theirs, &mut note);
    // Rock that comes or goes beside a layer changes the seam, even where its art stays the same.
    terrain.mask.differences(&snapshot.mask, &mut note);
    edit.cells = 0;
    let solid = snapshot.flowing.as_ref().map_or(&snapshot.mask, |flowing| &flowing.solid);
    terrain.mask().differences(solid, &mut |_, _, flips| edit.cells += Tally::count(flips));
    regions.into_iter().for_each(|region| edit.region = edit.region.union(terrain.report_flow(region)));
}

/// Covers the layers' cells and how they move. A layer with no cells leaves no trace.
pub(super) fn hash(flowing: &Flowing) -> u64 {
    let term = |Layer { id, material, cells }: &Layer| {
        digest::of_words(&[cells.hash(), (*id).into(), material.flow as u64, material.density.to_bits()])
    };
    flowing.layers.iter().filter(|layer| !layer.cells.is_empty()).map(term).fold(0, u64::wrapping_add)
}

pub(super) fn save(writer: &mut Writer, new: Option<&Flowing>, old: Option<&Flowing>) {
    writer.numbers(&[layers_of(new).len() as u32, new.map_or(0, |flowing| flowing.tick)]);
    for Layer { id, material, cells } in layers_of(new) {
        let before = layers_of(old).iter().find(|layer| layer.id == *id);
        writer.numbers(&[(*id).into(), (material.flow == Flow::Liquid).into()]);
        writer.word(material.density.to_bits());
        writer.word(material.opacity.to_bits());
        let is_known = matches!(material.paint, Paint::Texture(_))
            && before.is_some_and(|before| before.material.paint.is(&material.paint));
        writer.numbers(&[(!is_known).into()]);
        if !is_known {
            writer.paint(&material.paint);
        }
        writer.mask(cells, before.map_or(&cells.blank(), |before| &before.cells));
    }
}

/// Reads the layers that `terrain` is to have once `rock` is its rock.
pub(in crate::terrain) fn load(
    reader: &mut Reader,
    terrain: &Terrain,
    rock: &Mask,
) -> Result<Option<Box<Flowing>>, TerrainError> {
    let (count, tick, mut room) = (reader.number()?, reader.number()?, MOST_BYTES);
    let fresh = || Box::new(Flowing::new(&terrain.mask, terrain.edges));
    let mut flowing = terrain.flowing.clone().unwrap_or_else(fresh);
    (flowing.tick, flowing.layers) = (tick, Vec::new());
    for _ in 0..count {
        let id = u8::try_from(reader.number()?).map_err(|_| Damaged)?;
        let before = terrain.layers().iter().find(|layer| layer.id == id);
        let flow = if reader.number()? == 0 { Flow::Powder } else { Flow::Liquid };
        let [density, opacity] = [reader.word()?, reader.word()?].map(f64::from_bits);
        let known = before.map(|before| before.material.paint.clone());
        let paint = if reader.number()? == 0 { known.unwrap_or_default() } else { reader.paint()? };
        // A few bytes can describe a huge plain texture.
        room = room.checked_sub(paint.bytes().len()).ok_or(TerrainError::TooMuchArt)?;
        let material = FlowMaterial { flow, paint, density, opacity };
        if material.check(id).is_err() || flowing.index_of(id).is_some() {
            return Err(Damaged);
        }
        let cells = reader.mask(before.map_or(&rock.blank(), |before| &before.cells))?;
        flowing.insert(Layer { id, material, cells });
    }
    follow(&mut flowing, terrain, rock)?;
    Ok((count > 0).then_some(flowing))
}

/// Derives the solid cells and wakes what differs, for layers that started as a copy of the terrain's and are to go with
/// `rock`. Layers that overlap each other or the rock are refused.
pub(super) fn follow(flowing: &mut Flowing, terrain: &Terrain, rock: &Mask) -> Result<(), TerrainError> {
    let mut tiles = Vec::new();
    let mut note = |tx: i32, ty: i32, _: &[u64; 64]| tiles.push(512 * ty as usize + tx as usize);
    compare(&flowing.layers, terrain.layers(), &mut note);
    rock.differences(&terrain.mask, &mut note);
    tiles.sort_unstable();
    tiles.dedup();
    for (tx, ty) in tiles.into_iter().map(|tile| (tile as i32 % 512, tile as i32 / 512)) {
        let mut taken = *rock.rows(tx, ty);
        for layer in &flowing.layers {
            if layer.cells.tile(tx, ty).occupied().is_some_and(|rows| (0..64).any(|y| rows[y] & taken[y] != 0)) {
                return Err(Damaged);
            }
            layer.add_to(&mut taken, tx, ty);
        }
        let solid = flowing.solid_rows(rock, tx, ty);
        flowing.solid.set_tile(tx, ty, &solid);
        flowing.stir(CellRect::sized(64 * tx, 64 * ty, 64, 64));
    }
    Ok(())
}

fn layers_of(flowing: Option<&Flowing>) -> &[Layer] {
    flowing.map_or(&[], |flowing| &flowing.layers)
}

/// Reports each tile where a layer differs, with the cells. If its material has changed, all its cells differ.
fn compare(ours: &[Layer], theirs: &[Layer], report: &mut dyn FnMut(i32, i32, &[u64; 64])) {
    let is_twin = |one: &Layer, other: &Layer| {
        one.id == other.id && one.material.density == other.material.density && one.material.looks_like(&other.material)
    };
    for layer in ours {
        let twin = theirs.iter().find(|other| is_twin(layer, other));
        layer.cells.differences(twin.map_or(&layer.cells.blank(), |twin| &twin.cells), report);
    }
    for layer in theirs.iter().filter(|layer| !ours.iter().any(|other| is_twin(layer, other))) {
        layer.cells.differences(&layer.cells.blank(), report);
    }
}

#[cfg(test)]
mod tests {
    use crate::geometry::Shape;
    use crate::history::digest;
    use crate::terrain::{Fill, FlowMaterial, Terrain};

    #[test]
    fn any_layers_with_a_sound_checksum_are_refused_or_flow_to_rest() {
        let mut terrain = Terrain::from_mask(70, 20, &[1; 1400]).unwrap();
        terrain.carve_circle((60.0, 0.0), 15.0).unwrap();
        for (id, material) in [(1, FlowMaterial::powder([1; 3])), (2, FlowMaterial::liquid([2; 3]))] {
            terrain.define_material(id, material).unwrap();
            terrain.add(&Shape::circle((58.0 + 4.0 * f64::from(id), 4.0), 3.0), &Fill::of(id)).unwrap();
        }
        let (saved, mut opened) = (terrain.save().unwrap(), 0);
        for (at, flip) in (10..saved.len() - 8).flat_map(|at| [1, 3, 0x40, 0xff].map(|flip| (at, flip))) {
            let mut bytes = saved[..saved.len() - 8].to_vec();
            bytes[at] ^= flip;
            bytes.extend(digest::of_bytes(&bytes).to_le_bytes());
            let Ok(mut loaded) = Terrain::load(&bytes) else { continue };
            loaded.add(&Shape::circle((60.0, 8.0), 3.0), &Fill::default()).unwrap();
            assert!((0..500).any(|_| loaded.step_flow() == 0));
            assert_eq!(Terrain::load(&loaded.save().unwrap()).unwrap().hash(), loaded.hash());
            opened += 1;
        }
        assert!(opened > 100, "{opened} opened");
    }
}
