use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::lens::Lens;
use super::sprite::Sprite;

/// The most bytes of sprites that one thread keeps between paintings.
const BUDGET: usize = 32 << 20;

/// The sprites of a map. Each thread that paints borrows a set of its own, so none waits for another.
#[derive(Debug, Default)]
pub(super) struct Store(Mutex<Vec<Shelves>>);

/// Sprites by layer and scale.
#[derive(Debug, Default)]
pub(super) struct Shelves {
    look: u32,
    shelves: Vec<Shelf>,
}

/// One layer's sprites at one scale.
#[derive(Debug)]
pub(super) struct Shelf {
    layer: u32,
    lens: Lens,
    /// For each form, the key and index of the sprite last used, which saves nearly every look-up. No key is 0.
    recent: Vec<(u64, u32)>,
    indexes: FxHashMap<u64, u32>,
    sprites: Vec<Sprite>,
    bytes: usize,
}

impl Store {
    /// Lends sprites made for this [`look`](super::TileMap::look).
    pub fn take(&self, look: u32) -> Shelves {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        kept.filter(|kept| kept.look == look).unwrap_or(Shelves { look, shelves: Vec::new() })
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
    /// The shelf for the layer with this id, which has this many forms.
    pub fn shelf(&mut self, layer: u32, lens: Lens, forms: usize) -> &mut Shelf {
        if self.shelves.iter().map(|shelf| shelf.bytes + size_of_val(&*shelf.recent)).sum::<usize>() > BUDGET {
            self.shelves.clear();
        }
        let index =
            self.shelves.iter().position(|shelf| (shelf.layer, shelf.lens) == (layer, lens)).unwrap_or_else(|| {
                self.shelves.push(Shelf::new(layer, lens));
                self.shelves.len() - 1
            });
        let shelf = &mut self.shelves[index];
        shelf.recent.resize(forms, (0, 0));
        shelf
    }
}

impl Shelf {
    fn new(layer: u32, lens: Lens) -> Self {
        Self { layer, lens, recent: Vec::new(), indexes: FxHashMap::default(), sprites: Vec::new(), bytes: 0 }
    }

    /// The sprite with this key, if it is the one that its form last used.
    #[inline]
    pub fn recent(&self, form: u32, key: u64) -> Option<&Sprite> {
        let &(last, index) = self.recent.get(form as usize)?;
        self.sprites.get(index as usize).filter(|_| last == key)
    }

    /// The sprite with this key, made if need be.
    pub fn sprite(&mut self, form: u32, key: u64, make: impl FnOnce() -> Sprite) -> &Sprite {
        let index = self.indexes.get(&key).copied().unwrap_or_else(|| {
            if self.bytes > BUDGET {
                *self = Self { recent: vec![(0, 0); self.recent.len()], ..Self::new(self.layer, self.lens) };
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
}
