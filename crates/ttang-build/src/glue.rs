//! Adapts wasm-bindgen's JavaScript to a module that has been cut into parts and given short export names.

use std::collections::HashMap;

use walrus::Module;

use crate::split::Part;

/// A short name for each method of the `Raw…` classes, which only the glue calls.
pub struct Aliases(HashMap<String, String>);

impl Aliases {
    pub fn of(module: &Module) -> Self {
        let methods = module.exports.iter().filter(|export| export.name.contains("raw"));
        Self(methods.enumerate().map(|(index, export)| (export.name.clone(), format!("_{index}"))).collect())
    }

    pub fn rename_exports(&self, module: &mut Module) {
        for export in module.exports.iter_mut() {
            export.name = self.get(&export.name).to_owned();
        }
    }

    fn get<'a>(&'a self, export: &'a str) -> &'a str {
        self.0.get(export).map_or(export, String::as_str)
    }
}

/// Sends each call to the part that has it, and adds functions that start the module from bytes and link each part.
pub fn reroute(glue: &str, parts: &[Part], aliases: &Aliases) -> String {
    // Users hold a `Handle`, which has its own `Symbol.dispose`.
    let glue: String = glue.split_inclusive('\n').filter(|line| !line.starts_with("if (Symbol.dispose)")).collect();
    let mut pieces = glue.split("wasm.");
    let mut rerouted = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(piece.len());
        let (export, rest) = piece.split_at(end);
        let owner = parts.iter().find(|part| part.has_export(export)).map_or("", |part| part.name);
        rerouted += &format!("wasm{owner}.{}{rest}", aliases.get(export));
    }
    rerouted += "export async function start(bytes) {
  return __wbg_finalize_init((await WebAssembly.instantiate(bytes, __wbg_get_imports())).instance);
}
";
    for Part { name, .. } in parts {
        rerouted += &format!(
            "let wasm{name};
export async function link_{name}(bytes) {{
  wasm{name} = (await WebAssembly.instantiate(bytes, {{ ...__wbg_get_imports(), base: wasm }})).instance.exports;
}}
"
        );
    }
    rerouted
}

/// The declarations of what [`reroute`] adds.
pub fn declarations(parts: &[Part]) -> String {
    let declare = |part: &Part| format!("export function link_{}(bytes: BufferSource): Promise<void>;\n", part.name);
    "export function start(bytes: BufferSource): Promise<InitOutput>;\n".to_owned()
        + &parts.iter().map(declare).collect::<String>()
}
