//! Turns a WebAssembly module into a small JavaScript one, since a separate `.wasm` file breaks under some bundlers.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use walrus::Module;

use crate::{Effort, panics};

/// Writes `STEM.js` and its types. Compressing before base64 keeps the download the size of the compressed binary,
/// where base64 alone adds about 40%.
pub fn write(mut module: Module, stem: &Path, effort: Effort) -> Result<()> {
    panics::trap_at_once(&mut module);
    walrus::passes::gc::run(&mut module);
    let bytes = module.emit_wasm();
    // `js/src/core/unpack.ts` reads these settings alone.
    let preset = LzmaOptions::with_preset(if effort == Effort::Full { 6 } else { 0 });
    let options = LzmaOptions { lc: 3, lp: 0, pb: 0, nice_len: 192, ..preset };
    let mut lzma = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    lzma.write_all(&bytes)?;
    let text = BASE64_STANDARD.encode(lzma.finish()?);
    fs::write(stem.with_extension("js"), format!("export default \"{text}\";\n"))?;
    fs::write(stem.with_extension("d.ts"), "declare const bytes: string;\nexport default bytes;\n")?;
    Ok(())
}
