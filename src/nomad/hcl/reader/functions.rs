//! Calls. A function becomes the one of the same name in `hcl`, or the language's own syntax where
//! the types show that it means the same.

use hcl_edit::expr::{Expression, FuncCall, TraversalOperator};

use super::types::{Type, Typed};
use super::unrendered::is_nomads;
use super::{Context, Translator};
use crate::lang::diagnostic::{Problem, words};
use crate::lang::source::Span;
use crate::lang::syntax::ast::{Arithmetic, ExprKind, Operator};
use crate::nomad::convert::steps_to_suggest;
use crate::nomad::convert::tree::Node;
use crate::nomad::hcl::find_file;
use crate::nomad::problems::MISREAD_HCL;
use crate::nomad::text::interpolation::placeholders;

/// Each function's fixed arguments, and whether any number more may follow.
const SIGNATURES: &[(usize, bool, &str)] = &[
    (0, false, "uuidv4"),
    (
        0,
        true,
        "coalesce coalescelist concat max merge min range setintersection setproduct setunion try",
    ),
    (
        1,
        false,
        "abs abspath base64decode base64encode basename can ceil chomp cidrnetmask compact csvdecode dirname \
        distinct file filebase64 fileexists flatten floor jsondecode jsonencode keys length lower md5 pathexpand \
        reverse sha1 sha256 sha512 signum sort strlen strrev title trimspace upper urlencode values yamldecode yamlencode",
    ),
    (1, true, "bcrypt cidrsubnets format formatlist join"),
    (
        2,
        false,
        "chunklist cidrhost contains convert element fileset formatdate indent index log parseint pow \
        rsadecrypt split timeadd trim trimprefix trimsuffix uuidv5 zipmap",
    ),
    (3, false, "cidrsubnet lookup regex_replace replace slice substr"),
];

/// Each function's name, its fixed arguments, and whether more may follow.
pub fn functions() -> impl Iterator<Item = (&'static str, usize, bool)> {
    SIGNATURES.iter().flat_map(|&(fixed, is_variadic, names)| {
        names.split_whitespace().map(move |name| (name, fixed, is_variadic))
    })
}

/// The functions whose result depends on the letters of a string, which is their first argument
/// except in `split`. Those that only pass it on, such as `format`, are left out.
const READS_TEXT: &str = "abspath base64decode base64encode basename dirname fileexists lower md5 \
    regex_replace replace sha1 sha256 sha512 split strlen strrev substr title trim trimprefix \
    trimsuffix upper urlencode";

fn result_type<'a>(name: &str, arguments: &[Typed<'a>], arena: &'a bumpalo::Bump) -> Type<'a> {
    let types = || arguments.iter().map(|argument| argument.of);
    let of = |index: usize| arguments.get(index).map_or(Type::Unknown, |argument| argument.of);
    let elements = || &*arena.alloc(Type::any_of(types().map(|of| of.element(arena)), arena));
    match name {
        "can" | "contains" | "fileexists" => Type::Bool,
        "abs" | "ceil" | "floor" | "length" | "log" | "max" | "min" | "parseint" | "pow"
        | "signum" | "strlen" => Type::Number,
        "cidrsubnets" | "compact" | "formatlist" | "keys" | "sort" | "split" => {
            Type::List(&Type::String)
        }
        "range" => Type::List(&Type::Number),
        "fileset" => Type::Set(&Type::String),
        "csvdecode" => Type::List(&Type::Map(&Type::String)),
        "chunklist" | "flatten" | "setproduct" => Type::List(&Type::Unknown),
        "coalescelist" | "concat" => Type::List(elements()),
        "setintersection" | "setunion" => Type::Set(elements()),
        "merge" => Type::Map(elements()),
        "distinct" | "slice" | "values" => Type::List(arena.alloc(of(0).element(arena))),
        "zipmap" => Type::Map(arena.alloc(of(1).element(arena))),
        "element" | "index" => of(0).element(arena),
        "lookup" => of(0).element(arena).or(of(2), arena),
        "try" => Type::any_of(types(), arena),
        "coalesce" => Type::any_of(types(), arena).without_null(),
        "jsondecode" | "yamldecode" => Type::Unknown,
        _ => Type::String,
    }
}

impl<'t, 'a> Translator<'t, 'a> {
    pub(super) fn function_call(&mut self, call: &'t FuncCall, span: Span) -> Typed<'a> {
        let (tree, name, name_span) =
            (self.tree, call.name.name.as_str(), self.span(&call.name.name));
        let failed = |node| Typed { node, of: Type::Unknown };
        if let Context::Constant(place) = self.context {
            let help = "work it out in the job's `locals`".to_owned();
            return self.undeclared(
                span,
                format!("{place} cannot call a function"),
                Some(help.into()),
            );
        }
        let signature = functions().find(|(known, ..)| *known == name);
        let Some((_, fixed, is_variadic)) = signature.filter(|_| call.name.namespace.is_empty())
        else {
            _ = self.spend(steps_to_suggest(100), span);
            let help = words::did_you_mean(name, functions().map(|(known, ..)| known));
            return failed(self.advise(name_span, format!("Nomad has no function `{name}`"), help));
        };
        let (count, is_expanded) = (call.args.len(), call.args.expand_final());
        if !is_expanded && (count < fixed || count > fixed && !is_variadic) {
            let message = format!(
                "`{name}` takes {}{}",
                if is_variadic { "at least " } else { "" },
                words::count(fixed, "argument")
            );
            return failed(self.refuse(span, format!("{message}, but is given {count}"), None));
        }
        if let ("convert", Some(value), Some(wanted)) = (name, call.args.get(0), call.args.get(1)) {
            let (value, of) = (self.expression(value).node, self.stated_type(wanted));
            let arguments = [value, self.exact_type_value(wanted, span)];
            return Typed { node: self.call_in("hcl", name, &arguments, span), of };
        }

        let copies_before = self.copied_lists;
        let mut arguments: Vec<Typed> =
            call.args.iter().map(|argument| self.expression(argument)).collect();
        self.warn_of_runtime_variable(name, &arguments, span);
        if let ("lookup", [map, _, fallback]) = (name, &mut arguments[..])
            && let Type::Map(element) = map.of.without_null()
            && call.args.get(0).is_some_and(|map| self.has_stated_type(map))
        {
            *fallback = self.convert(*fallback, *element);
        }
        let mut nodes: Vec<Node> = arguments.iter().map(|argument| argument.node).collect();
        let unknown = [Typed { of: Type::Unknown, node: tree.node(ExprKind::Null, span) }; 3];
        let of = result_type(name, if is_expanded { &unknown } else { &arguments }, tree.arena);
        if let Some(node) = self.impure_call(call, &arguments, span) {
            return Typed { node, of };
        }
        if !is_expanded && let Some(node) = self.plainer(name, &arguments, span) {
            return Typed { node, of };
        }
        let mut spread = nodes.pop_if(|_| is_expanded);
        let mut named_list = None;
        if let Some(mut list) = spread.filter(|_| nodes.len() < fixed) {
            // The list is written out for each argument. Copies of copies would grow exponentially.
            if self.copied_lists > copies_before {
                let name = self.fresh_name("arguments");
                named_list = Some((name, std::mem::replace(&mut list, tree.variable(name, span))));
            }
            self.copied_lists += 1;
            let missing = fixed - nodes.len();
            nodes.extend(
                (0..missing)
                    .map(|index| tree.node(ExprKind::Index(list, tree.number(index, span)), span)),
            );
            spread = Some(self.call_in("std", "slice", &[list, tree.number(missing, span)], span));
        }
        if is_variadic && name != "bcrypt" {
            let rest = nodes.split_off(fixed);
            let listed = tree.list(&rest, span);
            nodes.push(spread.map_or(listed, |spread| {
                if rest.is_empty() { spread } else { self.sum(&[listed, spread], span) }
            }));
        }
        nodes.truncate(if name == "bcrypt" { 1 } else { nodes.len() });
        let call = self.call_in("hcl", name, &nodes, span);
        Typed { node: named_list.map_or(call, |(name, list)| tree.with_name(name, list, call)), of }
    }

    /// A function runs when the file is read, so it gets the text `${NOMAD_…}` and not its value.
    fn warn_of_runtime_variable(&self, name: &str, arguments: &[Typed<'a>], span: Span) {
        let subject = arguments.get(usize::from(name == "split")).map(|it| &it.node.kind);
        if let Some(&ExprKind::Text(text)) = subject
            && let Some((variable, bytes)) = placeholders(text).next()
            && bytes.len() == text.len()
            && is_nomads(variable)
            && READS_TEXT.split_whitespace().any(|known| known == name)
        {
            let message =
                format!("`{name}` gets the text `{text}`, since only the node knows its value");
            let problem = Problem::new(MISREAD_HCL, message)
                .at(span, "this runs when the file is read")
                .help("work it out on the node, in a `template` or in the task's own command");
            self.machine.complain(problem.warning());
        }
    }

    /// Only a stated type makes a map. What is computed is an object, whose fields may differ.
    fn has_stated_type(&self, value: &Expression) -> bool {
        let Expression::Traversal(path) = value else {
            return value.as_func_call().is_some_and(|call| call.name.name.as_str() == "convert");
        };
        match (path.expr.as_variable(), path.operators.first().map(|step| step.value())) {
            (Some(root), Some(TraversalOperator::GetAttr(name))) if root.as_str() == "var" => {
                self.inputs.get(name.as_str()).is_some_and(|(_, is_stated)| *is_stated)
            }
            _ => false,
        }
    }

    /// The path of a text import that reads what `file(path)` does. None if it would read other
    /// text: Nomad takes the bytes as they are, where an import obeys a byte-order mark.
    fn as_import(&mut self, path: &'a str, span: Span) -> Option<&'a str> {
        if let Some(import) = self.probed_files.get(path) {
            return *import;
        }
        let found = find_file(self.machine, path, self.machine.sources.site(span));
        let bytes = found.content.unwrap_or_default();
        _ = self.spend(bytes.len() / 16, span);
        let differs = encoding_rs::Encoding::for_bom(&bytes).is_some() || bytes.contains(&0);
        let import = (!differs).then(|| &*self.tree.arena.alloc_str(&found.from_caller));
        self.probed_files.insert(path, import);
        import
    }

    fn sum(&self, terms: &[Node<'a>], span: Span) -> Node<'a> {
        let add = Operator::Arithmetic(Arithmetic::Add);
        terms[1..].iter().fold(terms[0], |sum, term| self.tree.binary(add, [sum, term], span))
    }

    fn plainer(&mut self, name: &str, arguments: &[Typed<'a>], span: Span) -> Option<Node<'a>> {
        let (tree, arena) = (self.tree, self.tree.arena);
        let nodes: Vec<Node> = arguments.iter().map(|argument| argument.node).collect();
        let all = |of: Type<'a>| {
            !arguments.is_empty() && arguments.iter().all(|argument| argument.of == of)
        };
        let is_word = |node: Node| matches!(node.kind, ExprKind::Text(text) if !text.is_empty());
        let shared = Type::any_of(arguments.iter().map(|one| one.of.element(arena)), arena);
        let is_uniform = matches!(shared, Type::Nothing | Type::String | Type::Number | Type::Bool);
        let (name, nodes) = match (name, arguments) {
            ("file", [Typed { node, .. }]) => {
                let ExprKind::Text(path) = node.kind else { return None };
                let path = Some(path).filter(|path| !path.starts_with(['~', '@']))?;
                let path = self.as_import(path, span)?;
                return Some(tree.node(ExprKind::Import { path, as_text: true }, span));
            }
            ("length", [only]) if only.of.is_list() || matches!(only.of, Type::Map(_)) => {
                return Some(tree.call(self.global("len", span), &nodes, span));
            }
            ("concat", [_, ..])
                if is_uniform && arguments.iter().all(|list| matches!(list.of, Type::List(_))) =>
            {
                return Some(self.sum(&nodes, span));
            }
            ("contains", [list, part]) if list.of.is_list() => {
                return Some(tree.binary(Operator::In, [part.node, list.node], span));
            }
            ("md5" | "sha1" | "sha256" | "sha512", _) if all(Type::String) => (name, nodes),
            ("abs" | "ceil" | "floor", _) if all(Type::Number) => (name, nodes),
            ("min" | "max", _) if all(Type::Number) => (name, vec![tree.list(&nodes, span)]),
            ("trimspace", _) if all(Type::String) => ("trim", nodes),
            ("trimprefix", _) if all(Type::String) => ("trim_prefix", nodes),
            ("trimsuffix", _) if all(Type::String) => ("trim_suffix", nodes),
            ("base64encode", _) if all(Type::String) => ("base64", nodes),
            ("replace", _) if all(Type::String) && is_word(nodes[1]) => (name, nodes),
            ("split", _) if all(Type::String) && is_word(nodes[0]) => {
                (name, vec![nodes[1], nodes[0]])
            }
            ("join", [separator, list]) if separator.of == Type::String && list.of.is_list() => {
                (name, vec![list.node, separator.node])
            }
            ("distinct", [list]) if list.of.is_list() && is_uniform => ("unique", nodes),
            ("lookup", [map, key, fallback])
                if map.of.is_record()
                    && key.of == Type::String
                    && map.of.element(arena) == fallback.of =>
            {
                ("get", nodes)
            }
            _ => return None,
        };
        Some(self.call_in("std", name, &nodes, span))
    }
}
