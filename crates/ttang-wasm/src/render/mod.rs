//! Bindings for the chunk cache and the sources that are the renderer's own.

mod cache;
mod sources;

pub(crate) use cache::RawCache;

/// Lets the JavaScript `Renderer` draw a wasm class, given the field of it that is a `render::Source`.
macro_rules! drawable {
    ($raw:ident, $field:tt) => {
        #[wasm_bindgen::prelude::wasm_bindgen]
        impl $raw {
            pub fn plan_draw(&self, cache: &mut $crate::render::RawCache) -> ttang_wasm_support::Outcome<usize> {
                cache.plan(&self.$field)
            }

            pub fn paint_patch(&self, cache: &mut $crate::render::RawCache, index: usize) -> usize {
                cache.paint(&self.$field, index)
            }
        }
    };
}
pub(crate) use drawable;
