//! The kinds of problem, and the names by which users know them.

/// A check that jobc makes. Its name is the [`rule`](crate::Diagnostic::rule) of what it finds.
#[derive(Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rule {
    /// In kebab case. It never changes.
    pub name: &'static str,
    /// How much its findings weigh.
    pub level: Level,
    /// What goes wrong, and why.
    pub explanation: &'static str,
    pub(crate) code: &'static str,
    /// The comment that declares it. The indented lines are its examples.
    pub(crate) comment: &'static str,
}

impl Rule {
    /// The explanation in a comment whose lines are joined: the text before the first indented line.
    pub(crate) const fn explanation_in(comment: &'static str) -> &'static str {
        let mut rest = comment.as_bytes();
        while let [_, tail @ ..] = rest {
            if matches!(rest, [b' ', b' ', b' ', ..]) {
                break;
            }
            rest = tail;
        }
        comment.split_at(comment.len() - rest.len()).0.trim_ascii()
    }
}

/// How much a rule's findings weigh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Nothing can be built.
    Error,
    /// The result would fail later. It is an error, but only a warning in a lenient run.
    Late,
    /// It is likely a mistake.
    Warning,
    /// It may well be meant, so it is reported only if `jobc.toml` asks for it.
    Off,
}

/// Declares rules as constants, and lists them in `ALL`. Each doc comment is an explanation, and
/// then examples in the form that `stdlib/std/rule.jl` describes.
macro_rules! rules {
    ($($(#[doc = $doc:literal])* $constant:ident = $name:literal, $level:ident, code $code:literal;)*) => {
        $(pub const $constant: &$crate::lang::diagnostic::Rule = &$crate::lang::diagnostic::Rule {
            name: $name,
            level: $crate::lang::diagnostic::Level::$level,
            explanation: $crate::lang::diagnostic::Rule::explanation_in(concat!($($doc),*)),
            comment: concat!($($doc, "\n"),*),
            code: $code,
        };)*

        pub const ALL: &[&$crate::lang::diagnostic::Rule] = &[$($constant),*];
    };
}
pub(crate) use rules;

/// The language's own rules, as an enum that its stages can match on.
macro_rules! codes {
    ($($(#[doc = $doc:literal])* $variant:ident = $name:literal, $level:ident, code $code:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
            /// A rule of a layer above the language.
            Other(&'static Rule),
        }

        #[allow(non_upper_case_globals)]
        pub mod own {
            super::rules! { $($(#[doc = $doc])* $variant = $name, $level, code $code;)* }
        }

        impl Code {
            pub fn rule(self) -> &'static Rule {
                match self {
                    $(Code::$variant => own::$variant,)*
                    Code::Other(rule) => rule,
                }
            }
        }
    };
}

codes! {
    /// A call has too many arguments, too few, or one that the function cannot use.
    Argument = "wrong-argument", Error, code "argument";
    /// A number does not fit in 64 bits, or is divided by zero.
    Arithmetic = "arithmetic", Error, code "arithmetic";
    /// An `assert` or a `fail` of your own does not hold. Give its message a `rule` to name it.
    Assert = "assert", Error, code "assert";
    /// What stands after `:` cannot be used as a contract.
    BadContract = "invalid-contract", Error, code "bad-contract";
    /// A field is defined twice, with values that differ. Only `with` overrides a definition.
    Conflict = "conflict", Error, code "conflict";
    /// A value does not meet the contract of its field, `let`, parameter or result.
    Contract = "wrong-value", Error, code "contract";
    /// A value is needed to compute itself.
    Cycle = "cycle", Error, code "cycle";
    /// JSON, YAML or TOML cannot be parsed.
    Data = "invalid-data", Error, code "data";
    /// One scope binds a name twice, or binds a word of the language.
    DuplicateName = "duplicate-name", Error, code "duplicate-name";
    /// A function gave up, with a message of its own.
    Failed = "function-failed", Error, code "failed";
    /// A name means a `let`, although a field beside it has that name too.
    HiddenField = "let-hides-field", Warning, code "let-hides-field";
    /// The `var` of an imported file is read from outside, where no `--var` reaches it.
    ImportedVar = "imported-var", Warning, code "imported-var";
    /// A list has no element with this index.
    Index = "index-out-of-range", Error, code "index";
    /// A vars file or a `--var` is not in a form that jobc reads.
    Input = "invalid-input", Error, code "input";
    /// An operator, a condition or a loop is given the wrong kind of value.
    Kind = "wrong-kind", Error, code "kind";
    /// The program passes a limit on time, memory or size. Most often it has no end.
    Limit = "limit", Error, code "limit";
    /// A parameter that may be null is used with no test and no fallback.
    MayBeNull = "may-be-null", Error, code "may-be-null";
    /// A Bool or a number is compared with a string, which it never equals.
    MixedComparison = "mixed-comparison", Warning, code "mixed-comparison";
    /// A table is indexed by an enum, and has no row for one of its values.
    MissingRow = "missing-row", Warning, code "missing-row";
    /// A field that the record cannot have is read with `?.`, or in a function given to `std`.
    MisspelledRead = "misspelled-read", Warning, code "misspelled-read";
    /// The right side of a `with` adds a field whose name is nearly that of one on the left, or `-=`
    /// names nearly one of the list's elements.
    MisspelledOverride = "misspelled-override", Warning, code "misspelled-override";
    /// A field has a contract, but neither a value nor a default.
    MissingField = "missing-field", Error, code "missing-field";
    /// An input has no value. For `check` this is only a warning.
    MissingInput = "missing-input", Error, code "missing-input";
    /// A value is compared with one that it can never be.
    NeverEqual = "never-equal", Error, code "never-equal";
    /// A field is read from a record that does not have it.
    NoSuchField = "no-such-field", Error, code "no-such-field";
    /// A function or a contract reaches the output, which holds only data.
    NotData = "not-data", Error, code "not-data";
    /// An `if` is an operand, and its `else` takes in the operands after it.
    OpenElse = "open-else", Warning, code "open-else";
    /// A file is missing, cannot be read, or is not in a format that fits its use.
    Read = "unreadable-file", Error, code "read";
    /// Two files read one input by name, and do not get the value that each expects.
    SharedInput = "shared-input", Warning, code "shared-input";
    /// `super` stands outside the right side of a `with`, or the left side has no such field.
    Super = "invalid-super", Error, code "super";
    /// The text is not a program.
    Syntax = "syntax", Error, code "syntax";
    /// A value is given for an input that the file does not declare.
    UndeclaredInput = "undeclared-input", Error, code "undeclared-input";
    /// A field is written that its schema does not have. It is misspelt, or in the wrong block.
    UnknownField = "unknown-field", Error, code "unknown-field";
    /// A name is neither a `let`, a parameter, a field of the braces around it nor built in.
    UnknownName = "unknown-name", Error, code "unknown-name";
    /// `unset` stands outside the right side of a `with`, or the left side has no such field.
    Unset = "invalid-unset", Error, code "unset";
    /// A `let` or a loop variable is never used. A name that starts with `_` may go unused.
    Unused = "unused-name", Warning, code "unused-name";
    /// The right side of a `with` adds a field that nothing reads, so it changes no job.
    UnusedOverride = "unused-override", Warning, code "unused-override";
    /// A `# jobc: ignore` comment waives nothing, or names a rule that does not exist.
    UnusedWaiver = "unused-waiver", Warning, code "unused-waiver";
    /// A `warn` of your own applies. Give its message a `rule` to name it.
    Warn = "warn", Warning, code "warn";
}

impl From<&'static Rule> for Code {
    fn from(rule: &'static Rule) -> Code {
        Code::Other(rule)
    }
}
