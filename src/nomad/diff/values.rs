//! Values as they are shown. Where either side holds a Secret, the other gives nothing away.

use super::tree::{Content, Node, Scalar};
use super::{Change, Secrets, lines};
use crate::lang::diagnostic::words::segment;
use crate::lang::eval::MASK;

pub fn scalars(node: Option<&Node>) -> &[Scalar] {
    match node.map(|node| &node.content) {
        Some(Content::Scalar(scalar)) => std::slice::from_ref(scalar),
        Some(Content::Scalars(scalars)) => scalars,
        _ => &[],
    }
}

fn holds_secret(node: &Node) -> bool {
    match &node.content {
        Content::Scalar(_) | Content::Scalars(_) => {
            scalars(Some(node)).iter().any(|scalar| scalar.masked.is_some())
        }
        Content::Block(fields) | Content::Map(fields) => fields.values().any(holds_secret),
        Content::Named { blocks, .. } => blocks.iter().any(|(_, block)| holds_secret(block)),
        Content::Elements(elements) => elements.iter().any(holds_secret),
    }
}

fn literal(scalar: &Scalar, secrets: &Secrets) -> String {
    match secrets.mask(scalar.shown()) {
        text if !scalar.is_string || text == MASK.text => text,
        text => serde_json::Value::from(text).to_string(),
    }
}

/// One value, or one element of a list. `other` is the same field on the other side.
fn guarded(
    scalar: &Scalar,
    other: Option<&Node>,
    may_be_secret: bool,
    secrets: &Secrets,
) -> String {
    let is_public = |it: &Scalar| it == scalar && it.masked.is_none();
    match may_be_secret && scalar.masked.is_none() && !scalars(other).iter().any(is_public) {
        true => MASK.text.to_owned(),
        false => literal(scalar, secrets),
    }
}

/// On one line. `other` is the same field on the other side.
fn spelled(node: &Node, other: Option<&Node>, secrets: &Secrets) -> String {
    let may_be_secret = other.is_some_and(holds_secret);
    let show = |scalar: &Scalar| guarded(scalar, other, may_be_secret, secrets);
    let list = |parts: Vec<String>| format!("[{}]", parts.join(", "));
    match &node.content {
        Content::Scalar(scalar) => show(scalar),
        Content::Scalars(scalars) => list(scalars.iter().map(show).collect()),
        Content::Elements(all) => list(all.iter().map(|it| spelled(it, other, secrets)).collect()),
        Content::Named { blocks, .. } => list(blocks.iter().map(|(name, _)| show(name)).collect()),
        Content::Block(fields) | Content::Map(fields) => {
            let field = |(name, inner): (&String, &Node)| {
                format!("{} = {}", segment(&secrets.mask(name)), spelled(inner, other, secrets))
            };
            format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
    }
}

/// Fills in the values of a change. `secrets` are those to hide in the old and in the new value.
pub fn show(change: &mut Change, old: Option<&Node>, new: Option<&Node>, secrets: [&Secrets; 2]) {
    fn text(node: Option<&Node>) -> Option<Option<&Scalar>> {
        match node.map(|node| &node.content) {
            Some(Content::Scalar(scalar)) if scalar.is_string => Some(Some(scalar)),
            Some(_) => None,
            None => Some(None),
        }
    }
    let is_long = |text: &Scalar| text.shown().trim_end_matches('\n').contains('\n');
    if let (Some(old), Some(new)) = (text(old), text(new))
        && old.into_iter().chain(new).any(is_long)
    {
        change.lines = lines::between(old, new, secrets);
        if change.lines.is_empty() {
            (change.old, change.new) = (Some(MASK.text.to_owned()), Some(MASK.text.to_owned()));
        }
        return;
    }
    if let [Some(Content::Scalars(before)), Some(Content::Scalars(after))] =
        [old, new].map(|side| side.map(|node| &node.content))
    {
        let shown =
            [(before, new, secrets[0]), (after, old, secrets[1])].map(|(own, other, secrets)| {
                let may_be_secret = other.is_some_and(holds_secret);
                own.iter().map(|it| guarded(it, other, may_be_secret, secrets)).collect()
            });
        change.elements = lines::of_lists([before, after], shown);
    }
    change.old = old.map(|node| spelled(node, new, secrets[0]));
    change.new = new.map(|node| spelled(node, old, secrets[1]));
}
