const BUCKETS: usize = 1 << 13;
const NONE: u32 = u32::MAX;

/// A monotone priority queue as a ring of buckets, as in Dial's algorithm. Pushing and popping take constant time.
///
/// Within a bucket the last in is the first out, so a user must allow for an item that turns up again with a lower key.
#[derive(Debug, Default)]
pub(super) struct BucketQueue {
    /// A bucket is `1 << shift` keys wide.
    shift: u32,
    current: i64,
    length: usize,
    /// Each bucket's newest entry. Only those marked in `occupied` mean anything.
    heads: Vec<u32>,
    occupied: Vec<u64>,
    /// Each item with the entry beneath it.
    entries: Vec<(u64, u32)>,
    /// The first of a chain of unused entries, which ends one past the last.
    spare: u32,
}

impl BucketQueue {
    /// Empties it for keys from `least` upwards.
    pub fn reset(&mut self, shift: u32, least: i64) {
        self.heads.resize(BUCKETS, NONE);
        if self.length > 0 {
            self.occupied.clear();
        }
        self.occupied.resize(BUCKETS / 64, 0);
        self.entries.clear();
        (self.shift, self.current, self.length, self.spare) = (shift, least >> shift, 0, 0);
    }

    /// No key still queued is below this.
    #[inline]
    pub fn floor(&self) -> i64 {
        self.current << self.shift
    }

    /// A key too far ahead for the ring comes out early.
    #[inline(always)]
    pub fn push(&mut self, key: i64, item: u64) {
        let bucket = (key >> self.shift).clamp(self.current, self.current + BUCKETS as i64 - 1) as usize % BUCKETS;
        if self.spare as usize >= self.entries.len() {
            self.grow();
        }
        let (word, bit) = (&mut self.occupied[bucket / 64], 1 << (bucket % 64));
        let beneath =
            std::mem::replace(&mut self.heads[bucket], self.spare) | u32::from(*word & bit == 0).wrapping_neg();
        *word |= bit;
        self.length += 1;
        self.spare = std::mem::replace(&mut self.entries[self.spare as usize], (item, beneath)).1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u64> {
        self.length = self.length.checked_sub(1)?;
        let bucket = loop {
            let bucket = self.current as usize % BUCKETS;
            let ahead = self.occupied[bucket / 64] >> (bucket % 64);
            if ahead != 0 {
                self.current += i64::from(ahead.trailing_zeros());
                break bucket + ahead.trailing_zeros() as usize;
            }
            self.current = (self.current | 63) + 1;
        };
        let head = self.heads[bucket];
        let (item, beneath) = &mut self.entries[head as usize];
        self.heads[bucket] = *beneath;
        self.occupied[bucket / 64] &= !(u64::from(*beneath == NONE) << (bucket % 64));
        *beneath = std::mem::replace(&mut self.spare, head);
        Some(*item)
    }

    #[cold]
    fn grow(&mut self) {
        let first = self.entries.len() as u32;
        self.entries.extend((first + 1..first + 33).map(|next| (0, next)));
    }
}
