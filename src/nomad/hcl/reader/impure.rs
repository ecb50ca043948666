//! Calls whose result is not decided by the files: `uuidv4`, `bcrypt`, and paths that start with `~`.
//!
//! A `.jl` file cannot make such a value, so for `import` each becomes an input.

use hcl_edit::expr::FuncCall;

use super::Translator;
use super::types::Typed;
use crate::lang::source::Span;
use crate::lang::syntax::ast::{ExprKind, Field, Item, ItemKind, Piece};

use crate::nomad::convert::tree::Node;

const HOME: &str = "home";

/// An input that stands for a call.
pub struct MadeInput<'a> {
    name: &'a str,
    /// The name that it would have, were that free.
    wanted: &'static str,
    /// Whether it has a value for each turn of a loop.
    is_map: bool,
    /// The first call that it stands for.
    call: Span,
}

impl<'t, 'a> Translator<'t, 'a> {
    /// The whole call, if it is one of these and needs a form of its own.
    pub(super) fn impure_call(
        &mut self,
        call: &'t FuncCall,
        arguments: &[Typed<'a>],
        span: Span,
    ) -> Option<Node<'a>> {
        let (tree, name) = (self.tree, call.name.name.as_str());
        let nodes = Vec::from_iter(arguments.iter().map(|argument| argument.node));
        match name {
            _ if call.args.expand_final() => None,
            "uuidv4" | "bcrypt" if self.made_inputs.is_some() => {
                Some(self.random_input(name, span))
            }
            "uuidv4" | "bcrypt" => {
                let made = self.call_in("hcl", name, &nodes[..nodes.len().min(2)], span);
                // The turns of a loop share what reads none of its variables.
                let turns = self.turns(span);
                let unread = self.fresh_name("_turns");
                Some(if turns.is_empty() {
                    made
                } else {
                    tree.with_name(unread, tree.list(&turns, span), made)
                })
            }
            "pathexpand" | "file" | "filebase64" | "fileexists" if self.made_inputs.is_some() => {
                let path = self.with_home(nodes[0], name == "pathexpand", span)?;
                Some(if name == "pathexpand" {
                    path
                } else {
                    self.call_in("hcl", name, &[path], span)
                })
            }
            _ => None,
        }
    }

    /// The key of each loop around the current place.
    fn turns(&mut self, span: Span) -> Vec<Node<'a>> {
        let keys = self.bindings.iter_mut().filter(|binding| binding.is_key);
        let read = keys.map(|key| {
            key.is_used = true;
            self.tree.variable(key.name, span)
        });
        read.collect()
    }

    fn random_input(&mut self, function: &str, span: Span) -> Node<'a> {
        let turns = self.turns(span);
        let name = match (function, turns.is_empty()) {
            ("uuidv4", true) => "uuid",
            ("uuidv4", false) => "uuids",
            (_, true) => "bcrypt_hash",
            (_, false) => "bcrypt_hashes",
        };
        let input = self.new_input(name, !turns.is_empty(), span);
        if turns.is_empty() {
            return input;
        }
        let pieces = turns.iter().flat_map(|key| [Piece::Text(".", span), Piece::Insert(key)]);
        let key = self.tree.template(&Vec::from_iter(pieces.skip(1)), span);
        self.tree.node(ExprKind::Index(input, key), span)
    }

    /// The path with the input for the home folder in place of its `~`.
    fn with_home(&mut self, path: Node<'a>, is_expanded: bool, span: Span) -> Option<Node<'a>> {
        let pieces = match path.kind {
            ExprKind::Text(text) => vec![Piece::Text(text, path.span)],
            ExprKind::Template(pieces @ [Piece::Text(text, _), ..]) if !text.is_empty() => {
                pieces.to_vec()
            }
            // A computed path may come from a default or a local.
            _ if self.source.contains("\"~/") || is_expanded && self.source.contains("\"~\"") => {
                let home = self.new_input(HOME, false, span);
                return Some(self.call_in("hcl", "pathexpand", &[path, home], span));
            }
            _ => return None,
        };
        let [Piece::Text(text, start), ref others @ ..] = pieces[..] else { return None };
        let rest =
            text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        let home = self.new_input(HOME, false, span);
        let pieces = [&[Piece::Insert(home), Piece::Text(rest, start)], others].concat();
        Some(if rest.is_empty() && others.is_empty() {
            home
        } else {
            self.tree.template(&pieces, path.span)
        })
    }

    /// A read of an input under a name that is free. There is only one home folder.
    fn new_input(&mut self, wanted: &'static str, is_map: bool, span: Span) -> Node<'a> {
        let (declared, made) = (&self.inputs, self.made_inputs.get_or_insert_default());
        let name = made
            .iter()
            .find(|input| input.wanted == wanted && (wanted == HOME || input.call == span))
            .map(|input| input.name);
        let name = name.unwrap_or_else(|| {
            let numbered = (made.iter().filter(|it| it.wanted == wanted).count().max(1) + 1..)
                .map(|number| format!("{wanted}_{number}"));
            let is_free = |name: &String| {
                !declared.contains_key(name.as_str()) && made.iter().all(|input| input.name != name)
            };
            let name = [wanted.to_owned()].into_iter().chain(numbered).find(is_free);
            let name = &*self.tree.arena.alloc_str(&name.unwrap_or_default());
            made.push(MadeInput { name, wanted, is_map, call: span });
            name
        });
        _ = self.spend(self.made_inputs.as_ref().map_or(0, Vec::len), span);
        let inputs = self.global("var", span);
        self.tree.access(inputs, name, span)
    }

    /// The declarations of the inputs that were made, to stand at the top of the file.
    pub(super) fn made_declarations(&mut self) -> Vec<Item<'a>> {
        let (tree, span) = (self.tree, Span::new(self.file, 0..0));
        let declare = |input: MadeInput<'a>| {
            let mut contract = tree.variable("String", span);
            if input.is_map {
                let map = tree.call(tree.variable("Map", span), &[contract], span);
                contract = tree.call(
                    tree.access(tree.variable("std", span), "required", span),
                    &[map],
                    span,
                );
            }
            let path =
                tree.slice(&[tree.segment("var", span), tree.segment(input.name, input.call)]);
            let field = Field { path, contract: Some(contract), value: None };
            Item { kind: ItemKind::Field(field), span }
        };
        self.made_inputs.take().unwrap_or_default().into_iter().map(declare).collect()
    }
}
