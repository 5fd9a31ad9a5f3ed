//! The sprite cache: an atlas for each layer and mipmap level, under one byte budget.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::mipmap::MipLevel;
use super::sprite::Sprite;

/// The most bytes of sprites that one thread keeps between paintings.
const BUDGET: usize = 32 << 20;

/// Keeps the atlases of removed layers and of past scales from slowing the search for one.
const MOST_ATLASES: usize = 4096;

/// The sprites of a map. Each thread that paints borrows a set of its own, so none waits for another.
#[derive(Debug, Default)]
pub(super) struct Store(Mutex<Vec<Atlases>>);

/// Sprites by layer and scale.
#[derive(Debug, Default)]
pub(super) struct Atlases(Vec<Atlas>);

/// One layer's sprites at one scale.
#[derive(Debug, Default)]
pub(super) struct Atlas {
    /// The layer's id, and the scale.
    owner: Option<(u32, MipLevel)>,
    look: u32,
    /// For each variant, the key and index of the sprite last used, which saves nearly every look-up. No key is 0.
    recent: Vec<(u64, u32)>,
    indexes: FxHashMap<u64, u32>,
    sprites: Vec<Sprite>,
    bytes: usize,
}

impl Store {
    pub fn take(&self) -> Atlases {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    pub fn give_back(&self, atlases: Atlases) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(atlases);
    }
}

/// A copy makes its own sprites.
impl Clone for Store {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Atlases {
    /// The atlas for a layer as it looks now.
    pub fn atlas(&mut self, layer: &Layer, mip: MipLevel) -> &mut Atlas {
        if self.0.iter().map(|atlas| atlas.bytes + size_of_val(&*atlas.recent)).sum::<usize>() > BUDGET
            || self.0.len() > MOST_ATLASES
        {
            self.0.clear();
        }
        let index = self.0.iter().position(|atlas| atlas.owner == Some((layer.id, mip))).unwrap_or_else(|| {
            self.0.push(Atlas { owner: Some((layer.id, mip)), ..Atlas::default() });
            self.0.len() - 1
        });
        let atlas = &mut self.0[index];
        if std::mem::replace(&mut atlas.look, layer.look) != layer.look {
            atlas.clear();
        }
        atlas.recent.resize(layer.variants.list.len(), (0, 0));
        atlas
    }
}

impl Atlas {
    /// The sprite with this key, if it is the one that its variant last used.
    #[inline(always)]
    pub fn recent(&self, variant: u32, key: u64) -> Option<&Sprite> {
        let &(last, index) = self.recent.get(variant as usize)?;
        self.sprites.get(index as usize).filter(|_| last == key)
    }

    /// The sprite with this key, made if need be.
    pub fn sprite(&mut self, variant: u32, key: u64, make: impl FnOnce() -> Sprite) -> &Sprite {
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
        self.recent[variant as usize] = (key, index);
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
