//! In a browser a panic words a message that nobody is shown, and then traps. Trapping at once is smaller.

use std::collections::HashSet;

use walrus::ir::{Instr, InstrSeq, Unreachable, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{ConstExpr, DataKind, FunctionId, Module};

/// Every check stays. What follows a failed one becomes a trap.
pub fn trap_at_once(module: &mut Module) {
    let panics = |name: &str| name.starts_with("core") && (name.contains("::panicking::") || name.contains("_fail"));
    let panicking = module.funcs.iter().filter(|function| function.name.as_deref().is_some_and(panics));
    let mut trapper = Trapper(panicking.map(walrus::Function::id).collect());
    for (_, function) in module.funcs.iter_local_mut() {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut trapper, function, entry);
    }
    for id in module.data.iter().map(walrus::Data::id).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind {
            blank_locations(&mut data.value, start as usize);
        }
    }
}

/// Holds the functions that panic.
struct Trapper(HashSet<FunctionId>);

impl VisitorMut for Trapper {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        let is_panic = |instr: &Instr| matches!(instr, Instr::Call(call) if self.0.contains(&call.func));
        let Some(call) = block.instrs.iter().position(|(instr, _)| is_panic(instr)) else { return };
        let place = block.instrs[call].1;
        // These only make the call's arguments.
        let is_argument = |instr: &Instr| matches!(instr, Instr::Const(_) | Instr::LocalGet(_) | Instr::Binop(_));
        block
            .instrs
            .truncate(block.instrs[..call].iter().rposition(|(instr, _)| !is_argument(instr)).map_or(0, |at| at + 1));
        block.instrs.push((Unreachable {}.into(), place));
    }
}

/// Zeroes each `core::panic::Location` in constant data that lies at address `start`, and the file name that it points
/// to. It is four words: the address and length of a name that ends in ".rs\0", a line and a column.
fn blank_locations(data: &mut [u8], start: usize) {
    let word = |at: usize| data[at..].first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize);
    let unread: Vec<_> = (0..data.len().saturating_sub(15))
        .filter_map(|at| {
            let first = word(at).checked_sub(start)?;
            let name = first..first.checked_add(word(at + 4))? + 1;
            let is_name = |text: &[u8]| text.ends_with(b".rs\0") && !text[..text.len() - 1].contains(&0);
            ((start + at).is_multiple_of(4) && is_name(data.get(name.clone())?)).then_some([at..at + 16, name])
        })
        .flatten()
        .collect();
    unread.into_iter().for_each(|range| data[range].fill(0));
}
