//! Strings and heredocs, with their directives, strip marks and indentation.
//!
//! HCL strips and dedents a flat list of parts in which each line of a heredoc is a part of its own,
//! and the results depend on that. So the template is flattened in the same way first.

use hcl_edit::expr::Expression;
use hcl_edit::template::{
    Directive, Element as Written, ForTemplateExpr, HeredocTemplate, StringTemplate, Strip,
    Template,
};
use unicode_normalization::UnicodeNormalization;

use super::Translator;
use super::types::{Type, Typed};
use crate::lang::source::Span;
use crate::lang::syntax::ast::{Element, ExprKind, Piece};
use crate::nomad::convert::tree::Node;

enum Part<'t> {
    Text(String),
    Insert(&'t Expression),
    If(&'t Expression),
    Else,
    For(&'t ForTemplateExpr),
    End,
}

#[derive(Default)]
struct Parts<'t> {
    parts: Vec<Part<'t>>,
    strips_next: bool,
}

impl<'t> Parts<'t> {
    fn text(&mut self, text: &str) {
        let text = if std::mem::take(&mut self.strips_next) { text.trim_start() } else { text };
        self.parts.push(Part::Text(text.to_owned()));
    }

    fn control(&mut self, part: Part<'t>, strip: Strip) {
        if let (Some(Part::Text(text)), true) = (self.parts.last_mut(), strip.strip_start()) {
            text.truncate(text.trim_end().len());
        }
        self.parts.push(part);
        self.strips_next = strip.strip_end();
    }

    /// `heredoc` is the source, whose text is taken as written, since hcl-edit dedents differently.
    fn add(&mut self, template: &'t Template, heredoc: Option<&str>) {
        for element in template.iter() {
            match element {
                Written::Literal(text) => match heredoc.zip(hcl_edit::Span::span(text)) {
                    Some((source, span)) => {
                        let text = source[span].replace("$${", "${").replace("%%{", "%{");
                        text.split_inclusive('\n').for_each(|line| self.text(line));
                    }
                    None => self.text(text),
                },
                Written::Interpolation(insert) => {
                    self.control(Part::Insert(&insert.expr), insert.strip)
                }
                Written::Directive(directive) => match &**directive {
                    Directive::If(choice) => {
                        self.control(Part::If(&choice.if_expr.cond_expr), choice.if_expr.strip);
                        self.add(&choice.if_expr.template, heredoc);
                        if let Some(otherwise) = &choice.else_expr {
                            self.control(Part::Else, otherwise.strip);
                            self.add(&otherwise.template, heredoc);
                        }
                        self.control(Part::End, choice.endif_expr.strip);
                    }
                    Directive::For(each) => {
                        self.control(Part::For(&each.for_expr), each.for_expr.strip);
                        self.add(&each.for_expr.template, heredoc);
                        self.control(Part::End, each.endfor_expr.strip);
                    }
                },
            }
        }
    }

    /// Takes off the least indentation. Blank lines neither count nor change.
    fn dedent(&mut self) {
        let (mut starts_line, mut least) = (true, usize::MAX);
        let mut lines = Vec::new();
        for part in &mut self.parts {
            let Part::Text(text) = part else {
                least = if std::mem::take(&mut starts_line) { 0 } else { least };
                continue;
            };
            let is_blank = text.trim().is_empty() && text.ends_with('\n');
            if std::mem::replace(&mut starts_line, text.ends_with('\n')) && !is_blank {
                least = least.min(text.chars().take_while(|letter| letter.is_whitespace()).count());
                lines.push(text);
            }
        }
        lines.into_iter().for_each(|line| *line = line.chars().skip(least).collect());
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    /// HCL keeps every string in Unicode's composed form.
    pub(super) fn string(&self, text: &str, span: Span) -> Node<'a> {
        if text.is_ascii() {
            self.tree.text(text, span)
        } else {
            self.tree.text(&text.nfc().collect::<String>(), span)
        }
    }

    pub(super) fn quoted_template(
        &mut self,
        template: &'t StringTemplate,
        span: Span,
        wanted: Type<'a>,
    ) -> Typed<'a> {
        let mut parts = Parts::default();
        parts.add(template, None);
        match parts.parts[..] {
            // An interpolation alone is its value, of whatever type.
            [Part::Insert(only)] => self.expression_for(only, wanted),
            _ => {
                Typed { node: self.pieces(&mut parts.parts.into_iter(), span).0, of: Type::String }
            }
        }
    }

    pub(super) fn heredoc(&mut self, heredoc: &'t HeredocTemplate, span: Span) -> Typed<'a> {
        let mut parts = Parts::default();
        parts.add(&heredoc.template, Some(self.source));
        if self.source[span.range()].starts_with("<<-") {
            parts.dedent();
        }
        Typed { node: self.pieces(&mut parts.parts.into_iter(), span).0, of: Type::String }
    }

    /// The string up to the end of the directive that the parts are in, and whether `else` follows.
    fn pieces(&mut self, parts: &mut std::vec::IntoIter<Part<'t>>, span: Span) -> (Node<'a>, bool) {
        let (tree, start) = (self.tree, Span { end: span.start, ..span });
        let (mut pieces, mut text) = (Vec::new(), String::new());
        let has_else = loop {
            let value = match parts.next() {
                None | Some(Part::End) => break false,
                Some(Part::Else) => break true,
                Some(Part::Text(run)) => self.string(&run, span),
                Some(Part::Insert(expression)) => self.expression(expression).node,
                Some(Part::If(condition)) => {
                    let condition = self.expression_as(condition, Type::Bool).node;
                    let (then, has_else) = self.pieces(parts, condition.span);
                    let otherwise = if has_else {
                        self.pieces(parts, condition.span).0
                    } else {
                        tree.text("", condition.span)
                    };
                    tree.node(ExprKind::If(condition, then, otherwise), condition.span)
                }
                Some(Part::For(each)) => {
                    let (source, span) = (&each.collection_expr, self.span(&each.collection_expr));
                    let open = self.open_for(source, each.key_var.as_ref(), &each.value_var);
                    let body = Element::Value(self.pieces(parts, span).0);
                    let list = tree.comprehension(self.close_loop(open).0, body, span);
                    self.call_in("std", "join", &[list], span)
                }
            };
            match value.kind {
                ExprKind::Text(run) | ExprKind::Number(run) => text += run,
                // A path in the home folder, which reads better as part of this string.
                ExprKind::Template(&[home @ Piece::Insert(_), Piece::Text(rest, _)]) => {
                    let before = std::mem::replace(&mut text, rest.to_owned());
                    pieces.extend([Piece::Text(tree.arena.alloc_str(&before), start), home]);
                }
                _ => pieces.extend([
                    Piece::Text(tree.arena.alloc_str(&std::mem::take(&mut text)), start),
                    Piece::Insert(value),
                ]),
            }
        };
        if pieces.is_empty() {
            return (tree.text(&text, span), has_else);
        }
        pieces.push(Piece::Text(tree.arena.alloc_str(&text), start));
        (tree.template(&pieces, span), has_else)
    }
}
