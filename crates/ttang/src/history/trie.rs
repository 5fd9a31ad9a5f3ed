//! A persistent hash trie: a map from keys to bytes that is copied on write, and knows its own hash.
//!
//! It is a 16-way trie with path copying (Bagwell, "Ideal Hash Trees", 2001). A clone shares every node, and an edit
//! copies only the nodes above its leaf. Two versions are compared by skipping the nodes that they share.
//!
//! Invariant: a node's hash is the sum of one term for each leaf below it. So it depends on what the trie holds, and not
//! on its shape or on the order of edits.

use std::sync::Arc;

use super::digest;

/// A column and a row. Each level of the trie takes two bits of both, lowest first.
pub(crate) type Key = (i32, i32);

/// Takes a key, its new bytes and its old ones. No bytes means that there is no such key.
pub(crate) type Report<'a> = dyn FnMut(Key, &[u8], &[u8]) + 'a;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trie(Option<Arc<Node>>);

#[derive(Clone, Debug)]
struct Node {
    hash: u64,
    /// The number of leaves.
    len: usize,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Leaf(Key, Box<[u8]>),
    Branch([Trie; 16]),
}

static EMPTY: Trie = Trie(None);

impl Trie {
    pub fn hash(&self) -> u64 {
        self.0.as_ref().map_or(0, |node| node.hash)
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |node| node.len)
    }

    /// The bytes of a key, which are none if it is absent.
    pub fn get(&self, key: Key) -> &[u8] {
        let (mut trie, mut depth) = (self, 0);
        loop {
            match trie.content() {
                Some(Content::Branch(children)) => (trie, depth) = (&children[digit(key, depth)], depth + 1),
                Some(Content::Leaf(own, bytes)) if *own == key => return bytes,
                _ => return &[],
            }
        }
    }

    /// Gives a key its bytes, or with none, removes it.
    pub fn set(&mut self, key: Key, bytes: &[u8]) {
        if self.get(key) != bytes {
            let hash = digest::term(u64::from(key.0 as u32) << 32 | u64::from(key.1 as u32), digest::of_bytes(bytes));
            let leaf = (!bytes.is_empty()).then(|| Node { hash, len: 1, content: Content::Leaf(key, bytes.into()) });
            self.replace(key, Self(leaf.map(Arc::new)), 0);
        }
    }

    /// Reports each key whose bytes differ from those in `old`, in an order that depends only on the keys.
    pub fn differences(&self, old: &Self, report: &mut Report) {
        self.compare(old, 0, report);
    }

    /// Every key.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::with_capacity(self.len());
        self.differences(&EMPTY, &mut |key, _, _| keys.push(key));
        keys
    }

    fn content(&self) -> Option<&Content> {
        self.0.as_ref().map(|node| &node.content)
    }

    fn replace(&mut self, key: Key, leaf: Self, depth: u32) {
        match self.content() {
            Some(Content::Branch(_)) => {}
            Some(&Content::Leaf(own, _)) if own != key => {
                let (hash, mut children) = (self.hash(), <[Self; 16]>::default());
                children[digit(own, depth)] = std::mem::take(self);
                self.0 = Some(Arc::new(Node { hash, len: 1, content: Content::Branch(children) }));
            }
            _ => return *self = leaf,
        }
        let Some(Node { hash, len, content: Content::Branch(children) }) = self.0.as_mut().map(Arc::make_mut) else {
            unreachable!("it is a branch by now")
        };
        let child = &mut children[digit(key, depth)];
        let others = (hash.wrapping_sub(child.hash()), *len - child.len());
        child.replace(key, leaf, depth + 1);
        (*hash, *len) = (others.0.wrapping_add(child.hash()), others.1 + child.len());
        if *len == 0 {
            self.0 = None;
        }
    }

    fn compare(&self, old: &Self, depth: u32, report: &mut Report) {
        if self.0.as_ref().map(Arc::as_ptr) == old.0.as_ref().map(Arc::as_ptr) {
            return;
        }
        match (self.content(), old.content()) {
            (Some(Content::Leaf(key, new)), None) => report(*key, new, &[]),
            (None, Some(Content::Leaf(key, old))) => report(*key, &[], old),
            (Some(Content::Leaf(key, new)), Some(Content::Leaf(other, old))) if key == other => {
                if new != old {
                    report(*key, new, old);
                }
            }
            _ => (0..16).for_each(|nth| self.child(nth, depth).compare(old.child(nth, depth), depth + 1, report)),
        }
    }

    /// A leaf counts as a branch that has itself as its one child.
    fn child(&self, nth: usize, depth: u32) -> &Self {
        match self.content() {
            Some(Content::Branch(children)) => &children[nth],
            Some(&Content::Leaf(key, _)) if digit(key, depth) == nth => self,
            _ => &EMPTY,
        }
    }
}

/// Different keys differ in a digit before depth 16.
fn digit((x, y): Key, depth: u32) -> usize {
    (x >> (2 * depth) & 3 | (y >> (2 * depth) & 3) << 2) as usize
}
