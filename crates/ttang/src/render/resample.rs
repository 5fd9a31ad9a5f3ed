use bytemuck::cast;
use wide::{u16x8, u32x4, u64x2};

use super::Filter;
use crate::geometry::{PixelRect, Vec2};
use crate::pixels::{Premultiplied, unzip};

type Quad = [Premultiplied; 4];

/// Scales one block of art to the screen. Rows are worked four pixels at a time, so they are padded to a multiple.
#[derive(Debug, Default)]
pub(super) struct Resampler {
    filter: Filter,
    width: usize,
    enlarges: bool,
    columns: Taps,
    rows: Taps,
    lines: [Vec<Quad>; 3],
}

/// For each screen pixel along one axis, the art pixel that it reads and the next one's share in 256ths.
#[derive(Debug, Default)]
struct Taps {
    /// Counted from the first tap.
    places: Vec<u32>,
    /// The share is in both halves.
    shares: Vec<u32>,
}

impl Resampler {
    /// Gets ready for the screen pixels `area`, measured from `origin`, and returns the art pixels to fetch.
    pub fn aim(&mut self, area: PixelRect, origin: Vec2, scale: Vec2, filter: Filter) -> PixelRect {
        (self.filter, self.width, self.enlarges) = (filter, area.width() as usize, scale.y > 1.0);
        let (x, width) = self.columns.aim(origin.x + f64::from(area.x0), area.width(), scale.x, filter);
        let (y, height) = self.rows.aim(origin.y + f64::from(area.y0), area.height(), scale.y, filter);
        self.columns.places.resize(self.width.next_multiple_of(4), 0);
        self.columns.shares.resize(self.width.next_multiple_of(4), 0);
        PixelRect::sized(x, y, width.next_multiple_of(4), height)
    }

    /// Scales `art`, the rectangle that [`aim`](Self::aim) asked for, into rows `stride` apart.
    pub fn run(&mut self, art: &[Premultiplied], art_width: usize, target: &mut [Premultiplied], stride: usize) {
        let Self { columns, rows, lines: [upper, lower, line], width, .. } = self;
        let art_row = |row: u32| &art[row as usize * art_width..][..art_width];
        for buffer in [&mut *upper, lower, line] {
            buffer.resize(columns.places.len() / 4, Quad::default());
        }
        let mut held = None;
        for (y, (&row, &share)) in rows.places.iter().zip(&rows.shares).enumerate() {
            if self.filter == Filter::Nearest {
                if held != Some(row) {
                    columns.pick(art_row(row), line);
                }
            } else if self.enlarges {
                // Several screen rows lie between the same two art rows, which are widened once.
                if held != Some(row) {
                    if held.is_some_and(|held| held + 1 == row) {
                        std::mem::swap(upper, lower);
                    } else {
                        columns.blend(art_row(row), upper);
                    }
                    columns.blend(art_row(row + 1), lower);
                }
                mix_rows(upper, lower, share, line);
            } else {
                upper.resize(art_width / 4, Quad::default());
                mix_rows(art_row(row).as_chunks().0, art_row(row + 1).as_chunks().0, share, upper);
                columns.blend(upper.as_flattened(), line);
            }
            held = Some(row);
            target[y * stride..][..*width].copy_from_slice(&line.as_flattened()[..*width]);
        }
    }
}

impl Taps {
    /// Returns the first art pixel read, and how many there are. Each tap comes from its own screen coordinate, never
    /// from a running sum, so that it is the same in whichever block it falls.
    fn aim(&mut self, start: f64, count: u32, scale: f64, filter: Filter) -> (i32, u32) {
        let place = |index: u32| {
            let centre = (start + f64::from(index) + 0.5) / scale;
            match filter {
                Filter::Nearest => (centre.floor() as i64) << 8,
                Filter::Smooth => (centre * 256.0 - 127.5).floor() as i64,
            }
        };
        // One spare pixel before, as after: rounding may put a centre on the very edge of the art.
        let first = (place(0) >> 8) - 1;
        self.places.clear();
        self.shares.clear();
        for place in (0..count).map(place) {
            self.places.push(((place >> 8) - first) as u32);
            self.shares.push((place & 255) as u32 * 0x1_0001);
        }
        (first.max(i32::MIN.into()) as i32, self.places[count as usize - 1] + 2)
    }

    fn pick(&self, art: &[Premultiplied], line: &mut [Quad]) {
        for (quad, &[a, b, c, d]) in line.iter_mut().zip(self.places.as_chunks::<4>().0) {
            *quad = [art[a as usize], art[b as usize], art[c as usize], art[d as usize]];
        }
    }

    fn blend(&self, art: &[Premultiplied], line: &mut [Quad]) {
        let taps = self.places.as_chunks::<4>().0.iter().zip(self.shares.as_chunks::<4>().0);
        for (quad, (&[a, b, c, d], &shares)) in line.iter_mut().zip(taps) {
            let (lefts, rights) = unzip(pairs(art, a, b), pairs(art, c, d));
            *quad = cast(mix(cast(lefts), cast(rights), cast(shares)));
        }
    }
}

/// The pixels at two places, each followed by its neighbour.
#[inline(always)]
fn pairs(art: &[Premultiplied], first: u32, second: u32) -> u32x4 {
    let (first, second) = (&art[first as usize..][..2], &art[second as usize..][..2]);
    cast(u64x2::from_array([cast([first[0], first[1]]), cast([second[0], second[1]])]))
}

fn mix_rows(upper: &[Quad], lower: &[Quad], share: u32, line: &mut [Quad]) {
    let share = cast([share, share, share, share]);
    for (quad, (&upper, &lower)) in line.iter_mut().zip(upper.iter().zip(lower)) {
        *quad = cast(mix(cast(upper), cast(lower), share));
    }
}

/// Four pixels, each `share` 256ths of the way from one colour to another. The sums wrap on the way and end in range.
#[inline(always)]
fn mix(from: u16x8, to: u16x8, share: u16x8) -> u16x8 {
    let (low, high, half) =
        (const { u16x8::splat(0x00ff) }, const { u16x8::splat(0xff00) }, const { u16x8::splat(128) });
    let even: u16x8 = (from << 8) + ((to & low) - (from & low)) * share + half;
    let odd: u16x8 = (from & high) + ((to >> 8) - (from >> 8)) * share + half;
    even >> 8 | odd & high
}
