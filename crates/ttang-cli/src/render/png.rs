//! Writes a picture of any size a band at a time: this thread paints, and the others compress.
//!
//! Each band is a run of whole deflate blocks, so the bands join into one stream as they are.

use std::collections::VecDeque;
use std::io::{BufWriter, Write};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, ensure};
use ttang::geometry::PixelRect;
use ttang::pixels::{Premultiplied, unpremultiply};
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, compress_bound};

use crate::system::{self, Progress};

const LONGEST_SIDE: u32 = 1 << 20;
const MOST_PIXELS: u64 = 1 << 33;

/// Small enough to be compressed while it is still in the processor's cache.
const BAND_PIXELS: u32 = 1 << 18;

/// One painter cannot keep more busy.
const MOST_WORKERS: usize = 6;

/// Lower levels make tile maps up to a fifth larger, and higher ones take up to half as long again to gain little.
const LEVEL: i32 = 4;

/// The PNG filter that takes from each byte the one above it. It packs tile maps best.
const FILTER_ABOVE: u8 = 2;

/// Some rows on their way to a worker and back. The buffers are used again.
#[derive(Default)]
struct Band {
    /// The row above it, and then its own.
    pixels: Vec<Premultiplied>,
    is_last: bool,
    packed: Vec<u8>,
    checksum: u32,
}

/// `paint` fills rows of `area`, from the top.
pub fn write(file: impl Write, area: PixelRect, mut paint: impl FnMut(PixelRect, &mut [Premultiplied])) -> Result<()> {
    let (width, height) = (area.width(), area.height());
    ensure!(!area.is_empty(), "the picture would have no pixels");
    ensure!(
        width.max(height) <= LONGEST_SIDE && area.area() <= MOST_PIXELS,
        "a picture of {width} x {height} passes the limit of {LONGEST_SIDE} a side and {MOST_PIXELS} pixels; give --region or --scale"
    );
    let mut buffered = BufWriter::new(file);
    let mut encoder = png::Encoder::new(&mut buffered, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    // The zlib header: deflate, with a window of 32 KiB.
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x5e])?;

    let rows = (BAND_PIXELS / width).clamp(1, height);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (mut progress, mut checksum) = (Progress::new(height), 1);
    let mut above = vec![Premultiplied::default(); width as usize];
    std::thread::scope(|scope| -> Result<()> {
        let start = |_| {
            let (done, receive) = channel();
            (system::worker(scope, compressor(width as usize, done)), receive)
        };
        let (mut workers, finished): (Vec<_>, Vec<_>) = (0..cores.min(MOST_WORKERS)).map(start).unzip();
        let mut pending = VecDeque::<&Receiver<Band>>::new();
        let mut collect = |worker: &Receiver<Band>| -> Result<Band> {
            let band = worker.recv()?;
            let rows = (band.pixels.len() / width as usize - 1) as u64;
            checksum = adler32_combine(checksum, band.checksum, rows * (4 * u64::from(width) + 1));
            writer.write_chunk(png::chunk::IDAT, &band.packed)?;
            progress.advance(rows);
            Ok(band)
        };
        for (top, turn) in (area.y0..area.y1).step_by(rows as usize).zip((0..workers.len()).cycle()) {
            let oldest = if pending.len() == 2 * workers.len() { pending.pop_front() } else { None };
            let mut band = oldest.map(&mut collect).transpose()?.unwrap_or_default();
            let part = PixelRect::sized(area.x0, top, width, rows).intersection(area);
            band.pixels.resize(above.len() + part.area() as usize, Premultiplied::default());
            band.is_last = part.y1 == area.y1;
            let (first, own) = band.pixels.split_at_mut(above.len());
            paint(part, own);
            first.copy_from_slice(&above);
            above.copy_from_slice(&own[own.len() - first.len()..]);
            workers[turn](band);
            pending.push_back(&finished[turn]);
        }
        pending.into_iter().try_for_each(|worker| collect(worker).map(drop))
    })?;
    writer.write_chunk(png::chunk::IDAT, &checksum.to_be_bytes())?;
    writer.finish()?;
    Ok(buffered.flush()?)
}

/// Compresses each band that it is given, and sends it back.
fn compressor(width: usize, done: Sender<Band>) -> impl FnMut(Band) + Send {
    let (mut deflate, mut filtered, mut packed) = (Deflate::new(LEVEL, false, 15), Vec::new(), Vec::new());
    move |mut band| {
        let bytes: &[u8] = bytemuck::cast_slice(unpremultiply(&mut band.pixels));
        filtered.clear();
        for (row, above) in bytes.chunks(4 * width).skip(1).zip(bytes.chunks(4 * width)) {
            filtered.push(FILTER_ABOVE);
            filtered.extend(row.iter().zip(above).map(|(byte, above)| byte.wrapping_sub(*above)));
        }
        band.checksum = adler32(1, &filtered);
        // Zeroed pages cost nothing until they are written, and few will be.
        let room = compress_bound(filtered.len()) + 16;
        if packed.len() < room {
            packed = vec![0; room];
        }
        deflate.reset();
        let flush = if band.is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
        deflate.compress(&filtered, &mut packed, flush).expect("the stream is fresh");
        assert!(deflate.total_out() < room as u64, "the buffer is large enough for any band");
        packed[..deflate.total_out() as usize].clone_into(&mut band.packed);
        // Nobody listens once a write has failed.
        done.send(band).ok();
    }
}
