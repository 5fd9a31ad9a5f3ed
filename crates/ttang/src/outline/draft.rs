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

/// A point of a [`Draft`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    pub dot: Dot,
    /// Whether simplifying must leave it.
    pub kept: bool,
}

/// A region's outline before it is simplified. No two of its edges cross.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// Those past the last strand's end are the strand being drawn.
    pub marks: Vec<Mark>,
    pub strands: Vec<Strand>,
}

impl Dot {
    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn to(self, other: Self) -> Self {
        Self::new(other.x - self.x, other.y - self.y)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> i32 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> i32 {
        self.x * other.y - self.y * other.x
    }
}

impl Draft {
    pub fn clear(&mut self) {
        self.marks.clear();
        self.strands.clear();
    }

    /// Extends the current strand.
    #[inline]
    pub fn push(&mut self, dot: Dot, kept: bool) {
        self.marks.push(Mark { dot, kept });
    }

    /// Ends the current strand, closes it if it has no gates, and drops the dots that it runs straight through.
    pub fn finish(&mut self, gates: Option<[Gate; 2]>) {
        let start = self.strands.last().map_or(0, |strand| strand.end);
        if gates.is_none() {
            self.push(self.marks[start].dot, true);
        }
        let marks = &mut self.marks[start..];
        let (mut from, mut heading, mut last) = (marks[0].dot, Dot::new(0, 0), 0);
        for index in 1..marks.len() {
            let (mark, step) = (marks[index], from.to(marks[index].dot));
            if step.x | step.y != 0 {
                last += usize::from((last == 0) | (heading.cross(step) != 0));
                (marks[last], from, heading) = (mark, mark.dot, step);
            }
        }
        marks[last].kept = true;
        self.marks.truncate(start + last + 1);
        self.strands.push(Strand { start, end: self.marks.len(), gates });
    }
}
