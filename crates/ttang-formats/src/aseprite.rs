//! The first frame of an Aseprite file, as Aseprite would export it.
//!
//! `aseprite-loader` parses and blends. It trusts a file's indexes and sizes, so they are checked here first, and it
//! is given only the chunks that the picture depends on.

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::LayerType;
use aseprite_loader::binary::header::parse_header;
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};

use crate::codecs::{Outcome, cause};
use crate::limits;

const FILE_HEADER: usize = 128;
const FRAME_HEADER: usize = 16;
const LAYER_AND_CEL: [u16; 2] = [0x2004, 0x2005];
const PALETTES: [u16; 3] = [0x0004, 0x0011, 0x2019];

/// Layer flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

const CUT_SHORT: &str = "it ends inside its first frame";

pub fn measure(bytes: &[u8]) -> Outcome<[u32; 3]> {
    let (_, header) = parse_header(bytes).map_err(|_| "its header is malformed")?;
    Ok([header.width.into(), header.height.into(), 4])
}

pub fn decode(bytes: &[u8]) -> Outcome<Vec<u8>> {
    let bytes = first_frame(bytes).ok_or(CUT_SHORT)?;
    check_layers(&bytes)?;
    let mut sprite = AsepriteFile::load(&bytes).map_err(|_| "a cel or its palette is malformed")?;
    let depth = usize::from(bytes[12] / 8);
    let mut budget = limits::PIXELS;
    for (index, image) in sprite.images.iter().enumerate() {
        let pixels = usize::from(image.width) * usize::from(image.height);
        budget = budget.checked_sub(pixels as u64).ok_or("its layers pass the limit on pixels")?;
        if !image.compressed && image.data.len() != pixels * depth {
            return Err("a cel is not the size that it says".into());
        }
        sprite.load_image(index, &mut vec![0; 4 * pixels]).map_err(cause)?;
    }

    // Whether the latest layer at each level of nesting shows.
    let (mut open, mut shown) = (Vec::new(), Vec::new());
    for (layer, cel) in sprite.file.layers.iter().zip(&sprite.file.frames[0].cels) {
        open.truncate(layer.child_level.into());
        open.push(layer.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE && open.last() != Some(&false));
        let opacity = &mut sprite.layers[shown.len()].opacity;
        let own = if sprite.file.header.flags & 1 == 0 { 255 } else { u16::from(*opacity) };
        *opacity = ((own * cel.as_ref().map_or(255, |cel| cel.opacity.into()) + 127) / 255) as u8;
        shown.push(open.last() == Some(&true));
    }
    let cels = &sprite.file.frames[0].cels;
    sprite.frames[0].cels.sort_by_key(|cel| {
        let lift = cels[cel.layer_index].as_ref().map_or(0, |cel| cel.z_index);
        (cel.layer_index as i32 + i32::from(lift), lift)
    });

    let (width, height) = sprite.size();
    let mut pixels = vec![0; 4 * usize::from(width) * usize::from(height)];
    // On a background layer the transparent index is a colour like any other.
    let has_background = shown.first() == Some(&true) && sprite.file.layers[0].flags.bits() & BACKGROUND != 0;
    if let Some(palette) = sprite.file.palette.as_ref().filter(|_| has_background) {
        let color = palette.colors[usize::from(sprite.file.header.transparent_index)];
        pixels.as_chunks_mut().0.fill([color.red, color.green, color.blue, 255]);
    }
    sprite.render_frame(0, &mut pixels, &LayerSelection::Mask(shown)).map_err(cause)?;
    Ok(pixels)
}

/// A file of the first frame's layers and cels, and its palette if the pixels are indexed.
fn first_frame(bytes: &[u8]) -> Option<Vec<u8>> {
    let size_of = |part: &[u8]| Some(u32::from_le_bytes(*part.first_chunk()?) as usize);
    let frame = bytes.get(FILE_HEADER..)?;
    let (mut rest, is_indexed) = (frame.get(FRAME_HEADER..size_of(frame)?)?, bytes[12] == 8);
    let (mut file, mut count) = (bytes[..FILE_HEADER + FRAME_HEADER].to_vec(), 0u32);
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at_checked(size_of(rest)?)?;
        let kind = u16::from_le_bytes(*chunk.get(4..)?.first_chunk()?);
        if LAYER_AND_CEL.contains(&kind) || is_indexed && PALETTES.contains(&kind) {
            file.extend(chunk);
            count += 1;
        }
    }
    let frame = &mut file[FILE_HEADER..];
    let size = frame.len() as u32;
    frame[..4].copy_from_slice(&size.to_le_bytes());
    frame[6..8].copy_from_slice(&(count.min(0xffff) as u16).to_le_bytes());
    frame[12..16].copy_from_slice(&count.to_le_bytes());
    Some(file)
}

fn check_layers(bytes: &[u8]) -> Outcome<()> {
    let file = parse_raw_file(bytes).map_err(|_| "a layer, a cel or its palette is malformed")?;
    let mut layers = 0;
    for chunk in &file.frames.first().ok_or(CUT_SHORT)?.chunks {
        match chunk {
            Chunk::Layer(layer) if !matches!(layer.layer_type, LayerType::Normal | LayerType::Group) => {
                return Err(format!(
                    "its layer \"{}\" is a tilemap, which is not read; convert it to a plain layer",
                    layer.name
                ));
            }
            Chunk::Layer(layer) if matches!(layer.blend_mode, BlendMode::Unknown(_)) => {
                return Err(format!("its layer \"{}\" has an unknown blend mode", layer.name));
            }
            Chunk::Layer(_) => layers += 1,
            Chunk::Cel(cel) if usize::from(cel.layer_index) >= layers => return Err("a cel is on no layer".into()),
            _ => {}
        }
    }
    Ok(())
}
