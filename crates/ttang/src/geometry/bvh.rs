use super::Aabb;

/// The boxes under each node.
const FAN: usize = 8;

/// A packed bounding volume hierarchy (BVH) over boxes that never change. It groups them in the order given, so it is
/// quick if neighbours in the list are neighbours in the world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    /// The boxes themselves, then a box for every eight of the level before.
    levels: Vec<Vec<Aabb>>,
}

impl Bvh {
    pub fn new(boxes: Vec<Aabb>) -> Self {
        let mut levels = vec![boxes];
        while let Some(below) = levels.last().filter(|level| level.len() > FAN) {
            let above = below.chunks(FAN).map(|group| group.iter().copied().fold(Aabb::EMPTY, Aabb::union));
            levels.push(above.collect());
        }
        Self { levels }
    }

    /// Covers all its boxes.
    pub fn bounds(&self) -> Aabb {
        self.levels.last().into_iter().flatten().copied().fold(Aabb::EMPTY, Aabb::union)
    }

    /// Hands over the index of each box that meets `area`, until `each` returns false.
    pub fn visit(&self, area: Aabb, each: &mut dyn FnMut(usize) -> bool) -> bool {
        self.levels.is_empty() || self.descend(self.levels.len() - 1, 0, area, each)
    }

    fn descend(&self, level: usize, first: usize, area: Aabb, each: &mut dyn FnMut(usize) -> bool) -> bool {
        let boxes = &self.levels[level];
        (first..boxes.len().min(first + FAN)).all(|index| {
            !boxes[index].meets(area)
                || if level == 0 { each(index) } else { self.descend(level - 1, index * FAN, area, each) }
        })
    }
}
