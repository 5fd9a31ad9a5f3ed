//! Pictures in every format, Aseprite's above all.
#![no_main]

use ttang_formats::PictureFile;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Larger ones are within the limits, and only slow.
    if let Some(file) =
        PictureFile::open("art", input.to_vec(), None).ok().filter(|file| file.width.max(file.height) <= 1024)
    {
        let _ = file.decode();
    }
});
