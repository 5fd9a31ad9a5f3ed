//! Turns a WebAssembly module into a small JavaScript one, since a separate `.wasm` file breaks under some bundlers.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{CheckType, LzmaOptions, XzOptions, XzWriter};
use walrus::Module;

use crate::{Effort, panics};

/// Writes `STEM.js` and its types. Compressing before base64 keeps the download the size of the compressed binary,
/// where base64 alone adds about 40%, and xz is a fifth smaller than gzip.
pub fn write(mut module: Module, stem: &Path, effort: Effort) -> Result<()> {
    panics::trap_at_once(&mut module);
    walrus::passes::gc::run(&mut module);
    let bytes = module.emit_wasm();
    let preset = LzmaOptions::with_preset(if effort == Effort::Full { 6 } else { 0 });
    // The reader allocates the whole dictionary.
    let dict_size = (bytes.len() as u32).next_power_of_two().max(4096);
    let lzma_options = LzmaOptions { dict_size, pb: 0, nice_len: 192, ..preset };
    let options = XzOptions { lzma_options, check_type: CheckType::None, ..XzOptions::default() };
    let mut xz = XzWriter::new(Vec::new(), options)?;
    xz.write_all(&bytes)?;
    let text = BASE64_STANDARD.encode(xz.finish()?);
    fs::write(stem.with_extension("js"), format!("export default \"{text}\";\n"))?;
    fs::write(stem.with_extension("d.ts"), "declare const bytes: string;\nexport default bytes;\n")?;
    Ok(())
}
