//! Makes the edits that `stdlib/nomad/reading/tidy.jl` asks for.

use super::draft::{Draft, Handle, JOB};

use crate::lang::eval::{Data, Fault, Machine, Outcome, Value};
use crate::lang::source::Site;
use crate::lang::syntax::ast::ExprKind;
use crate::nomad::convert::tree::Tree;
use crate::nomad::schema::{field_of, load};

pub fn tidy<'a>(machine: &Machine<'a>, draft: &mut Draft<'a>) -> Outcome<()> {
    let job = draft.view(machine, JOB)?;
    let edits = machine.invoke(load(machine, "reading/tidy.jl")?, &[job], Site::NONE)?;
    for edit in machine.elements(edits.as_list().unwrap_or_default())? {
        apply(machine, draft, edit)?;
    }
    Ok(())
}

fn apply<'a>(machine: &Machine<'a>, draft: &mut Draft<'a>, edit: Value<'a>) -> Outcome<()> {
    let get = |name| Ok(field_of(machine, edit, name)?.unwrap_or(Data::Null.at(Site::NONE)));
    let as_handle = |value: Value| match value.data {
        Data::Int(handle) => Ok(handle as Handle),
        _ => Err(Fault::REPORTED),
    };
    let (action, handle, value) = (get("action")?, as_handle(get("block")?)?, get("value")?);
    let is_empty = action.as_str() == Some("prune") && draft.written(machine, handle).is_empty();
    let block = &mut draft.blocks[handle];
    let (tree, span) = (Tree { arena: machine.arena }, block.span);
    let slot = get("field")?.as_str().and_then(|name| block.slot_mut(name));
    match (action.as_str(), slot) {
        (Some("drop"), _) => block.is_dropped = true,
        (Some("prune"), _) => block.is_dropped |= is_empty,
        (Some("key"), _) => block.key_hint = value.as_str(),
        (Some("pin"), Some(slot)) => slot.is_pinned = true,
        (Some("adopt"), Some(slot)) => slot.blocks.push(as_handle(value)?),
        (Some("put"), Some(slot)) => {
            let span = slot.value.map_or(span, |old| old.span);
            slot.value = match value.data {
                Data::Bool(flag) => Some(tree.node(ExprKind::Bool(flag), span)),
                Data::Int(number) => Some(tree.number(number, span)),
                Data::Text(text) => Some(tree.text(text.text, span)),
                _ => None,
            };
        }
        (action, _) => debug_assert!(false, "the edit {action:?} names no field of its block"),
    }
    Ok(())
}
