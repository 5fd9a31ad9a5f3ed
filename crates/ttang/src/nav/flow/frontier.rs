//! The queue of a Dijkstra map: buckets for the keys that come soon, and a heap for the rest. A repair queues nodes of
//! any cost at once, and so does a step into very dear ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::nav::bucket_queue::BucketQueue;

/// The buckets that are filled from the heap at once. The ring has room for them.
const SPAN: u64 = 8000;

#[derive(Debug, Default)]
pub(super) struct Frontier {
    near: BucketQueue,
    far: BinaryHeap<Reverse<(u64, u64)>>,
    /// Keys below this are in the buckets, and all others in the heap.
    horizon: u64,
    shift: u32,
}

impl Frontier {
    /// Empties it, for buckets that are `1 << shift` keys wide.
    pub fn reset(&mut self, shift: u32) {
        self.near.reset(shift, 0);
        self.far.clear();
        (self.horizon, self.shift) = (0, shift);
    }

    /// Makes it take keys below its floor, until the next pop.
    pub fn rewind(&mut self) {
        self.horizon = 0;
        while let Some(item) = self.near.pop() {
            self.push(self.floor(), item);
        }
    }

    /// After a pop, no key still queued is below this.
    #[inline]
    pub fn floor(&self) -> u64 {
        self.near.floor() as u64
    }

    #[inline]
    pub fn push(&mut self, key: u64, item: u64) {
        if key < self.horizon { self.near.push(key as i64, item) } else { self.put_off(key, item) }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u64> {
        loop {
            if let Some(item) = self.near.pop() {
                return Some(item);
            }
            self.refill()?;
        }
    }

    #[cold]
    fn put_off(&mut self, key: u64, item: u64) {
        self.far.push(Reverse((key, item)));
    }

    #[cold]
    fn refill(&mut self) -> Option<()> {
        let Reverse((least, _)) = *self.far.peek()?;
        self.near.reset(self.shift, least as i64);
        self.horizon = least + (SPAN << self.shift);
        while let Some(&Reverse((key, item))) = self.far.peek().filter(|first| first.0.0 < self.horizon) {
            self.far.pop();
            self.near.push(key as i64, item);
        }
        Some(())
    }
}
