use std::cmp::Reverse;
use std::collections::BinaryHeap;

const RING: usize = 256;

/// A monotone priority queue for keys that may lie any distance apart: a ring of buckets for those that are near, and a
/// binary heap for the rest. Within a bucket the first in is the first out.
#[derive(Debug, Default)]
pub(super) struct Queue {
    /// A bucket is `1 << shift` keys wide.
    shift: u32,
    current: i64,
    buckets: Vec<Vec<u32>>,
    occupied: [u64; RING / 64],
    /// Each with its bucket.
    far: BinaryHeap<Reverse<(i64, u32)>>,
    /// What was taken out of the current bucket, and how much of that has been popped.
    taken: Vec<u32>,
    popped: usize,
}

impl Queue {
    /// Empties it for keys from 0 upwards.
    pub fn reset(&mut self, shift: u32) {
        self.buckets.resize_with(RING, Vec::new);
        for (word, buckets) in self.occupied.iter_mut().zip(self.buckets.chunks_mut(64)) {
            crate::geometry::bits::ones(std::mem::take(word)).for_each(|nth| buckets[nth as usize].clear());
        }
        self.far.clear();
        self.taken.clear();
        (self.shift, self.current, self.popped) = (shift, 0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, key: i64, item: u32) {
        let bucket = if key >> self.shift > self.current { key >> self.shift } else { self.current };
        if bucket - self.current >= RING as i64 {
            return self.push_far(bucket, item);
        }
        let slot = bucket as usize % RING;
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.buckets[slot].push(item);
    }

    /// Up to `most` items of the lowest bucket. It gives every item whose key is at most `bound`, and few others.
    #[inline]
    pub fn pop(&mut self, bound: i64, most: usize) -> Option<&[u32]> {
        if self.popped >= self.taken.len() && !self.take_bucket(bound) {
            return None;
        }
        let first = self.popped;
        self.popped = self.taken.len().min(first + most);
        Some(&self.taken[first..self.popped])
    }

    #[cold]
    fn push_far(&mut self, bucket: i64, item: u32) {
        self.far.push(Reverse((bucket, item)));
    }

    #[inline(never)]
    fn take_bucket(&mut self, bound: i64) -> bool {
        let (mut bucket, far) = (self.current, self.far.peek().map_or(i64::MAX, |top| top.0.0));
        while bucket < far {
            let slot = bucket as usize % RING;
            let ahead = self.occupied[slot / 64] >> (slot % 64);
            if ahead != 0 {
                bucket += i64::from(ahead.trailing_zeros());
                break;
            }
            bucket = if bucket - self.current >= RING as i64 { i64::MAX } else { (bucket | 63) + 1 };
        }
        bucket = bucket.min(far);
        if bucket == i64::MAX || bucket > bound >> self.shift {
            return false;
        }
        let slot = bucket as usize % RING;
        self.taken.clear();
        std::mem::swap(&mut self.taken, &mut self.buckets[slot]);
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        while let Some(&Reverse((_, item))) = self.far.peek().filter(|top| top.0.0 == bucket) {
            self.taken.push(item);
            self.far.pop();
        }
        (self.current, self.popped) = (bucket, 0);
        true
    }
}
