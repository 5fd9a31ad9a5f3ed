//! A layer's settings and a placed tile as lists of 32-bit numbers, which are what is hashed and written.

use crate::geometry::Vec2;
use crate::history::{Key, digest};
use crate::pixels::Rgba;
use crate::tiles::config::{FARTHEST, LONGEST, check_point};
use crate::tiles::placements::Item;
use crate::tiles::variant::{Pose, Variants};
use crate::tiles::{LayerConfig, LayerStyle, Tile, TileError};

/// All of a [`LayerConfig`] but its name.
pub(super) type Settings = [u32; 14];

/// A placed tile: its id with flips, its anchor and its pose.
#[derive(Clone, Copy)]
pub(super) struct Record(pub [u32; 19]);

pub(super) fn settings_of(config: &LayerConfig) -> Settings {
    let LayerStyle { visible, opacity, tint, offset, parallax } = config.style;
    let (width, height) = config.cell_size.unwrap_or_default();
    let flags = u32::from(visible) | u32::from(config.repeat_x) << 1 | u32::from(config.repeat_y) << 2;
    let mut numbers = [0; _];
    numbers[..4].copy_from_slice(&[flags, width, height, u32::from_le_bytes(tint.0)]);
    numbers[4..].copy_from_slice([opacity, offset.x, offset.y, parallax.x, parallax.y].map(split).as_flattened());
    numbers
}

pub(super) fn config_of(name: String, [flags, width, height, tint, floats @ ..]: Settings) -> LayerConfig {
    let [opacity, x, y, parallax_x, parallax_y] = joined(&floats);
    let (tint, offset, parallax) = (Rgba(tint.to_le_bytes()), Vec2::new(x, y), Vec2::new(parallax_x, parallax_y));
    LayerConfig {
        name,
        cell_size: Some((width, height)).filter(|&size| size != (0, 0)),
        repeat_x: flags & 2 != 0,
        repeat_y: flags & 4 != 0,
        style: LayerStyle { visible: flags & 1 != 0, opacity, tint, offset, parallax },
    }
}

impl Record {
    /// None for an item that has been removed.
    pub fn of(item: Item, variants: &Variants) -> Option<Self> {
        let (variant, mut numbers) = (&variants.list[item.variant as usize], [0; _]);
        let pose: [f64; 8] = bytemuck::cast(**variant.pose.as_ref()?);
        numbers[..3].copy_from_slice(&[variant.tile.0, item.x as u32, item.y as u32]);
        numbers[3..].copy_from_slice(pose.map(split).as_flattened());
        Some(Self(numbers))
    }

    /// None for no bytes.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        <[[u8; 4]; 19]>::try_from(bytes.as_chunks().0).ok().map(|fours| Self(fours.map(u32::from_le_bytes)))
    }

    pub fn to_bytes(self) -> [[u8; 4]; 19] {
        self.0.map(u32::to_le_bytes)
    }

    pub fn tile(self) -> Tile {
        Tile(self.0[0])
    }

    pub fn anchor(self) -> (i32, i32) {
        (self.0[1] as i32, self.0[2] as i32)
    }

    pub fn pose(self) -> Pose {
        bytemuck::cast(joined::<8>(&self.0[3..]))
    }

    /// Refuses numbers that [`TileMap::place`](crate::tiles::TileMap::place) could not have given.
    pub fn check(self) -> Result<(), TileError> {
        let (x, y) = self.anchor();
        check_point("a tile's position", Vec2::new(x.into(), y.into()), FARTHEST + LONGEST)?;
        if self.tile().is_empty() { Err(TileError::UnknownTile(0)) } else { self.pose().check() }
    }
}

/// A placed tile's key in a trie. Both halves vary, so that the trie stays shallow.
pub(super) fn key_of(number: u32) -> Key {
    ((number % 64) as i32, (number / 64) as i32)
}

pub(super) fn number_of((low, high): Key) -> u32 {
    high as u32 * 64 + low as u32
}

/// A float's bytes in reverse, as two numbers. Round values then make small numbers, which are short when written.
pub(super) fn split(value: f64) -> [u32; 2] {
    let bits = digest::bits(value).swap_bytes();
    [bits as u32, (bits >> 32) as u32]
}

pub(super) fn joined<const N: usize>(numbers: &[u32]) -> [f64; N] {
    let bits = |nth: usize| u64::from(numbers[2 * nth]) | u64::from(numbers[2 * nth + 1]) << 32;
    std::array::from_fn(|nth| f64::from_bits(bits(nth).swap_bytes()))
}
