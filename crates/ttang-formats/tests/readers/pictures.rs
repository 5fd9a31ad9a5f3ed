//! Aseprite and BMP.

use ttang_formats::PictureFile;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

/// `kind` is 0 for pixels, 1 for a group and 2 for a tilemap.
fn layer(flags: u8, kind: u8, depth: u8) -> Vec<u8> {
    chunk(0x2004, &[flags, 0, kind, 0, depth, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 1, 0, b'L', 0, 0, 0, 0])
}

/// One pixel.
fn cel(layer: u8, x: u8, opacity: u8, pixel: &[u8]) -> Vec<u8> {
    chunk(0x2005, &[&[layer, 0, x, 0, 0, 0, opacity, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0], pixel].concat())
}

/// A sprite of 3 x 1 pixels.
fn sprite(bits: u8, chunks: &[Vec<u8>]) -> Vec<u8> {
    let (body, mut file) = (chunks.concat(), vec![0; 144]);
    file[4..16].copy_from_slice(&[0xe0, 0xa5, 1, 0, 3, 0, 1, 0, bits, 0, 1, 0]);
    file[128..132].copy_from_slice(&(16 + body.len() as u32).to_le_bytes());
    file[132..135].copy_from_slice(&[0xfa, 0xf1, chunks.len() as u8]);
    [file, body].concat()
}

fn pixels(bytes: Vec<u8>) -> Result<Vec<[u8; 4]>, String> {
    let image =
        PictureFile::open("art", bytes, None).and_then(|file| file.decode()).map_err(|problem| problem.message)?;
    Ok(image.pixels().iter().map(|pixel| pixel.0).collect())
}

fn layered() -> Vec<u8> {
    let layers = [layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1), layer(1, 0, 0), layer(65, 0, 0)];
    let cels = [cel(0, 0, 255, &RED), cel(2, 0, 255, &BLUE), cel(3, 1, 128, &BLUE), cel(4, 2, 255, &RED)];
    sprite(32, &[&layers[..], &cels].concat())
}

fn indexed(flags: u8) -> Vec<u8> {
    sprite(8, &[chunk(0x0004, &[1, 0, 0, 2, 0, 0, 255, 255, 0, 0]), layer(flags, 0, 0), cel(0, 1, 255, &[1])])
}

#[test]
fn aseprite_leaves_out_hidden_groups_and_references_and_fades_cels() {
    assert_eq!(pixels(layered()), Ok(vec![RED, [0, 0, 255, 128], [0; 4]]));
}

#[test]
fn aseprite_s_transparent_index_is_a_colour_on_a_background_layer() {
    assert_eq!(pixels(indexed(1)), Ok(vec![[0; 4], RED, [0; 4]]));
    assert_eq!(pixels(indexed(9)), Ok(vec![BLUE, RED, BLUE]));
}

#[test]
fn aseprite_s_tilemap_layers_are_refused_by_name() {
    assert!(pixels(sprite(32, &[layer(1, 2, 0)])).unwrap_err().contains("\"L\" is a tilemap"));
}

#[test]
fn no_damage_to_an_aseprite_file_makes_a_panic() {
    for whole in [layered(), indexed(9)] {
        for at in 0..whole.len() {
            assert!(pixels(whole[..at].to_vec()).is_err());
            for byte in [0, 1, 2, 5, 16, 255] {
                let mut bytes = whole.clone();
                bytes[at] = byte;
                pixels(bytes).ok();
            }
        }
    }
}

#[test]
fn a_bmp_has_the_pixels_of_its_png() {
    let [bmp, png] = [image::ImageFormat::Bmp, image::ImageFormat::Png].map(|format| pixels(picture(5, 3, format)));
    assert_eq!((bmp.as_ref().map(Vec::len), &bmp), (Ok(15), &png));
}
