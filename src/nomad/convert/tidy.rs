//! Rewrites a tree of HCL so that it reads better as text.
//!
//! Only `import` does this, and proves the result. A job that is read from HCL keeps its keys,
//! since overlays may name them.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::keys::Keys;
use super::tree::{Node, Tree};
use super::{Converted, print};
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::*;

/// The blocks whose made-up keys may be replaced. Each states its name, so its key means nothing.
pub const REKEYED: [&str; 5] = ["artifact", "check", "service", "template", "volume_mount"];

/// The fields that tell a block from its siblings, the most telling first.
const TELLING: [&str; 7] = ["name", "volume", "type", "port", "path", "source", "destination"];

pub fn tidy<'a>(tree: Tree<'a>, file: &File<'a>) -> File<'a> {
    let items = each_body(tree, file.items, &|items| rekeyed(tree, &without_loops(tree, items)));
    let items = items.iter().map(|item| match block(item) {
        Some((path, body)) => {
            with_body(tree, item, path, &with_shared_nulls(tree, body, item.span))
        }
        None => *item,
    });
    tree.file(&Vec::from_iter(items), file.span)
}

/// The path and the items of `kind.key = { … }`, or of `kind.key.kind.key = { … }`.
fn block<'a>(item: &Item<'a>) -> Option<(&'a [Segment<'a>], &'a [Item<'a>])> {
    match item.kind {
        ItemKind::Field(Field {
            path: path @ ([_, _] | [_, _, _, _]),
            contract: None,
            value: Some((Assignment::Define, &Expr { kind: ExprKind::Record(body), .. })),
        }) => Some((path, body)),
        _ => None,
    }
}

fn name_of<'a>(segment: &Segment<'a>) -> Option<&'a str> {
    if let SegmentKind::Name(name) = segment.kind { Some(name) } else { None }
}

/// The name and the value of `name = value`.
fn attribute<'a>(item: &Item<'a>) -> Option<(&'a str, Node<'a>)> {
    match item.kind {
        ItemKind::Field(Field { path: [name], value: Some((_, value)), .. }) => {
            Some((name_of(name)?, value))
        }
        _ => None,
    }
}

/// The items of a record, a loop or a condition.
fn body_of<'a>(item: &Item<'a>) -> Option<&'a [Item<'a>]> {
    match item.kind {
        ItemKind::For(_, body) | ItemKind::If { then: body, .. } => Some(body),
        ItemKind::Field(Field {
            value: Some((_, &Expr { kind: ExprKind::Record(body), .. })),
            ..
        }) => Some(body),
        _ => None,
    }
}

/// The item with another body and, if it is a field, another path.
fn with_body<'a>(
    tree: Tree<'a>,
    item: &Item<'a>,
    path: &[Segment<'a>],
    body: &[Item<'a>],
) -> Item<'a> {
    let kind = match item.kind {
        ItemKind::For(head, _) => ItemKind::For(head, tree.slice(body)),
        ItemKind::If { condition, .. } => tree.when(condition, body),
        ItemKind::Field(field @ Field { value: Some((assignment, value)), .. }) => {
            ItemKind::Field(Field {
                path: if path.is_empty() { field.path } else { tree.slice(path) },
                value: Some((assignment, tree.record(body, value.span))),
                ..field
            })
        }
        other => other,
    };
    Item { kind, span: item.span }
}

/// Rewrites the items of each record, the outermost first.
fn each_body<'a>(
    tree: Tree<'a>,
    items: &[Item<'a>],
    rewrite: &dyn Fn(&[Item<'a>]) -> Vec<Item<'a>>,
) -> Vec<Item<'a>> {
    let inner = |item: Item<'a>| match body_of(&item) {
        Some(body) => with_body(tree, &item, &[], &with_stack(|| each_body(tree, body, rewrite))),
        None => item,
    };
    rewrite(items).into_iter().map(inner).collect()
}

/// Whether the name is a word anywhere in the items' text.
fn mentions<'a>(tree: Tree<'a>, items: &[Item<'a>], name: Name) -> bool {
    let converted = Converted {
        file: tree.file(items, name.span),
        comments: Vec::new(),
        keeps_layout: true,
        loops: Vec::new(),
    };
    let text = print(&converted, "", &str::to_owned);
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .any(|word| word == name.text)
}

/// A loop over one element becomes its body, after a `let` for the element if that is needed.
fn without_loops<'a>(tree: Tree<'a>, items: &[Item<'a>]) -> Vec<Item<'a>> {
    let field = |item: &Item<'a>| match item.kind {
        ItemKind::Field(field) => name_of(&field.path[0]),
        _ => None,
    };
    let mut taken = FxHashSet::from_iter(items.iter().filter_map(field));
    let mut unrolled = |item: &Item<'a>| {
        let ItemKind::For(head, body) = item.kind else { return None };
        let ExprKind::List(&[Element::Value(only)]) = head.source.kind else { return None };
        let body = Vec::from_iter(body.iter().map(|item| without_index(tree, item)));
        if head.key.is_some_and(|index| mentions(tree, &body, index)) {
            return None;
        }
        let is_own_name = matches!(only.kind, ExprKind::Name(name) if name == head.value.text);
        if is_own_name || !mentions(tree, &body, head.value) {
            return Some(body);
        }
        let binding = Item {
            kind: ItemKind::Let { name: head.value, contract: None, value: only },
            span: item.span,
        };
        // An iterator is named after its block, so beside the block its `let` would meet a field.
        if let [made] = body[..]
            && let Some((path, inner)) = block(&made)
            && path.iter().all(|segment| name_of(segment).is_some())
        {
            let (null, rest) = inner.split_at(usize::from(nulled(inner).is_some()));
            return Some(vec![with_body(tree, &made, path, &[null, &[binding], rest].concat())]);
        }
        taken.extend(body.iter().filter_map(field));
        taken.insert(head.value.text).then(|| [vec![binding], body].concat())
    };
    items.iter().flat_map(|item| unrolled(item).unwrap_or_else(|| vec![*item])).collect()
}

/// `service."http.\(index)"` becomes `service.http`.
fn without_index<'a>(tree: Tree<'a>, item: &Item<'a>) -> Item<'a> {
    if let Some((&[kind, key], body)) = block(item)
        && is_made_up(&kind, &key)
        && let SegmentKind::Computed(computed) = key.kind
        && let ExprKind::Template([Piece::Text(hint, _), _]) = computed.kind
    {
        return with_body(
            tree,
            item,
            &[kind, tree.segment(hint.trim_end_matches('.'), key.span)],
            body,
        );
    }
    *item
}

/// The reader gives a key that it makes up the span of the block's kind.
fn is_made_up(kind: &Segment, key: &Segment) -> bool {
    kind.span == key.span && name_of(kind).is_some_and(|kind| REKEYED.contains(&kind))
}

/// Replaces keys such as `volume_mount-2` with words from their blocks.
fn rekeyed<'a>(tree: Tree<'a>, items: &[Item<'a>]) -> Vec<Item<'a>> {
    let mut keys = IndexMap::<&str, Keys>::new();
    let conditional = items.iter().filter(|it| matches!(it.kind, ItemKind::If { .. }));
    let conditional = conditional.filter_map(body_of).flatten();
    for (path, _) in items.iter().chain(conditional).filter_map(block) {
        if !is_made_up(&path[0], &path[1])
            && let Some((kind, key)) = name_of(&path[0]).zip(name_of(&path[1]))
        {
            keys.entry(kind).or_default().claim(key);
        }
    }
    let mut rekey = |item: &Item<'a>| {
        let (&[kind, key], body) = block(item)? else { return None };
        let keys = keys.entry(name_of(&kind).filter(|_| is_made_up(&kind, &key))?).or_default();
        let value = |name| body.iter().filter_map(attribute).find(|it| it.0 == name);
        let words = Vec::from_iter(TELLING.into_iter().filter_map(|name| word_of(value(name)?.1)));
        let (old, first) = (name_of(&key)?, words.first()?);
        let is_numbered = old.rsplit_once('-').is_some_and(|(_, end)| end.parse::<u32>().is_ok());
        let kept = Some(old.to_owned()).filter(|_| !is_numbered && Some(old) != name_of(&kind));
        let longer =
            words.iter().filter(|word| *word != first).map(|word| format!("{first}-{word}"));
        let free = kept.into_iter().chain([first.clone()]).chain(longer).find(|it| keys.claim(it));
        let new = free.unwrap_or_else(|| keys.invent(first));
        Some(with_body(tree, item, &[kind, tree.segment(&new, key.span)], body))
    };
    items.iter().map(|item| rekey(item).unwrap_or(*item)).collect()
}

/// A short word for a value: the last part of a path, or the name of what it is computed from.
fn word_of(value: Node) -> Option<String> {
    let of_text = |text: &str| {
        let last = text.split(['?', '#']).next()?.trim_end_matches('/').rsplit('/').next()?;
        let words = last.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        (!words.is_empty() && !last.contains("${")).then(|| words.join("-"))
    };
    match value.kind {
        ExprKind::Text(text) | ExprKind::Name(text) => of_text(text),
        ExprKind::Access { name, .. } => of_text(name.text),
        ExprKind::Template(pieces) => pieces.iter().rev().find_map(|piece| match piece {
            Piece::Text(text, _) => of_text(text),
            Piece::Insert(_) => None,
        }),
        _ => None,
    }
}

/// The field that the reader set to null so that the block's key would not fill it.
fn nulled<'a>(body: &[Item<'a>]) -> Option<&'a str> {
    let (name, value) = attribute(body.first()?)?;
    (matches!(value.kind, ExprKind::Null) && value.span.range().is_empty()).then_some(name)
}

/// For each way down to keyed blocks, such as `["service", "check"]`: what each block has [`nulled`].
type Census<'a> = IndexMap<Vec<&'a str>, Vec<Option<&'a str>>>;

fn kinds_of<'a>(path: &[Segment<'a>]) -> Vec<&'a str> {
    path.iter().step_by(2).filter_map(name_of).collect()
}

fn count<'a>(items: &[Item<'a>], above: &[&'a str], census: &mut Census<'a>) {
    for item in items {
        match (block(item), item.kind) {
            (Some((path, body)), _) => {
                let way = [above, &kinds_of(path)].concat();
                census.entry(way.clone()).or_default().push(nulled(body));
                count(body, &way, census);
            }
            (_, ItemKind::For(_, body) | ItemKind::If { then: body, .. }) => {
                count(body, above, census)
            }
            _ => {}
        }
    }
}

/// Where several blocks of a kind are all unnamed, says so once: `check.*.name = null`.
fn with_shared_nulls<'a>(tree: Tree<'a>, items: &[Item<'a>], around: Span) -> Vec<Item<'a>> {
    // The line stands at the closing brace, so that it parts no comment from its block.
    let span = Span { start: around.end.saturating_sub(1), ..around };
    let census = |items: &[Item<'a>]| {
        let mut census = Census::new();
        count(items, &[], &mut census);
        census
    };
    let (mut result, mut shared) = (items.to_vec(), Vec::new());
    let of_each = Vec::from_iter(items.chunks(1).map(census));
    for (way, fields) in census(items) {
        let Some(field) = fields[0].filter(|_| fields.iter().all(|it| *it == fields[0])) else {
            continue;
        };
        if of_each.iter().filter(|it| it.contains_key(&way)).count() < 2 {
            continue;
        }
        let any = Segment { kind: SegmentKind::Pattern(None, None), span };
        let path = way.iter().flat_map(|kind| [tree.segment(kind, span), any]);
        let path = Vec::from_iter(path.chain([tree.segment(field, span)]));
        shared.push(tree.write(&path, Assignment::Define, tree.node(ExprKind::Null, span)));
        result = without_nulls(tree, &result, &way);
    }
    for item in &mut result {
        if let Some((path, body)) = block(item) {
            *item = with_body(tree, item, path, &with_shared_nulls(tree, body, item.span));
        }
    }
    result.extend(shared);
    result
}

fn without_nulls<'a>(tree: Tree<'a>, items: &[Item<'a>], way: &[&'a str]) -> Vec<Item<'a>> {
    let inside = |item: &Item<'a>| match (block(item), item.kind) {
        (Some((path, body)), _) => match way.strip_prefix(&kinds_of(path)[..])? {
            [] => Some(body[1..].to_vec()),
            rest => Some(without_nulls(tree, body, rest)),
        },
        (_, ItemKind::For(_, body) | ItemKind::If { then: body, .. }) => {
            Some(without_nulls(tree, body, way))
        }
        _ => None,
    };
    items
        .iter()
        .map(|item| inside(item).map_or(*item, |body| with_body(tree, item, &[], &body)))
        .collect()
}
