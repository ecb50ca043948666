//! The words for mistakes that both the evaluator and the checker find, so that the two agree.

use std::ops::RangeInclusive;

use super::Kinds;
use crate::lang::diagnostic::{Advice, Code, Problem, words};
use crate::lang::resolve::{Name, ir};
use crate::lang::source::Site;

/// Functions of `std` that other languages have as methods of lists and strings.
const METHODS: [&str; 12] = [
    "map",
    "filter",
    "join",
    "sort",
    "split",
    "replace",
    "trim",
    "contains",
    "upper",
    "lower",
    "starts_with",
    "ends_with",
];

/// A use of a value that takes only some kinds.
#[derive(Clone, Copy)]
pub enum Use<'a> {
    Condition,
    Insert,
    Loop,
    Negate,
    Call,
    Read(Name<'a>),
    Index,
    ListIndex,
    FieldName,
    /// The right side of a field's `+=` or `-=`.
    Edit(ir::Mode),
    /// The value that `+=` or `-=` changes.
    EditedField(Name<'a>, ir::Mode),
    /// The kinds, and the start of the message.
    Other(Kinds, &'a str),
}

impl Use<'_> {
    pub fn takes(self) -> Kinds {
        match self {
            Use::Condition => Kinds::BOOL,
            Use::Insert => Kinds::STRING | Kinds::NUMBER | Kinds::BOOL,
            Use::Loop | Use::Index => Kinds::LIST | Kinds::RECORD,
            Use::Negate | Use::ListIndex => Kinds::NUMBER,
            Use::Call => Kinds::FUNCTION,
            Use::Read(_) => Kinds::RECORD,
            Use::FieldName => Kinds::STRING,
            Use::Edit(..) | Use::EditedField(..) => Kinds::LIST,
            Use::Other(kinds, _) => kinds,
        }
    }

    /// `shown` is the value, or its kinds in words.
    pub fn refuse(self, kinds: Kinds, shown: &str) -> Problem {
        let sign = |mode| if mode == ir::Mode::Append { "+=" } else { "-=" };
        let due = match self {
            Use::Condition => "a Bool is due",
            Use::Insert => "`\\(…)` takes a string, a number or a Bool",
            Use::Loop => "`for` needs a list or a record",
            Use::Negate => "`-` takes a number",
            Use::Call => "only a function can be called",
            Use::Read(name) => &format!("only a record can have a field `{name}`"),
            Use::Index => "only a list or a record can be indexed",
            Use::ListIndex => "a list's index must be a whole number",
            Use::FieldName => "a field's name must be a string",
            Use::Edit(mode) => &format!("`{}` takes a list", sign(mode)),
            Use::EditedField(_, mode) => {
                &format!("`{}` needs a field that holds a list", sign(mode))
            }
            Use::Other(_, due) => due,
        };
        let problem = Problem::new(Code::Kind, format!("{due}, but this is {shown}"));
        let help = match (self, kinds) {
            (Use::Condition, _) if matches!(shown, "\"true\"" | "\"false\"") => {
                "leave out the quotes"
            }
            (Use::Condition, Kinds::LIST) => "to test for content, write `len(x) > 0`",
            (Use::Condition, Kinds::RECORD) => {
                "to test that it is there, write `x != null`; for content, `len(x) > 0`"
            }
            (Use::Condition, _) => "only `true` and `false` will do; compare it, as in `x != null`",
            (Use::Insert, Kinds::NULL) => "give it a fallback, as in `\\(x ?? \"\")`",
            (Use::Insert, Kinds::LIST) => "use `std.join(list, \",\")` or `std.to_json(list)`",
            (Use::Insert, Kinds::RECORD) => "name one of its fields, or use `std.to_json(record)`",
            (Use::Insert, Kinds::FUNCTION | Kinds::CONTRACT) => {
                "a function or a contract has no text"
            }
            (Use::Loop, Kinds::NUMBER) => "to count, write `range(n)`",
            (Use::Loop, Kinds::NULL) => "if it may be null, write `x ?? []`",
            (Use::Read(name), Kinds::NULL) => &format!("if it may be null, write `?.{name}`"),
            (Use::Read(name), Kinds::LIST | Kinds::STRING) if name.as_str().starts_with("len") => {
                "write `len(x)`"
            }
            (Use::Read(name), Kinds::LIST | Kinds::STRING) if METHODS.contains(&name.as_str()) => {
                &format!("there are no methods; write `std.{name}(x, …)`")
            }
            (Use::EditedField(name, ir::Mode::Append), Kinds::RECORD) => {
                &format!("records merge by themselves: write `{name} = {{ … }}`")
            }
            (Use::EditedField(name, _), Kinds::RECORD) => {
                &format!("to remove a field, write `unset {name}.NAME`")
            }
            (Use::EditedField(name, mode), Kinds::NUMBER | Kinds::STRING) => {
                &format!("on the right of `with`, write `{name} = super {} …`", &sign(mode)[..1])
            }
            (Use::Edit(mode), _) => &format!("put it in brackets: `{} [x]`", sign(mode)),
            _ => return problem,
        };
        problem.help(help)
    }
}

/// An operator's operands do not suit it.
pub fn mismatch(symbol: &str, kinds: [Kinds; 2], [left, right]: [String; 2]) -> Problem {
    let due = match symbol {
        "+" => "two numbers, two strings or two lists",
        "<" | "<=" | ">" | ">=" => "two numbers or two durations",
        "=~" | "!~" => "a string and a pattern",
        "in" => "a value and a list, or a string and a record",
        "with" => "two records",
        _ => "two numbers",
    };
    let help = match symbol {
        _ if kinds.contains(&Kinds::NULL) => Some("give null a fallback with `??`"),
        "+" if kinds.contains(&Kinds::LIST) => Some("to add one element, write `list + [x]`"),
        "+" if kinds.contains(&Kinds::RECORD) => Some("records merge with `&` or `with`"),
        "+" if kinds.contains(&Kinds::STRING) => {
            Some("to put a value in a string, write \"…\\(x)\"")
        }
        "in" if kinds[1] == Kinds::STRING => {
            Some("to search a string, use `std.contains(text, part)`")
        }
        _ => None,
    };
    Problem::new(Code::Kind, format!("`{symbol}` takes {due}, not {left} and {right}"))
        .maybe_help(help)
}

pub fn no_such_field(subject: &str, name: Name, names: &[&str]) -> Problem {
    let word = name.as_str();
    let help = words::subtraction(word, names).or_else(|| words::suggest(word, names, "it has"));
    Problem::new(Code::NoSuchField, format!("{subject} has no field `{name}`")).maybe_help(help)
}

/// What a field that its schema lacks was meant to be.
pub enum Meant<'a> {
    Misspelt(&'a str),
    /// The field whose key in JSON it is.
    JsonKey(&'a str),
    /// A field of a record further out, by its path.
    Outside(String),
    /// A field inside each of these, or if the flag is set inside each of their elements.
    Inside(Vec<(Name<'a>, bool)>),
    /// The field itself, which the schema has only under a condition.
    Conditional,
    /// Another tool's field, and the stdlib's words on what takes its place.
    Told(&'a str),
}

impl<'a> Meant<'a> {
    /// A slip of one letter is likelier than a wrong place, and a wrong place than a larger slip.
    pub fn find(
        name: &str,
        names: &[&'a str],
        elsewhere: impl FnOnce() -> Option<Meant<'a>>,
    ) -> Option<Meant<'a>> {
        match words::nearest(name, names.iter().copied()) {
            _ if names.contains(&name) => Some(Meant::Conditional),
            Some(near) if strsim::osa_distance(near, name) <= 1 => Some(Meant::Misspelt(near)),
            near => elsewhere().or(near.map(Meant::Misspelt)),
        }
    }

    fn advice(&self, name: Name) -> Advice {
        match self {
            Meant::Misspelt(meant) => words::meant(name.as_str(), meant),
            Meant::JsonKey(meant) => Advice::renaming(
                format!("that is its name in JSON; write `{meant}`"),
                name.as_str(),
                meant,
            ),
            Meant::Told(help) => (*help).into(),
            Meant::Outside(path) => format!("it belongs further out: `{path}`").into(),
            Meant::Inside(fields) => {
                let paths = fields.iter().map(|(field, is_keyed)| {
                    format!("`{field}{}.{name}`", if *is_keyed { ".NAME" } else { "" })
                });
                format!("it belongs further in: {}", words::series(paths, "or")).into()
            }
            Meant::Conditional => {
                "the schema has it only under a condition that does not hold here".into()
            }
        }
    }
}

pub fn unknown_field(subject: &str, name: Name, names: &[&str], meant: Option<&Meant>) -> Problem {
    let help =
        meant.map(|meant| meant.advice(name)).or_else(|| words::suggest("", names, "it takes"));
    Problem::new(Code::UnknownField, format!("`{name}` is not a field of {subject}"))
        .maybe_help(help)
}

/// With the place to blame.
#[cold]
pub fn bad_argument(
    function: &ir::Function,
    argument: &ir::Argument,
    is_repeated: bool,
) -> (Problem, Site) {
    let names: Vec<&str> =
        function.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let (message, site, help) = match argument.name {
        Some((name, site)) if is_repeated => {
            (format!("the argument `{name}` is given twice"), site, None)
        }
        Some((name, site)) => {
            let help = words::suggest(name.as_str(), &names, "it takes");
            (format!("this function has no parameter `{name}`"), site, help)
        }
        None => {
            let message = format!("too many arguments: this function takes {}", names.len());
            (message, argument.value.site, None)
        }
    };
    (Problem::new(Code::Argument, message).maybe_help(help), site)
}

#[cold]
pub fn missing_argument(parameter: &ir::Parameter) -> Problem {
    Problem::new(Code::Argument, format!("the argument `{}` is missing", parameter.name))
}

#[cold]
pub fn wrong_count(primitive: &str, arity: &RangeInclusive<usize>) -> Problem {
    let counts = words::series(arity.clone().map(|count| count.to_string()), "or");
    let plural = if counts == "1" { "" } else { "s" };
    Problem::new(Code::Argument, format!("`{primitive}` takes {counts} argument{plural}"))
}
