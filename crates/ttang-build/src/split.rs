//! Cuts the engine's WebAssembly into a base and parts, so that a game downloads only the entries that it imports.
//!
//! All of a module's state is in its memory, tables and globals. A part imports those from the base and has its own
//! copy of every function that it needs, so objects pass between the two as they are, and no call crosses.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use walrus::ir::{Call, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, ElementItems, ElementKind, FunctionId, GlobalKind, LocalFunction, Module};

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

    /// The large functions of its modules, and the small ones and closures that call those and would otherwise keep them.
    fn methods(&self, module: &Module) -> HashSet<FunctionId> {
        let is_named = |id, pieces: &[&str]| {
            module.funcs.get(id).name.as_ref().is_some_and(|name| pieces.iter().any(|piece| name.contains(piece)))
        };
        let mut methods = HashSet::new();
        loop {
            let moves = |&(id, body): &(FunctionId, &LocalFunction)| {
                let is_own = is_named(id, self.modules);
                (is_own && body.size() >= SMALLEST_MOVED)
                    || ((is_own || is_named(id, &["vtable.shim"])) && !callees(body).is_disjoint(&methods))
            };
            let found: HashSet<_> = module.funcs.iter_local().filter(moves).map(|(id, _)| id).collect();
            if found == methods {
                return methods;
            }
            methods = found;
        }
    }
}

/// Leaves what no part takes, and exports the state that parts import.
pub fn keep_base(module: &mut Module, parts: &[Part]) -> Result<()> {
    keep_exports(module, |name| !parts.iter().any(|part| part.has_export(name)));
    let moved: HashSet<_> = parts.iter().flat_map(|part| part.methods(module)).collect();
    keep_table_slots(module, |function| !moved.contains(function))?;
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
    let moved = part.methods(module);
    keep_table_slots(module, |function| moved.contains(function))?;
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

fn callees(body: &LocalFunction) -> HashSet<FunctionId> {
    struct Calls(HashSet<FunctionId>);
    impl Visitor<'_> for Calls {
        fn visit_call(&mut self, call: &Call) {
            self.0.insert(call.func);
        }
    }
    let mut calls = Calls(HashSet::new());
    dfs_in_order(&mut calls, body, body.entry_block());
    calls.0
}

fn keep_exports(module: &mut Module, keep: impl Fn(&str) -> bool) {
    let dropped: Vec<_> = module.exports.iter().filter(|export| !keep(&export.name)).map(walrus::Export::id).collect();
    dropped.into_iter().for_each(|export| module.exports.delete(export));
}

/// The slots of the function table keep their numbers, and those not kept are left for another module to fill.
fn keep_table_slots(module: &mut Module, kept: impl Fn(&FunctionId) -> bool) -> Result<()> {
    let table = module.tables.main_function_table()?.context("there is no function table")?;
    for segment in std::mem::take(&mut module.tables.get_mut(table).elem_segments) {
        let element = module.elements.get(segment);
        let (&ElementKind::Active { offset: ConstExpr::Value(Value::I32(mut slot)), .. }, ElementItems::Functions(all)) =
            (&element.kind, element.items.clone())
        else {
            bail!("the function table is filled in an unknown way");
        };
        module.elements.delete(segment);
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
