//! Programs that are well typed by construction: the checker takes them, and `fmt` keeps them.

use fastrand::Rng;

use super::{evaluate, percent_of, pick, readers};

#[derive(Clone, PartialEq)]
enum Type {
    Int,
    Text,
    Bool,
    Enum,
    Nullable(Box<Type>),
    List(Box<Type>),
    /// A schema's name, and its fields.
    Record(String, Vec<Typed>),
}

/// A name or a path, and its type.
type Typed = (String, Type);

impl Type {
    fn contract(&self) -> String {
        match self {
            Type::Int => "Int".into(),
            Type::Text => "String".into(),
            Type::Bool => "Bool".into(),
            Type::Enum => "(\"a\" | \"b\")".into(),
            Type::Nullable(inner) => format!("{}?", inner.contract()),
            Type::List(element) => format!("List({})", element.contract()),
            Type::Record(name, _) => name.clone(),
        }
    }
}

/// The scope, with a path and all the fields below it.
fn binding(scope: &[Typed], path: &str, own: &Type) -> Vec<Typed> {
    let mut scope = [scope, &[(path.to_owned(), own.clone())]].concat();
    if let Type::Record(_, fields) = own {
        for (name, field) in fields {
            scope = binding(&scope, &format!("{path}.{name}"), field);
        }
    }
    scope
}

struct Generator<'a> {
    random: &'a mut Rng,
    names: usize,
    schemas: Vec<Type>,
    functions: Vec<(Typed, Vec<Typed>)>,
}

impl Generator<'_> {
    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn any_type(&mut self) -> Type {
        let plain = match self.random.u8(..5) {
            0 | 1 if !self.schemas.is_empty() => pick(self.random, &self.schemas),
            _ => pick(self.random, &[Type::Int, Type::Int, Type::Text, Type::Bool, Type::Enum]),
        };
        match self.random.u8(..6) {
            0 | 1 => Type::Nullable(plain.into()),
            2 => Type::List(plain.into()),
            _ => plain,
        }
    }

    fn typed_names(&mut self, prefix: &str) -> Vec<Typed> {
        (0..self.random.u8(2..4)).map(|_| (self.name(prefix), self.any_type())).collect()
    }

    /// A contract, or nothing, which leaves the type to be inferred.
    fn annotation(&mut self, own: &Type) -> String {
        if self.random.u8(..3) == 0 { String::new() } else { format!(": {}", own.contract()) }
    }

    fn expression(&mut self, wanted: &Type, scope: &[Typed], depth: u8) -> String {
        let known =
            self.random.choice(scope.iter().filter(|(_, own)| own == wanted).collect::<Vec<_>>());
        let Some(depth) = depth.checked_sub(1) else {
            return known
                .map_or_else(|| self.construct(wanted, scope, 0), |(path, _)| path.clone());
        };
        let special = match self.random.u8(..9) {
            0 => known.map(|(path, _)| path.clone()),
            1 => {
                let [test, yes, no] =
                    [&Type::Bool, wanted, wanted].map(|own| self.expression(own, scope, depth));
                Some(format!("(if {test} then {yes} else {no})"))
            }
            2 | 3 => self.null_test(wanted, scope, depth),
            4 | 5 => self.call(wanted, scope, depth),
            6 if !matches!(wanted, Type::Nullable(_)) => {
                let [left, right] = [&Type::Nullable(wanted.clone().into()), wanted]
                    .map(|own| self.expression(own, scope, depth));
                Some(format!("({left} ?? {right})"))
            }
            _ => None,
        };
        special.unwrap_or_else(|| self.construct(wanted, scope, depth + 1))
    }

    fn null_test(&mut self, wanted: &Type, scope: &[Typed], depth: u8) -> Option<String> {
        let nullable = scope.iter().filter_map(|(path, own)| match own {
            Type::Nullable(inner) => Some((path, inner)),
            _ => None,
        });
        let (path, inner) = self.random.choice(nullable.collect::<Vec<_>>())?;
        let narrowed = binding(scope, path, inner);
        let test = self.expression(&Type::Bool, &narrowed, depth);
        let present = self.expression(wanted, &narrowed, depth);
        let absent = self.expression(wanted, scope, depth);
        Some(match self.random.u8(..5) {
            0 => format!("(if {path} != null then {present} else {absent})"),
            1 => format!("(if null == {path} then {absent} else {present})"),
            2 => format!("(if {path} != null && {test} then {present} else {absent})"),
            3 => format!("(if {path} == null || {test} then {absent} else {present})"),
            _ => format!("(if !({path} == null) then {present} else {absent})"),
        })
    }

    fn call(&mut self, wanted: &Type, scope: &[Typed], depth: u8) -> Option<String> {
        let fitting = self.functions.iter().filter(|((_, result), _)| result == wanted);
        let ((function, _), parameters) = self.random.choice(fitting.collect::<Vec<_>>())?.clone();
        let by_position = self.random.usize(..=parameters.len());
        let arguments = parameters.iter().enumerate().map(|(index, (name, own))| {
            let value = self.expression(own, scope, depth);
            if index < by_position { value } else { format!("{name} = {value}") }
        });
        Some(format!("{function}({})", arguments.collect::<Vec<_>>().join(", ")))
    }

    /// A literal or an operation. In its form, each `@` stands for an operand of the next type.
    fn construct(&mut self, wanted: &Type, scope: &[Typed], depth: u8) -> String {
        let other = self.any_type();
        let list = Type::List(other.clone().into());
        let (int, text, bool) = (&Type::Int, &Type::Text, &Type::Bool);
        let mut forms: Vec<(&str, Vec<&Type>)> = match wanted {
            Type::Int => vec![
                (pick(self.random, &["0", "2", "-3"]), vec![]),
                ("(@ + @ * 2)", vec![int, int]),
                ("(-(@) % 7)", vec![int]),
                ("len(@)", vec![&list]),
            ],
            Type::Text => vec![
                (pick(self.random, &["\"\"", "'x'", "\"é\""]), vec![]),
                ("(@ + @)", vec![text, text]),
                ("\"n\\(@)\"", vec![int]),
                ("std.upper(@)", vec![pick(self.random, &[text, &Type::Enum])]),
            ],
            Type::Bool => vec![
                (pick(self.random, &["true", "false"]), vec![]),
                ("(@ < @)", vec![int, int]),
                ("(@ && !@ || @)", vec![bool, bool, bool]),
                ("(@ == @)", vec![&other, &other]),
                ("(@ in @)", vec![&other, &list]),
            ],
            Type::Enum => vec![(pick(self.random, &["\"a\"", "\"b\""]), vec![])],
            Type::Nullable(_) if self.random.u8(..3) == 0 => vec![("null", vec![])],
            Type::Nullable(inner) => return self.expression(inner, scope, depth),
            Type::List(element) if depth > 0 && self.random.bool() => {
                let name = self.name("x");
                let source = self.expression(&list, scope, depth - 1);
                let scope = binding(scope, &name, &other);
                let [test, body] =
                    [bool, element].map(|own| self.expression(own, &scope, depth - 1));
                return format!("[for {name} in {source} => if {test} => {body}]");
            }
            Type::List(element) => vec![
                pick(self.random, &[("[]", vec![]), ("[@]", vec![&**element])]),
                ("[@, @]", vec![element, element]),
                ("(@ + @)", vec![wanted, wanted]),
            ],
            Type::Record(_, fields) if depth > 0 && self.random.u8(..3) == 0 => {
                let (name, own) = pick(self.random, fields);
                let base = self.expression(wanted, scope, depth - 1);
                let value = self.expression(&own, &hiding(scope, fields), depth - 1);
                return format!("({base} with {{ {name} = {value} }})");
            }
            Type::Record(_, fields) => return self.record(fields, scope, depth.saturating_sub(1)),
        };
        forms.truncate(if depth == 0 { 1 } else { forms.len() });
        let (form, operands) = pick(self.random, &forms);
        operands.iter().fold(form.to_owned(), |form, own| {
            form.replacen('@', &self.expression(own, scope, depth.saturating_sub(1)), 1)
        })
    }

    /// Each field can read those before it: by name, or through `self` across an `&`.
    fn record(&mut self, fields: &[Typed], outer: &[Typed], depth: u8) -> String {
        let outer = hiding(outer, fields);
        let (mut scope, mut text) = (outer.clone(), String::from("({"));
        for (index, (name, own)) in fields.iter().enumerate() {
            if index > 0 && self.random.u8(..4) == 0 {
                text += " } & {";
                scope = fields[..index].iter().fold(outer.clone(), |scope, (name, own)| {
                    binding(&scope, &format!("self.{name}"), own)
                });
            }
            let value = self.expression(own, &scope, depth);
            text += &match self.random.u8(..8) {
                0 => format!(" {name} ?= {value},"),
                1 => format!(" {name}: {} = {value},", own.contract()),
                2 => {
                    let [test, other] =
                        [&Type::Bool, own].map(|own| self.expression(own, &outer, 0));
                    format!(" if {test} {{ {name} = {value} }} else {{ {name} = {other} }},")
                }
                3 => format!(" for _ in [1] {{ {name} = {value} }},"),
                _ => format!(" {name} = {value},"),
            };
            scope = binding(&scope, name, own);
        }
        text + " })"
    }
}

/// The scope without what braces that write these fields would hide.
fn hiding(scope: &[Typed], fields: &[Typed]) -> Vec<Typed> {
    let is_hidden = |head: &str| head == "self" || fields.iter().any(|(name, _)| name == head);
    scope.iter().filter(|(path, _)| !path.split('.').take(1).any(is_hidden)).cloned().collect()
}

fn program(random: &mut Rng) -> String {
    let mut generator = Generator { random, names: 0, schemas: Vec::new(), functions: Vec::new() };
    let (mut lines, mut scope) = (Vec::new(), Vec::new());
    for _ in 0..2 {
        let (name, fields) = (generator.name("S"), generator.typed_names("f"));
        let items = fields.iter().map(|(name, own)| format!("{name}: {}", own.contract()));
        lines.push(format!("let {name} = {{ {} }}", items.collect::<Vec<_>>().join(", ")));
        generator.schemas.push(Type::Record(name, fields));
    }
    for _ in 0..2 {
        let (name, parameters) = (generator.name("g"), generator.typed_names("p"));
        let inner = parameters.iter().fold(Vec::new(), |all, (name, own)| binding(&all, name, own));
        let heads = parameters.iter().map(|(name, own)| name.clone() + &generator.annotation(own));
        let (heads, result) = (heads.collect::<Vec<_>>().join(", "), generator.any_type());
        let (contract, body) =
            (generator.annotation(&result), generator.expression(&result, &inner, 2));
        lines.push(format!("let {name} = fn({heads}){contract} => {body}"));
        generator.functions.push(((name, result), parameters));
    }
    let results: Vec<Type> = generator.functions.iter().map(|((_, own), _)| own.clone()).collect();
    for own in [generator.any_type(), generator.any_type()].into_iter().chain(results) {
        let (name, contract) = (generator.name("v"), generator.annotation(&own));
        let keyword = if scope.is_empty() { "let " } else { "" };
        lines
            .push(format!("{keyword}{name}{contract} = {}", generator.expression(&own, &scope, 2)));
        scope = binding(&scope, &name, &own);
    }
    lines.join("\n")
}

#[test]
fn the_checker_refuses_no_well_typed_program() {
    let rich = percent_of(150, |random| {
        let program = program(random);
        evaluate(&program).unwrap_or_else(|errors| panic!("{program}\n{errors}"));
        // Only the checker looks into a function that nobody calls.
        let spoiled = format!("{program}\nlet unused = fn(p: S1) => p.absent");
        assert!(random.u8(..10) > 0 || evaluate(&spoiled).is_err(), "{spoiled}");
        let features = [" with ", "} & {", "for ", "= null", "self.", "??"];
        features.iter().filter(|feature| program.contains(**feature)).count() >= 3
    });
    assert!(rich > 50, "{rich}% use three features");
}

#[test]
fn fmt_is_idempotent_and_keeps_meaning() {
    let evaluated = percent_of(30, |random| {
        let mut text = String::new();
        for piece in program(random).split_inclusive([',', '{', '[']) {
            text = text + piece + pick(random, &["", "", "", "  ", "\n", " # note\n", "\n\n"]);
        }
        readers::language(text.as_bytes())
    });
    assert!(evaluated > 50, "{evaluated}% have a value");
}
