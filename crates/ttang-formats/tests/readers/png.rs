//! Every kind of PNG, written here chunk by chunk, so that no encoder decides what is tried.

use std::io::Write;

use ttang_formats::PictureFile;

const GREY: u8 = 0;
const COLOR: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const COLOR_ALPHA: u8 = 6;

/// Odd, so that rows end inside a byte and interlacing leaves ragged passes.
const SIDE: usize = 11;

/// The first column and row of each pass, and its steps.
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

type Chunk = (&'static str, Vec<u8>);

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_be_bytes()).collect()
}

fn header(side: usize, kind: u8, depth: u8, interlaced: bool) -> Chunk {
    ("IHDR", [words(&[side as u32; 2]), vec![depth, kind, 0, 0, interlaced.into()]].concat())
}

/// `samples` gives the channels of the pixel with each number.
fn data(depth: u8, interlaced: bool, samples: &dyn Fn(usize) -> Vec<u16>) -> Chunk {
    let mut bytes = Vec::new();
    for &[left, top, across, down] in if interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] } {
        for y in (top..SIDE).step_by(down) {
            let row = (left..SIDE).step_by(across).flat_map(|x| samples(y * SIDE + x));
            let bits: Vec<_> =
                row.flat_map(|sample| (0..depth).rev().map(move |bit| (sample >> bit & 1) as u8)).collect();
            bytes.push(0);
            bytes.extend(bits.chunks(8).map(|bits| bits.iter().zip(0..).map(|(bit, at)| bit << (7 - at)).sum::<u8>()));
        }
    }
    ("IDAT", zlib(&bytes))
}

fn file(chunks: impl IntoIterator<Item = Chunk>) -> Vec<u8> {
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (name, data) in chunks.into_iter().chain([("IEND", Vec::new())]) {
        let (body, mut sum) = ([name.as_bytes(), &data].concat(), flate2::Crc::new());
        sum.update(&body);
        bytes.extend([words(&[data.len() as u32]), body, words(&[sum.sum()])].concat());
    }
    bytes
}

fn decode(bytes: Vec<u8>) -> Result<Vec<[u8; 4]>, String> {
    let image = PictureFile::open("a.png", bytes, None).and_then(|picture| picture.decode());
    image.map(|image| image.pixels().iter().map(|pixel| pixel.0).collect()).map_err(|problem| problem.to_string())
}

fn grey_ramp(before: Vec<Chunk>, after: Vec<Chunk>) -> Vec<u8> {
    file([vec![header(SIDE, GREY, 8, false)], before, vec![data(8, false, &|at| vec![at as u16])], after].concat())
}

#[test]
fn every_color_type_and_depth_reads_with_and_without_interlace_and_a_transparency_chunk() {
    let kinds: [(u8, usize, &[u8]); 5] = [
        (GREY, 1, &[1, 2, 4, 8, 16]),
        (COLOR, 3, &[8, 16]),
        (PALETTE, 1, &[1, 2, 4, 8]),
        (GREY_ALPHA, 2, &[8, 16]),
        (COLOR_ALPHA, 4, &[8, 16]),
    ];
    for (kind, channels, depths) in kinds {
        for (&depth, way) in depths.iter().flat_map(|depth| (0..4).map(move |way| (depth, way))) {
            let (interlaced, keyed, most) = (way & 1 != 0, way & 2 != 0 && kind <= PALETTE, (1usize << depth) - 1);
            // At 16 bits, pixel 1 differs from the transparent pixel 0 only in its low byte.
            let samples = |at: usize| -> Vec<u16> {
                (0..channels).map(|channel| ((at * at * at + 9973 * channel) & most) as u16).collect()
            };
            let mut chunks = vec![header(SIDE, kind, depth, interlaced)];
            if kind == PALETTE {
                chunks.push(("PLTE", (0..=most).flat_map(|index| [index as u8, 7, !index as u8]).collect()));
            }
            let key =
                if kind == PALETTE { vec![90] } else { samples(0).iter().flat_map(|n| n.to_be_bytes()).collect() };
            chunks.extend(keyed.then_some(("tRNS", key)));
            chunks.push(data(depth, interlaced, &samples));

            let expected = (0..SIDE * SIDE).map(|at| {
                let (own, is_key) = (samples(at), keyed && samples(at) == samples(0));
                let level = |channel: usize| ((usize::from(own[channel]) * 255 + most / 2) / most) as u8;
                match kind {
                    GREY => [level(0), level(0), level(0), if is_key { 0 } else { 255 }],
                    COLOR => [level(0), level(1), level(2), if is_key { 0 } else { 255 }],
                    PALETTE => [own[0] as u8, 7, !own[0] as u8, if is_key { 90 } else { 255 }],
                    GREY_ALPHA => [level(0), level(0), level(0), level(1)],
                    _ => [0, 1, 2, 3].map(level),
                }
            });
            assert_eq!(decode(file(chunks)), Ok(expected.collect()), "type {kind}, depth {depth}, way {way}");
        }
    }
}

#[test]
fn gamma_profiles_animation_and_unknown_chunks_leave_the_stored_pixels() {
    let frame = |number: u32| ("fcTL", [words(&[number, SIDE as u32, SIDE as u32, 0, 0]), vec![0; 6]].concat());
    let black = |number: u32| ("fdAT", [words(&[number]), data(8, false, &|_| vec![0]).1].concat());
    let plain = decode(grey_ramp(vec![], vec![])).unwrap();
    for (before, after) in [
        (vec![("gAMA", words(&[100_000])), ("cHRM", words(&[30_000; 8]))], vec![]),
        (vec![("iCCP", [b"odd\0\0".to_vec(), zlib(b"not a profile")].concat())], vec![]),
        (
            vec![("sRGB", vec![0]), ("sBIT", vec![5]), ("bKGD", vec![0, 9]), ("mkBF", vec![1])],
            vec![("tEXt", b"a\0b".to_vec())],
        ),
        (vec![("acTL", words(&[2, 0])), frame(0)], vec![frame(1), black(2)]),
        (vec![("acTL", words(&[1, 0]))], vec![frame(0), black(1)]),
    ] {
        assert_eq!(decode(grey_ramp(before.clone(), after)).as_ref(), Ok(&plain), "{}", before[0].0);
    }
    assert_eq!(decode([grey_ramp(vec![], vec![]), b"an editor's notes".to_vec()].concat()), Ok(plain));
}

#[test]
fn a_damaged_or_oversized_png_is_refused_by_name() {
    let mut flipped = grey_ramp(vec![], vec![]);
    flipped[60] ^= 1;
    for bytes in [flipped, grey_ramp(vec![], vec![])[..70].to_vec(), grey_ramp(vec![("ABCD", vec![])], vec![])] {
        assert!(decode(bytes).unwrap_err().starts_with("a.png: the picture is damaged or cut short"));
    }
    let deep = file([header(16_384, COLOR_ALPHA, 16, false), ("IDAT", Vec::new())]);
    assert!(decode(deep).unwrap_err().contains("the limit of 1 GiB"));
}
