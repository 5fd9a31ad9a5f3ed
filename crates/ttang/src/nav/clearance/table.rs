/// Something for each chunk of a lattice, made when first needed.
#[derive(Debug)]
pub(crate) struct ChunkTable<T>(Slots<Option<Box<T>>>);

/// An array that holds only the stretch from about the first index in use to the last. So a search in one corner of a
/// huge lattice costs what it would on a small one.
#[derive(Debug, Default)]
pub(crate) struct Slots<T> {
    /// The index of the first item.
    first: usize,
    items: Vec<T>,
}

impl<T> Default for ChunkTable<T> {
    fn default() -> Self {
        Self(Slots::default())
    }
}

impl<T> ChunkTable<T> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.0.get(index)?.as_deref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.0.get_mut(index)?.as_deref_mut()
    }

    #[inline(always)]
    pub fn get_or_insert_with(&mut self, index: usize, make: impl FnOnce() -> Box<T>) -> &mut T {
        self.0.entry(index).get_or_insert_with(make)
    }

    pub fn take(&mut self, index: usize) -> Option<Box<T>> {
        self.0.get_mut(index)?.take()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.items.iter_mut().filter_map(Option::as_deref_mut)
    }
}

impl<T: Default> Slots<T> {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..])
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.items.get(index.wrapping_sub(self.first))
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        self.items.get_mut(index.wrapping_sub(self.first))
    }

    /// The item at `index`, which starts as the default.
    #[inline(always)]
    pub fn entry(&mut self, index: usize) -> &mut T {
        if index.wrapping_sub(self.first) >= self.items.len() {
            self.reach(index);
        }
        &mut self.items[index - self.first]
    }

    /// Towards the front it at least doubles, so that the cost of moving the items stays linear.
    #[cold]
    fn reach(&mut self, index: usize) {
        if self.items.is_empty() {
            self.first = index;
        }
        if index < self.first {
            let mut front = Vec::new();
            front.resize_with((self.first - index).max(self.items.len()).min(self.first), T::default);
            self.first -= front.len();
            front.append(&mut self.items);
            self.items = front;
        } else {
            self.items.resize_with(index + 1 - self.first, T::default);
        }
    }
}
