//! Cuts the engine's WebAssembly into a base and parts, so that a game downloads only the entries that it imports.
//!
//! All of a module's state is in its memory, tables and globals. A part imports those from the base and has its own
//! copy of every function that it needs, so objects pass between the two as they are, and no call crosses.

use anyhow::{Context, Result, bail};
use walrus::ir::Value;
use walrus::{ConstExpr, ElementItems, ElementKind, Function, FunctionKind, GlobalKind, Module};

/// Bindings that only one entry of the package calls.
pub struct Part {
    pub name: &'static str,
    /// An export whose name contains one of these moves to the part.
    pub exports: &'static [&'static str],
    /// Rust modules whose trait objects only those exports make. Their methods move too.
    pub modules: &'static [&'static str],
}

/// The compiler merges equal functions under either's name, so a small one may serve other types than it seems to.
const SMALLEST_MOVED: u64 = 100;

impl Part {
    pub fn has_export(&self, name: &str) -> bool {
        self.exports.iter().any(|piece| name.contains(piece))
    }

    fn has_method(&self, function: &Function) -> bool {
        let named = function.name.as_ref().is_some_and(|name| self.modules.iter().any(|module| name.contains(module)));
        named && matches!(&function.kind, FunctionKind::Local(body) if body.size() >= SMALLEST_MOVED)
    }
}

/// Leaves what no part takes, and exports the state that parts import.
pub fn keep_base(module: &mut Module, parts: &[Part]) -> Result<()> {
    keep_exports(module, |name| !parts.iter().any(|part| part.has_export(name)));
    keep_table_slots(module, |function| !parts.iter().any(|part| part.has_method(function)))?;
    for table in module.tables.iter() {
        module.exports.add(&format!("table{}", table.id().index()), table.id());
    }
    for global in module.globals.iter() {
        module.exports.add(&format!("global{}", global.id().index()), global.id());
    }
    Ok(())
}

/// Leaves one part, which imports its state from "base".
pub fn keep_part(module: &mut Module, part: &Part) -> Result<()> {
    keep_exports(module, |name| part.has_export(name));
    keep_table_slots(module, |function| part.has_method(function))?;
    for table in module.tables.iter_mut() {
        table.import = Some(module.imports.add("base", &format!("table{}", table.id().index()), table.id()));
    }
    for id in module.globals.iter().map(walrus::Global::id).collect::<Vec<_>>() {
        let import = module.imports.add("base", &format!("global{}", id.index()), id);
        module.globals.get_mut(id).kind = GlobalKind::Import(import);
    }
    for memory in module.memories.iter_mut() {
        memory.import = Some(module.imports.add("base", "memory", memory.id()));
        memory.data_segments.drain().for_each(|data| module.data.delete(data));
    }
    Ok(())
}

fn keep_exports(module: &mut Module, keep: impl Fn(&str) -> bool) {
    let dropped: Vec<_> = module.exports.iter().filter(|export| !keep(&export.name)).map(walrus::Export::id).collect();
    dropped.into_iter().for_each(|export| module.exports.delete(export));
}

/// The slots of the function table keep their numbers, and those not kept are left for another module to fill.
fn keep_table_slots(module: &mut Module, keep: impl Fn(&Function) -> bool) -> Result<()> {
    let table = module.tables.main_function_table()?.context("there is no function table")?;
    for segment in std::mem::take(&mut module.tables.get_mut(table).elem_segments) {
        let element = module.elements.get(segment);
        let (&ElementKind::Active { offset: ConstExpr::Value(Value::I32(mut slot)), .. }, ElementItems::Functions(all)) =
            (&element.kind, element.items.clone())
        else {
            bail!("the function table is filled in an unknown way");
        };
        module.elements.delete(segment);
        let kept = |id: &walrus::FunctionId| keep(module.funcs.get(*id));
        for run in all.chunk_by(|one, next| kept(one) == kept(next)) {
            if kept(&run[0]) {
                let kind = ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(slot)) };
                let added = module.elements.add(kind, ElementItems::Functions(run.to_vec()));
                module.tables.get_mut(table).elem_segments.insert(added);
            }
            slot += run.len() as i32;
        }
    }
    Ok(())
}
