use std::cell::RefCell;
use std::rc::Rc;

use ttang::collision::{TileCollider, TileGround};
use ttang::query::{Edges, Ground};
use ttang::tiles::TileMap;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::rules::RawWallRules;
use crate::ground::Holder;
use crate::tiles::RawTileMap;

#[wasm_bindgen]
pub struct RawTileCollider {
    map: Rc<RefCell<TileMap>>,
    collider: RefCell<TileCollider>,
}

impl Holder for RawTileCollider {
    type Ground<'a> = TileGround<'a>;

    #[inline]
    fn with<R>(&self, look: impl FnOnce(&TileGround<'_>) -> R) -> R {
        look(&self.collider.borrow_mut().on(&self.map.borrow()))
    }

    fn set_ground_edges(&mut self, edges: Edges) {
        self.collider.get_mut().set_edges(edges);
    }
}

crate::ground::bindings!(RawTileCollider);

#[wasm_bindgen]
impl RawTileCollider {
    #[wasm_bindgen(constructor)]
    pub fn new(map: &RawTileMap, rules: &mut RawWallRules) -> Outcome<RawTileCollider> {
        let collider = TileCollider::new(&map.map(), rules.take())?.into();
        Ok(Self { map: map.shared(), collider })
    }

    pub fn set_rules(&mut self, rules: &mut RawWallRules) -> Outcome {
        Ok(self.collider.get_mut().set_rules(&self.map.borrow(), rules.take())?)
    }

    pub fn bounds(&self) {
        let bounds = self.with(|ground| ground.bounds());
        give([bounds.x, bounds.y, bounds.width, bounds.height]);
    }
}
