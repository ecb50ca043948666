//! `dynamic` becomes `for`, or `if` where it only switches a block on.

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;

use super::Translator;
use super::blocks::Occurrence;
use super::names::BindingRole;
use crate::lang::eval::Outcome;
use crate::lang::syntax::ast::*;

/// The `c` of `c ? [x] : []`, and whether it makes the block when it holds.
fn switch<'a>(source: &Expr<'a>) -> Option<(&'a Expr<'a>, bool)> {
    let ExprKind::If(condition, then, otherwise) = source.kind else { return None };
    match (then.kind, otherwise.kind) {
        (ExprKind::List([Element::Value(_)]), ExprKind::List([])) => Some((condition, true)),
        (ExprKind::List([]), ExprKind::List([Element::Value(_)])) => Some((condition, false)),
        _ => None,
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    /// `translate` adds the items of the block that each iteration makes.
    pub(super) fn dynamic(
        &mut self,
        block: &'t Block,
        translate: impl FnOnce(&mut Self, Occurrence<'t, 'a>, &mut Vec<Item<'a>>) -> Outcome<()>,
    ) -> Outcome<Option<Item<'a>>> {
        let (tree, body) = (self.tree, &block.body);
        let Some((kind, kind_span)) = self.label(block) else { return Ok(None) };
        self.only(body, "dynamic", &["for_each", "iterator", "labels"], &["content"]);
        let contents: Vec<&Block> = body.get_blocks("content").collect();
        let (Some(source), [content]) = (body.get_attribute("for_each"), &contents[..]) else {
            self.refuse(
                self.span(&block.ident),
                "a `dynamic` block needs `for_each` and one `content` block",
                None,
            );
            return Ok(Some(Item { kind: ItemKind::Error, span: self.span(block) }));
        };
        let iterator = body.get_attribute("iterator").map_or(kind, |iterator| {
            iterator.value.as_variable().map(|name| name.as_str()).unwrap_or_else(|| {
                self.refuse(
                    self.span(&iterator.value),
                    "`iterator` takes a name",
                    Some("write it without quotes".to_owned()),
                );
                kind
            })
        });

        let open = self.open_loop(
            &source.value,
            [(iterator, BindingRole::Key), (iterator, BindingRole::Value)],
        );
        // An iterator over one named value takes that name, so that `import` can drop the loop.
        if let ExprKind::List([Element::Value(Expr { kind: ExprKind::Name(name), .. })]) =
            open.source.kind
            && let [.., value, _] = &mut self.bindings[..]
        {
            value.name = name;
        }
        let label = body.get_attribute("labels").and_then(|labels| match &labels.value {
            Expression::Array(labels) if labels.len() <= 1 => {
                labels.get(0).map(|label| self.expression(label).node)
            }
            other => Some(self.refuse(
                self.span(other),
                "`labels` must be a list with one label",
                Some("write `labels = [name]`".to_owned()),
            )),
        });
        let occurrence = Occurrence {
            kind,
            kind_span,
            label,
            body: &content.body,
            span: self.span(*content),
            iterator: Some(iterator),
        };
        let mut items = Vec::new();
        translate(self, occurrence, &mut items)?;
        let (head, is_read) = self.close_loop(open);

        let kind = match switch(head.source).filter(|_| !is_read) {
            Some((condition, true)) => tree.when(condition, &items),
            Some((test, false)) => tree.when(tree.node(ExprKind::Not(test), test.span), &items),
            None => ItemKind::For(head, tree.slice(&items)),
        };
        Ok(Some(Item { kind, span: self.span(block) }))
    }

    pub(super) fn check_dynamic_labels(
        &self,
        block: &Block,
        made: Occurrence<'t, 'a>,
        takes_label: Option<bool>,
    ) {
        let kind = made.kind;
        let (span, message, help) = match (takes_label, block.body.get_attribute("labels")) {
            (Some(true), _) if made.label.is_none() => (
                made.kind_span,
                format!("each `{kind}` block takes one label"),
                "add `labels = [name]` beside `for_each`",
            ),
            (Some(false), Some(labels)) => (
                self.span(&labels.key),
                format!("each `{kind}` block takes no label"),
                "remove `labels`",
            ),
            _ => return,
        };
        self.refuse(span, message, Some(help.to_owned()));
    }
}
