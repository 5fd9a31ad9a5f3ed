//! A layer's or a chunk's cells, in every encoding and compression.

use super::node::{Node, whole};
use crate::codecs::{Codecs, NO_MEMORY, read_up_to};
use crate::problem::{ProblemCode, Result, excerpt};
use crate::session::base64;

/// The `columns` × `rows` ids in `holder`, stored as `settings` says.
pub fn read(settings: &Node, holder: &Node, columns: u32, rows: u32, codecs: Codecs) -> Result<Vec<u32>> {
    let expected = columns as usize * rows as usize;
    let array = holder.child("data").filter(|data| data.body.starts_with('['));
    let text = if holder.is_xml { Some(&*holder.body) } else { holder.get("data") };
    let ids = match (array, text, settings.filled("encoding")) {
        (Some(array), ..) => numbers(&array.body[1..array.body.len() - 1], expected),
        (_, Some(text), Some("base64")) => packed(text, settings.filled("compression"), expected, codecs),
        (_, Some(text), Some("csv") | None) => numbers(text, expected),
        (_, Some(_), Some(other)) => Err(format!("the encoding {} is not csv or base64", excerpt(other))),
        (None, None, _) => Err("its data is missing".into()),
    };
    let code = |cause: &str| if cause == NO_MEMORY { ProblemCode::Limit } else { ProblemCode::LayerData };
    let ids = ids.map_err(|cause| holder.problem(&cause).coded(code(&cause)))?;
    let size = format!("{columns} x {rows} takes {expected}");
    match ids.len() {
        found if found < expected => Err(holder
            .problem(format!("the data is short: it has {found} cells, and {size}"))
            .coded(ProblemCode::LayerData)),
        found if found > expected => Err(holder
            .problem(format!("the data runs past its declared size: {size} cells"))
            .coded(ProblemCode::LayerData)),
        _ => Ok(ids),
    }
}

/// Numbers between commas or white space. It stops once there are too many.
fn numbers(text: &str, expected: usize) -> std::result::Result<Vec<u32>, String> {
    let bytes = text.as_bytes();
    let mut ids = Vec::with_capacity(expected.min(bytes.len() / 2 + 1));
    let (mut at, mut comma_allowed) = (0, false);
    while at < bytes.len() && ids.len() <= expected {
        if bytes[at] <= b' ' {
            at += 1;
            continue;
        }
        if bytes[at] == b',' && comma_allowed {
            (at, comma_allowed) = (at + 1, false);
            continue;
        }
        let (start, mut id, mut plain) = (at, 0u64, true);
        while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b',' && byte > b' ') {
            plain &= byte.is_ascii_digit();
            id = id.wrapping_mul(10).wrapping_add(u64::from(byte & 15));
            at += 1;
        }
        let id = if plain && (1..=10).contains(&(at - start)) { Some(id as i64) } else { whole(&text[start..at]) };
        // Some exporters write a flipped tile as a signed number; -1 is no such tile.
        let id = id.filter(|&id| id >= 0 || (i64::from(i32::MIN)..-(1 << 16)).contains(&id));
        let id = id.and_then(|id| if id < 0 { Some(id as u32) } else { u32::try_from(id).ok() });
        ids.push(
            id.ok_or_else(|| format!("cell number {} is {}, not a tile id", ids.len() + 1, excerpt(&text[start..at])))?,
        );
        comma_allowed = true;
    }
    Ok(ids)
}

fn packed(
    text: &str,
    compression: Option<&str>,
    expected: usize,
    codecs: Codecs,
) -> std::result::Result<Vec<u32>, String> {
    let stored = base64(text)?;
    let most = 4 * expected + 1;
    let bytes = match compression {
        None => Ok(stored),
        Some("zlib") => read_up_to(&mut flate2::bufread::ZlibDecoder::new(&stored[..]), most),
        Some("gzip") => read_up_to(&mut flate2::bufread::GzDecoder::new(&stored[..]), most),
        Some("zstd") => (codecs.decompress_zstd)(&stored, most),
        Some(other) => return Err(format!("the compression {} is not zlib, gzip or zstd", excerpt(other))),
    };
    let name = compression.unwrap_or("base64");
    let damaged =
        |cause| if cause == NO_MEMORY { cause } else { format!("the {name} data is damaged or cut short: {cause}") };
    let (bytes, mut ids) = (bytes.map_err(damaged)?, Vec::new());
    ids.try_reserve_exact(bytes.len().div_ceil(4)).map_err(|_| NO_MEMORY)?;
    ids.extend(bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)));
    if bytes.len() > 4 * expected {
        ids.push(0);
    }
    Ok(ids)
}
