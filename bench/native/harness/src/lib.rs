//! What the native benchmarks share. Each prints rows, one JSON object a line, for `bench/run.mjs`.

pub mod paths;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use fastrand::Rng;
use ttang::pixels::Image;

/// One line of the table. See `bench/table.mjs`.
#[derive(Default, serde::Serialize)]
pub struct Row<'a> {
    pub job: &'a str,
    pub input: &'a str,
    /// Milliseconds.
    pub ours: f64,
    pub peer: Option<&'a str>,
    pub theirs: Option<f64>,
    pub must: Option<f64>,
    pub aim: Option<f64>,
}

impl Row<'_> {
    pub fn print(&self) {
        println!("{}", serde_json::to_string(self).expect("a row is plain data"));
    }
}

/// The milliseconds that `work` takes.
pub fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

/// Each contender's median over `rounds` interleaved rounds, after a warm-up. A contender is handed the round, to use
/// as a seed, and returns the [`time`] of its work.
pub fn race<const N: usize>(rounds: u64, mut contenders: [&mut dyn FnMut(u64) -> f64; N]) -> [f64; N] {
    let results: Vec<[f64; N]> = (0..=rounds).map(|round| contenders.each_mut().map(|run| run(round))).collect();
    std::array::from_fn(|contender| {
        let mut times: Vec<f64> = results[1..].iter().map(|round| round[contender]).collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// A path among the real maps, or `None`, said aloud, where they are absent.
pub fn data(path: &str) -> Option<PathBuf> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data").join(path);
    if !file.exists() {
        eprintln!("skipped: ../shared/data/{path} is absent");
    }
    file.exists().then_some(file)
}

/// A PNG among the real maps.
pub fn picture(path: &str) -> Option<Image> {
    let decoded = image::open(data(path)?).expect("a real map decodes").into_rgba8();
    Image::from_bytes(decoded.width(), decoded.height(), decoded.into_raw()).ok()
}
