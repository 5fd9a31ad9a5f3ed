/// Union-find with path halving, over the numbers from 0 up. The least member of a set is its root.
#[derive(Debug, Default)]
pub(crate) struct UnionFind {
    /// No member's parent comes after it.
    pub parents: Vec<u32>,
}

impl UnionFind {
    #[inline]
    pub fn add(&mut self) -> u32 {
        let member = self.parents.len() as u32;
        self.parents.push(member);
        member
    }

    #[inline]
    pub fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            (self.parents[member as usize], member) = (grandparent, grandparent);
        }
        member
    }

    /// Merges two sets, and gives the new root.
    #[inline]
    pub fn join(&mut self, first: u32, second: u32) -> u32 {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[first.max(second) as usize] = first.min(second);
        first.min(second)
    }
}
