//! A layer's stacks in a snapshot: for each cell that has one, a record of each of its tiles, back to front.

use super::record::{joined, split};
use crate::geometry::{CellRect, PixelRect};
use crate::history::BytesError::Damaged;
use crate::history::{Reader, Trie, Writer};
use crate::tiles::blocks::slots;
use crate::tiles::error::within;
use crate::tiles::stacks::{Piece, STACK};
use crate::tiles::tileset::Tileset;
use crate::tiles::variant::Shade;
use crate::tiles::{Layer, Tile, TileError};

/// The id with its flips, the offset, the rank, the opacity and the clip.
type Numbers = [u32; 9];

/// Reads the stacks of a region again.
pub(super) fn refresh(stacks: &mut Trie, layer: &Layer, region: CellRect) {
    if !layer.has_stacks() && stacks.len() == 0 {
        return;
    }
    let known = if region.area() > stacks.len() as u64 { stacks.keys() } else { region.positions().collect() };
    for (column, row) in known.into_iter().filter(|&(column, row)| region.contains(column, row)) {
        if layer.cells.get(column, row) < STACK {
            stacks.set((column, row), &[]);
        }
    }
    let (mut nodes, mut bytes) = (Vec::new(), Vec::new());
    layer.cells.each(slots(region), &mut |column, row, number| {
        if number >= STACK {
            layer.unstack(number, &mut nodes);
            bytes.clear();
            nodes.iter().for_each(|node| append(&mut bytes, &layer.piece_of(node)));
            stacks.set((column, row), &bytes);
        }
        true
    });
}

/// The number that a layer has for a recorded stack, which is 0 for no bytes.
pub(super) fn number_of(layer: &mut Layer, tileset: &Tileset, bytes: &[u8]) -> Result<u32, TileError> {
    records(bytes).try_fold(0, |below, numbers| layer.push(tileset, below, &piece_of(numbers)))
}

/// For each cell that differs: 1 more than its number of tiles, its column and row, and its records. Then a 0.
pub(super) fn write_changes(new: &Trie, old: &Trie, writer: &mut Writer) {
    new.differences(old, &mut |(column, row), bytes, _| {
        writer.numbers(&[1 + records(bytes).count() as u32]);
        writer.signed(&[column, row]);
        records(bytes).for_each(|numbers| writer.numbers(&numbers));
    });
    writer.numbers(&[0]);
}

/// Applies what [`write_changes`] wrote. Only cells in `allowed` may have a stack.
pub(super) fn read_changes(stacks: &mut Trie, reader: &mut Reader, allowed: CellRect) -> Result<(), TileError> {
    while let Some(count) = reader.number()?.checked_sub(1) {
        let (cell, mut bytes) = ((reader.signed()?, reader.signed()?), Vec::new());
        for _ in 0..count {
            let piece = piece_of(reader.numbers()?);
            within("opacity", piece.shade.map_or(1.0, |shade| shade.opacity), 0.0, 1.0)?;
            let is_plain = count == 1 && piece == Piece { tile: piece.tile, ..Piece::default() };
            if piece.tile.is_empty() || is_plain || !allowed.contains(cell.0, cell.1) {
                return Err(Damaged.into());
            }
            append(&mut bytes, &piece);
        }
        stacks.set(cell, &bytes);
    }
    Ok(())
}

fn append(bytes: &mut Vec<u8>, &Piece { tile, offset, rank, shade }: &Piece) {
    let (opacity, clip) = shade.map_or((1.0, PixelRect::EMPTY), |shade| (shade.opacity, shade.clip));
    let ([low, high], offset) = (split(opacity), u32::from(offset.0 as u16) | u32::from(offset.1 as u16) << 16);
    // A tile stands on its anchor, so its rows are negative.
    let [x0, y0, x1, y1] = [clip.x0, clip.y0.wrapping_neg(), clip.x1, clip.y1.wrapping_neg()].map(i32::cast_unsigned);
    for number in [tile.0, offset, rank.into(), low, high, x0, y0, x1, y1] {
        bytes.extend_from_slice(&number.to_le_bytes());
    }
}

fn records(bytes: &[u8]) -> impl Iterator<Item = Numbers> {
    bytes.as_chunks::<4>().0.as_chunks::<9>().0.iter().map(|fours| fours.map(u32::from_le_bytes))
}

fn piece_of([tile, offset, rank, low, high, x0, y0, x1, y1]: Numbers) -> Piece {
    let clip = PixelRect::new(x0 as i32, (y0 as i32).wrapping_neg(), x1 as i32, (y1 as i32).wrapping_neg());
    let ([opacity], offset) = (joined(&[low, high]), (offset as i16, (offset >> 16) as i16));
    Piece { tile: Tile(tile), offset, rank: rank as u16, shade: Shade::new(opacity, clip) }
}
