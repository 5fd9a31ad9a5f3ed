/// The rhythm of a looping animation: how long each frame shows. Animations with equal rhythms should share one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    /// When each frame ends, in milliseconds from the start of the loop. The last is not 0.
    ends: Vec<u64>,
}

impl Timeline {
    /// Takes each frame's duration in milliseconds. `None` if they add up to nothing.
    pub fn new(durations: &[u32]) -> Option<Self> {
        let mut end = 0;
        let ends = durations.iter().map(|&duration| {
            end += u64::from(duration);
            end
        });
        let ends = ends.collect();
        (end > 0).then_some(Self { ends })
    }

    /// Shows frames of these durations once, from time 0, and then one more frame for good.
    pub fn once(durations: &[u32]) -> Self {
        let mut ends = Self::new(durations).map_or(vec![0; durations.len()], |timeline| timeline.ends);
        ends.push(u64::MAX);
        Self { ends }
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.ends.len()
    }

    /// The length of one loop in milliseconds.
    pub fn period(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    /// The index of the frame that shows at `time`, in milliseconds.
    #[inline]
    pub fn frame_at(&self, time: u64) -> usize {
        let phase = time % self.period();
        self.ends.partition_point(|&end| end <= phase)
    }
}
