//! What each module does before its first call: it says which it is, and has panics reported.

use wasm_bindgen::prelude::*;

/// Writes the module's file name and version to a custom section, by which `js/src/core/compile.ts` refuses another
/// module, or a copy left over from another release.
#[macro_export]
macro_rules! identify {
    ($name:literal) => {
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            const LABEL: &[u8] = concat!($name, ".wasm ", env!("CARGO_PKG_VERSION")).as_bytes();
            #[allow(unsafe_code, reason = "nothing runs or reads a custom section but JavaScript")]
            #[unsafe(link_section = "ttang")]
            static SECTION: [u8; LABEL.len()] = *LABEL.first_chunk().unwrap();
        };
    };
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

// A panic ends in a trap, whose own message is only "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&format!("a bug in ttang: {panic}"))));
}
