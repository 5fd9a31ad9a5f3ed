/// Something for each chunk of a lattice, made when first needed. It takes memory only up to the last chunk that has one.
#[derive(Debug)]
pub(crate) struct ChunkTable<T>(Vec<Option<Box<T>>>);

impl<T> Default for ChunkTable<T> {
    fn default() -> Self {
        Self(Vec::new())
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
        if index >= self.0.len() {
            self.0.resize_with(index + 1, || None);
        }
        self.0[index].get_or_insert_with(make)
    }

    pub fn take(&mut self, index: usize) -> Option<Box<T>> {
        self.0.get_mut(index)?.take()
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().filter_map(Option::as_deref_mut)
    }
}
