/// A point in half cells, so that the middles of edges are whole numbers and every test on them is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Dot {
    pub x: i32,
    pub y: i32,
}

/// Where a chain passes into or out of its region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    /// The column and row of the region on the other side.
    pub beyond: (i32, i32),
    /// Tells apart the chains that cross at one point.
    pub lane: u8,
}

/// One chain among a region's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Strand {
    pub start: usize,
    pub end: usize,
    /// Its way in and its way out. A loop has none, and ends with its first point.
    pub gates: Option<[Gate; 2]>,
}

/// A region's outline before it is simplified. No two of its edges cross.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub dots: Vec<Dot>,
    /// For each dot, whether simplifying must leave it.
    pub kept: Vec<bool>,
    pub strands: Vec<Strand>,
    start: usize,
}

impl Dot {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn to(self, other: Self) -> Self {
        Self::new(other.x - self.x, other.y - self.y)
    }

    pub fn dot(self, other: Self) -> i32 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> i32 {
        self.x * other.y - self.y * other.x
    }
}

impl Draft {
    pub fn clear(&mut self) {
        self.dots.clear();
        self.kept.clear();
        self.strands.clear();
        self.start = 0;
    }

    /// Extends the current strand, dropping the last dot if the strand runs straight through it.
    #[inline]
    pub fn push(&mut self, dot: Dot, kept: bool) {
        match &mut self.dots[self.start..] {
            [.., last] if *last == dot => {}
            [.., before, last] if before.to(*last).cross(last.to(dot)) == 0 => {
                *last = dot;
                self.kept[self.dots.len() - 1] = kept;
            }
            _ => {
                self.dots.push(dot);
                self.kept.push(kept);
            }
        }
    }

    /// Ends the current strand, and closes it if it has no gates.
    pub fn finish(&mut self, gates: Option<[Gate; 2]>) {
        if gates.is_none() {
            self.push(self.dots[self.start], true);
        }
        let (start, end) = (self.start, self.dots.len());
        self.kept[end - 1] = true;
        self.strands.push(Strand { start, end, gates });
        self.start = end;
    }
}
