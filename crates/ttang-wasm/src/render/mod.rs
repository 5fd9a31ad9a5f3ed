//! Bindings for the chunk cache and the sources that are the renderer's own.

mod cache;
mod sources;

pub(crate) use cache::RawCache;

/// Lets the JavaScript `Renderer` draw a wasm class, given the field of it, or the way to it, that is a `render::Source`.
macro_rules! drawable {
    ($raw:ident, $field:tt) => {
        $crate::render::drawable!($raw, |raw| &raw.$field);
    };
    ($raw:ident, |$own:ident| $source:expr) => {
        #[wasm_bindgen::prelude::wasm_bindgen]
        impl $raw {
            pub fn plan_draw(&self, cache: &mut $crate::render::RawCache) -> ttang_wasm_support::Outcome<usize> {
                let $own = self;
                cache.plan($source)
            }

            pub fn paint_patch(&self, cache: &mut $crate::render::RawCache, index: usize) -> usize {
                let $own = self;
                cache.paint($source, index)
            }
        }
    };
}
pub(crate) use drawable;
