//! Passes the rarer picture formats and zstd to modules of their own, through JavaScript, which loads each when it is needed.

use ttang_formats::Codecs;
use wasm_bindgen::prelude::*;

pub const ON_DEMAND: Codecs = Codecs {
    measure_picture: |bytes| measure_picture(bytes).map(|size| [size[0], size[1], size[2]]).map_err(cause),
    decode_picture: |bytes| decode_picture(bytes).map_err(cause),
    decompress_zstd: |bytes, most| decompress_zstd(bytes, most).map_err(cause),
};

#[wasm_bindgen(raw_module = "../src/formats/codecs.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = measurePicture)]
    fn measure_picture(bytes: &[u8]) -> Result<Vec<u32>, Thrown>;
    #[wasm_bindgen(catch, js_name = decodePicture)]
    fn decode_picture(bytes: &[u8]) -> Result<Vec<u8>, Thrown>;
    #[wasm_bindgen(catch, js_name = decompressZstd)]
    fn decompress_zstd(bytes: &[u8], most: usize) -> Result<Vec<u8>, Thrown>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Error)]
    type Thrown;
    #[wasm_bindgen(method, getter)]
    fn message(error: &Thrown) -> String;
}

fn cause(error: Thrown) -> String {
    error.message()
}
