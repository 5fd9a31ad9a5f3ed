//! What a map may ask for. Each is checked before the memory is taken.

/// Bytes in one file.
pub const FILE_BYTES: u64 = 512 << 20;
/// Cells stored in all the layers of a map, empty ones included.
pub const CELLS: u64 = 1 << 27;
/// Tiles in one tileset.
pub const TILES: u64 = 1 << 20;
/// Pixels in all the pictures of a map.
pub const PIXELS: u64 = 1 << 28;
/// Bytes, roughly, of what objects and layers inherit from templates, tiles and groups, counting each copy.
pub const INHERITED: usize = 256 << 20;
/// Pixels along a tile's side.
pub const TILE_SIDE: u32 = 16_384;
/// How far from the origin anything may lie, in pixels.
pub const REACH: f64 = (1u32 << 29) as f64;
/// How deeply elements may nest, and files refer to further files.
pub const DEPTH: usize = 100;
/// Levels in a world.
pub const LEVELS: usize = 4096;
/// Neighbours listed for one map of a Tiled world.
pub const NEIGHBOURS: usize = 256;
/// Problems listed for one map.
pub const PROBLEMS: usize = 100;

pub fn check_file(bytes: u64) -> Result<(), String> {
    match bytes <= FILE_BYTES {
        true => Ok(()),
        false => Err(format!("it has {bytes} bytes, and the limit is {} MiB", FILE_BYTES >> 20)),
    }
}
