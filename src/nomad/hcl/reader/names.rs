//! HCL keeps locals, loop variables and functions apart. The language has one set of names.

use hcl_edit::expr::{Expression, Object, ObjectKey, TraversalOperator};
use hcl_edit::structure::{Attribute, Block, Body, Structure};
use hcl_edit::visit::{self, Visit};
use hcl_edit::{Decorated, Ident};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Translator;
use super::types::{Type, Typed};
use crate::lang::diagnostic::Advice;
use crate::lang::diagnostic::words;
use crate::lang::source::Span;
use crate::lang::stack::with_stack;
use crate::lang::syntax::ast::{Item, ItemKind, Loop};
use crate::nomad::convert::steps_to_suggest;
use crate::nomad::convert::tree::Node;

/// Keywords, and the names of the prelude that translated code uses.
const RESERVED: &str = "if then else for in with fn import let assert warn unset at as self null true false \
    var hcl std stanza str len range keys values Any Bool String Number List Map";

/// A name's type may have one part for each byte of its value's text, and this many more.
const SPARE_TYPE_PARTS: usize = 2000;

pub struct Local<'t, 'a> {
    name: &'a str,
    attribute: &'t Attribute,
    /// None until it is translated.
    value: Option<Typed<'a>>,
}

pub struct Binding<'t, 'a> {
    pub written: &'t str,
    pub role: BindingRole,
    pub name: &'a str,
    pub of: Type<'a>,
    pub is_used: bool,
    /// Whether it tells one turn of its loop from the others.
    pub is_key: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingRole {
    Plain,
    /// The `.key` or the `.value` of a `dynamic` block's iterator.
    Key,
    Value,
}

/// A loop whose variables are in scope.
pub struct OpenLoop<'a> {
    pub source: Node<'a>,
    is_set: bool,
}

/// Finds the locals that are read beside a field of the same name which is not made from them. As
/// a `let`, such a local would seem to be that field.
#[derive(Default)]
struct HiddenFields {
    names: FxHashSet<String>,
    /// For each name, how often `local.NAME` has been read so far.
    reads: FxHashMap<String, usize>,
}

impl HiddenFields {
    fn reads_of(&self, name: &str) -> usize {
        self.reads.get(name).copied().unwrap_or(0)
    }

    /// Visits the parts of one pair of braces, each of which may write a field.
    fn braces<T>(&mut self, parts: Vec<(&str, T)>, visit: impl Fn(&mut Self, T)) {
        let mut unrelated =
            Vec::from_iter(parts.iter().map(|(name, _)| Some((*name, self.reads_of(name)))));
        for (index, (name, part)) in parts.into_iter().enumerate() {
            let before = self.reads_of(name);
            with_stack(|| visit(self, part));
            unrelated[index].take_if(|_| self.reads_of(name) > before);
        }
        for (name, before) in unrelated.into_iter().flatten() {
            if self.reads_of(name) > before {
                self.names.insert(name.to_owned());
            }
        }
    }
}

impl Visit for HiddenFields {
    fn visit_body(&mut self, body: &Body) {
        let parts = body.iter().map(|part| match part {
            Structure::Attribute(attribute) => (attribute.key.as_str(), part),
            Structure::Block(block) => match block.labels.first() {
                None => (block.ident.as_str(), part),
                Some(label) if block.has_ident("dynamic") => (label.as_str(), part),
                Some(_) => ("", part),
            },
        });
        self.braces(parts.collect(), Self::visit_structure);
    }

    fn visit_object(&mut self, object: &Object) {
        let parts = object.iter().map(|(key, value)| match key {
            ObjectKey::Ident(name) => (name.as_str(), (key, value)),
            ObjectKey::Expression(name) => (name.as_str().unwrap_or_default(), (key, value)),
        });
        self.braces(parts.collect(), |this, (key, value)| this.visit_object_item(key, value));
    }

    fn visit_expr(&mut self, expression: &Expression) {
        if let Some(path) = expression.as_traversal()
            && path.expr.as_variable().is_some_and(|root| root.as_str() == "local")
            && let Some(TraversalOperator::GetAttr(name)) =
                path.operators.first().map(|it| it.value())
        {
            *self.reads.entry(name.as_str().to_owned()).or_default() += 1;
        }
        with_stack(|| visit::visit_expr(self, expression));
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn fresh_name(&self, wanted: &str) -> &'a str {
        let mut name: String = wanted
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' })
            .collect();
        if words::segment(&name) != name {
            name = name.replace('-', "_");
        }
        let is_taken = |name: &str| {
            RESERVED.split_whitespace().any(|word| word == name)
                || self.local_names.contains(name)
                || self.bindings.iter().any(|binding| binding.name == name)
        };
        let marked = (0..4).map(|marks| name.clone() + &"_".repeat(marks));
        let first_number = self.local_names.len() + self.bindings.len();
        let numbered = (first_number..).map(|number| format!("{name}_{number}"));
        let free = marked.chain(numbered).find(|name| !is_taken(name));
        self.tree.arena.alloc_str(&free.unwrap_or_default())
    }

    /// Refers to a name of the prelude, through an alias if a field of the same name would hide it.
    pub(super) fn global(&mut self, name: &'static str, span: Span) -> Node<'a> {
        let (source, arena) = (self.source, self.tree.arena);
        let is_key = |(at, _): (usize, &str)| {
            let starts_word = !source[..at].ends_with(|letter: char| {
                letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.')
            });
            starts_word
                && source[at + name.len()..]
                    .trim_start_matches(['"', ' ', '\t'])
                    .starts_with(['=', ':', '{'])
        };
        let alias = self.globals.entry(name).or_insert_with(|| {
            source
                .match_indices(name)
                .any(is_key)
                .then(|| &*arena.alloc_str(&format!("prelude_{name}")))
        });
        self.tree.variable(alias.unwrap_or(name), span)
    }

    pub(super) fn aliases(&self) -> Vec<Item<'a>> {
        let span = Span::new(self.file, 0..0);
        let alias = |(name, alias): (&&str, &Option<&str>)| {
            Some(self.binding((*alias)?, span, self.tree.variable(name, span)))
        };
        self.globals.iter().filter_map(alias).collect()
    }

    /// `std.name(…)` or `hcl.name(…)`
    pub(super) fn call_in(
        &mut self,
        module: &'static str,
        name: &str,
        arguments: &[Node<'a>],
        span: Span,
    ) -> Node<'a> {
        let module = self.global(module, span);
        self.tree.call(self.tree.access(module, name, span), arguments, span)
    }

    fn binding(&self, name: &str, span: Span, value: Node<'a>) -> Item<'a> {
        let kind = ItemKind::Let { name: self.tree.name(name, span), contract: None, value };
        Item { kind, span: span.to(value.span) }
    }

    pub(super) fn declare_locals(&mut self, body: &'t Body) {
        let mut hidden = HiddenFields::default();
        body.get_blocks("locals").for_each(|block| visit::visit_body(&mut hidden, &block.body));
        body.get_blocks("job").for_each(|block| hidden.visit_body(&block.body));
        for attribute in body.get_blocks("locals").flat_map(|block| block.body.attributes()) {
            let key = attribute.key.as_str();
            let prefix = if hidden.names.contains(key) { "local_" } else { "" };
            let name = self.fresh_name(&format!("{prefix}{key}"));
            self.local_names.insert(name);
            match self.locals.get(key) {
                Some(first) => {
                    self.repeated(key, self.span(&attribute.key), self.span(&first.attribute.key))
                }
                None => drop(self.locals.insert(key, Local { name, attribute, value: None })),
            }
        }
    }

    pub(super) fn locals_block(&mut self, block: &'t Block) -> Vec<Item<'a>> {
        self.no_label(block, None);
        self.no_blocks(&block.body, "locals");
        let mut items = Vec::new();
        for attribute in block.body.attributes() {
            if let Some(index) = self
                .locals
                .get_index_of(attribute.key.as_str())
                .filter(|index| std::ptr::eq(self.locals[*index].attribute, attribute))
            {
                let value = self.local_value(index).node;
                items.push(self.binding(self.locals[index].name, self.span(&attribute.key), value));
            }
        }
        self.hoist(items, self.span(block).start)
    }

    fn type_for_name(&self, of: Type<'a>, value: Span) -> Type<'a> {
        of.within(SPARE_TYPE_PARTS + value.range().len(), self.tree.arena)
    }

    fn local_value(&mut self, index: usize) -> Typed<'a> {
        if let Some(value) = self.locals[index].value {
            return value;
        }
        // A local that refers to itself finds this placeholder, and the evaluator reports the
        // cycle.
        let expression: &'t Expression = &self.locals[index].attribute.value;
        let node = self.tree.variable(self.locals[index].name, self.span(expression));
        self.locals[index].value = Some(Typed { node, of: Type::Unknown });
        let bindings = std::mem::take(&mut self.bindings);
        let is_tolerant = std::mem::take(&mut self.is_tolerant);
        let mut value = with_stack(|| self.expression(expression));
        value.of = self.type_for_name(value.of, node.span);
        self.is_tolerant = is_tolerant;
        (self.bindings, self.locals[index].value) = (bindings, Some(value));
        value
    }

    /// Nomad overlooks an undeclared name in `try`, in `can`, and in the branch that is not taken.
    pub(super) fn tolerating<T>(&mut self, translate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_tolerant, true);
        let translated = translate(self);
        self.is_tolerant = outer;
        translated
    }

    pub(super) fn undeclared(
        &mut self,
        span: Span,
        message: String,
        help: Option<Advice>,
    ) -> Typed<'a> {
        let node = if self.is_tolerant {
            let message = [Some(message), help.map(|advice| advice.help)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("; ");
            self.call_in("std", "fail", &[self.tree.text(&message, span)], span)
        } else {
            self.advise(span, message, help)
        };
        Typed { node, of: Type::Unknown }
    }

    pub(super) fn local(&mut self, name: &str, span: Span) -> Typed<'a> {
        let Some(index) = self.locals.get_index_of(name) else {
            _ = self.spend(steps_to_suggest(self.locals.len()), span);
            let known: Vec<&str> = self.locals.keys().copied().collect();
            let help = words::suggest(name, &known, "the locals are");
            return self.undeclared(span, format!("there is no local `{name}`"), help);
        };
        Typed {
            of: self.local_value(index).of,
            node: self.tree.variable(self.locals[index].name, span),
        }
    }

    pub(super) fn bound(
        &mut self,
        written: &str,
        role: BindingRole,
        span: Span,
    ) -> Option<Typed<'a>> {
        let mut named =
            self.bindings.iter_mut().rev().filter(|it| it.written == written).peekable();
        // The innermost binding of the name hides the others, whether it is an iterator or not.
        let is_plain = named.peek()?.role == BindingRole::Plain;
        let binding = named.find(|binding| binding.role == role);
        let binding = binding.filter(|_| is_plain == (role == BindingRole::Plain))?;
        binding.is_used = true;
        Some(Typed { node: self.tree.variable(binding.name, span), of: binding.of })
    }

    /// Brings a loop's variables into scope. HCL goes through a map in the order of its keys.
    pub(super) fn open_loop(
        &mut self,
        source: &'t Expression,
        [key, value]: [(&'t str, BindingRole); 2],
    ) -> OpenLoop<'a> {
        let Typed { mut node, of } = self.expression(source);
        let of = of.without_null();
        // An input may be given in any order, whatever its type says.
        let is_own = source.is_object()
            || source
                .as_traversal()
                .and_then(|path| path.expr.as_variable())
                .is_some_and(|root| root.as_str() == "local");
        let is_in_order = of.is_list()
            || is_own
                && matches!(of, Type::Object(fields) if fields.is_sorted_by_key(|(name, _)| *name))
                && self.spend(self.inputs.len() / 8, node.span).is_ok()
                && self.inputs.values().all(|(of, _)| !matches!(of, Type::Object(_)));
        if !is_in_order {
            node = self.call_in("hcl", "sorted", &[node], node.span);
        }
        let (name, element, is_set) =
            (self.fresh_name(value.0), of.element(self.tree.arena), matches!(of, Type::Set(_)));
        let element = self.type_for_name(element, node.span);
        self.bindings.push(Binding {
            written: value.0,
            role: value.1,
            name,
            of: element,
            is_used: false,
            is_key: false,
        });
        let suffix = if of.is_list() { "index" } else { "key" };
        let wanted = match key.1 {
            BindingRole::Key => format!("{}_{suffix}", key.0),
            _ => key.0.to_owned(),
        };
        let (name, of) = match of {
            Type::Set(_) => (name, element),
            Type::List(_) => (self.fresh_name(&wanted), Type::Number),
            Type::Map(_) | Type::Object(_) => (self.fresh_name(&wanted), Type::String),
            _ => (self.fresh_name(&wanted), Type::Scalar),
        };
        // Where the key and the value have the same name, the name means the value.
        let written = if key == value { "" } else { key.0 };
        self.bindings.push(Binding {
            written,
            role: key.1,
            name,
            of,
            is_used: false,
            is_key: true,
        });
        OpenLoop { source: node, is_set }
    }

    /// The loop of a `for` expression or directive.
    pub(super) fn open_for(
        &mut self,
        source: &'t Expression,
        key: Option<&'t Decorated<Ident>>,
        value: &'t Ident,
    ) -> OpenLoop<'a> {
        let names = [key.map_or("", |key| key.as_str()), value.as_str()];
        self.open_loop(source, names.map(|name| (name, BindingRole::Plain)))
    }

    /// The loop's head, and whether its variables were read.
    pub(super) fn close_loop(
        &mut self,
        OpenLoop { source, is_set }: OpenLoop<'a>,
    ) -> (&'a Loop<'a>, bool) {
        let bindings = self.bindings.split_off(self.bindings.len() - 2);
        let (value, key) = (&bindings[0], &bindings[1]);
        let name = |binding: &Binding| self.tree.name(binding.name, source.span);
        let head =
            Loop { key: (key.is_used && !is_set).then(|| name(key)), value: name(value), source };
        (self.tree.arena.alloc(head), key.is_used || value.is_used)
    }
}
