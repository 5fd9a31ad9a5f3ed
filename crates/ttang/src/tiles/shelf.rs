use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::lens::Lens;
use super::sprite::Sprite;

/// The most bytes of sprites that one thread keeps between paintings.
const BUDGET: usize = 32 << 20;

/// Keeps the shelves of removed layers and of past scales from slowing the search for one.
const MOST_SHELVES: usize = 4096;

/// The sprites of a map. Each thread that paints borrows a set of its own, so none waits for another.
#[derive(Debug, Default)]
pub(super) struct Store(Mutex<Vec<Shelves>>);

/// Sprites by layer and scale.
#[derive(Debug, Default)]
pub(super) struct Shelves(Vec<Shelf>);

/// One layer's sprites at one scale.
#[derive(Debug, Default)]
pub(super) struct Shelf {
    /// The layer's id, and the scale.
    owner: Option<(u32, Lens)>,
    look: u32,
    /// For each form, the key and index of the sprite last used, which saves nearly every look-up. No key is 0.
    recent: Vec<(u64, u32)>,
    indexes: FxHashMap<u64, u32>,
    sprites: Vec<Sprite>,
    bytes: usize,
}

impl Store {
    pub fn take(&self) -> Shelves {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    pub fn give_back(&self, shelves: Shelves) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(shelves);
    }
}

/// A copy makes its own sprites.
impl Clone for Store {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Shelves {
    /// The shelf for a layer as it looks now.
    pub fn shelf(&mut self, layer: &Layer, lens: Lens) -> &mut Shelf {
        if self.0.iter().map(|shelf| shelf.bytes + size_of_val(&*shelf.recent)).sum::<usize>() > BUDGET
            || self.0.len() > MOST_SHELVES
        {
            self.0.clear();
        }
        let index = self.0.iter().position(|shelf| shelf.owner == Some((layer.id, lens))).unwrap_or_else(|| {
            self.0.push(Shelf { owner: Some((layer.id, lens)), ..Shelf::default() });
            self.0.len() - 1
        });
        let shelf = &mut self.0[index];
        if std::mem::replace(&mut shelf.look, layer.look) != layer.look {
            shelf.clear();
        }
        shelf.recent.resize(layer.forms.list.len(), (0, 0));
        shelf
    }
}

impl Shelf {
    /// The sprite with this key, if it is the one that its form last used.
    #[inline(always)]
    pub fn recent(&self, form: u32, key: u64) -> Option<&Sprite> {
        let &(last, index) = self.recent.get(form as usize)?;
        self.sprites.get(index as usize).filter(|_| last == key)
    }

    /// The sprite with this key, made if need be.
    pub fn sprite(&mut self, form: u32, key: u64, make: impl FnOnce() -> Sprite) -> &Sprite {
        let index = self.indexes.get(&key).copied().unwrap_or_else(|| {
            if self.bytes > BUDGET {
                self.clear();
            }
            let (sprite, index) = (make(), self.sprites.len() as u32);
            self.bytes += sprite.bytes();
            self.sprites.push(sprite);
            self.indexes.insert(key, index);
            index
        });
        self.recent[form as usize] = (key, index);
        &self.sprites[index as usize]
    }

    #[inline(never)]
    fn clear(&mut self) {
        self.recent.fill((0, 0));
        self.indexes.clear();
        self.sprites.clear();
        self.bytes = 0;
    }
}
