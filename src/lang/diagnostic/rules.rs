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
    ///   both: let double = fn(n) => n * 2
    ///   wrong: size = double(1, 2)
    ///   right: size = double(1)
    Argument = "wrong-argument", Error, code "argument";
    /// A number does not fit in 64 bits, or is divided by zero.
    ///   wrong: share = 100 / 0
    ///   right: share = 100 / 4
    Arithmetic = "arithmetic", Error, code "arithmetic";
    /// An `assert` or a `fail` of your own does not hold. Give its message a `rule` to name it.
    ///   wrong: size = 9
    ///   right: size = 3
    ///   both: assert size < 5 else "is too large"
    Assert = "assert", Error, code "assert";
    /// What stands after `:` cannot be used as a contract.
    ///   wrong: tags: List = []
    ///   right: tags: List(String) = []
    BadContract = "invalid-contract", Error, code "bad-contract";
    /// A field is defined twice, with values that differ. Only `with` overrides a definition.
    ///   wrong: pool = { size = 1 } & { size = 2 }
    ///   right: pool = { size = 1 } with { size = 2 }
    Conflict = "conflict", Error, code "conflict";
    /// A value does not meet the contract of its field, `let`, parameter or result.
    ///   wrong: size: Int = "large"
    ///   right: size: Int = 3
    Contract = "wrong-value", Error, code "contract";
    /// A value is needed to compute itself.
    ///   wrong: low = high - 1
    ///   right: low = 1
    ///   both: high = low + 1
    Cycle = "cycle", Error, code "cycle";
    /// JSON, YAML or TOML cannot be parsed.
    ///   both: sizes = import "sizes.json"
    ///   wrong in sizes.json: { "web": 2, }
    ///   right: { "web": 2 }
    Data = "invalid-data", Error, code "data";
    /// One scope binds a name twice, or binds a word of the language.
    ///   wrong: area = fn(width, width) => width * width
    ///   right: area = fn(width, height) => width * height
    DuplicateName = "duplicate-name", Error, code "duplicate-name";
    /// A function gave up, with a message of its own.
    ///   both: let cores = fn(plan) => if plan == "small" then 1 else std.fail("no such plan")
    ///   wrong: size = cores("huge")
    ///   right: size = cores("small")
    ///   both in the command: jobc eval example.jl
    Failed = "function-failed", Error, code "failed";
    /// A name means a `let`, although a field beside it has that name too.
    ///   wrong: let memory = 256
    ///   right: let base = 256
    ///   wrong: limits = { memory = 512, most = memory * 2 }
    ///   right: limits = { memory = 512, most = base * 2 }
    HiddenField = "let-hides-field", Warning, code "let-hides-field";
    /// The `var` of an imported file is read from outside, where no `--var` reaches it.
    ///   wrong: tag = (import "lib.jl").var.tag
    ///   right: (import "lib.jl") & { tag = self.var.tag }
    ///   both in lib.jl: var.tag: String ?= "1.0"
    ///   both in the command: jobc eval example.jl
    ImportedVar = "imported-var", Warning, code "imported-var";
    /// A list has no element with this index.
    ///   wrong: last = ["a", "b"][2]
    ///   right: last = ["a", "b"][1]
    Index = "index-out-of-range", Error, code "index";
    /// A vars file or a `--var` is not in a form that jobc reads.
    ///   both: var.tag: String
    ///   wrong in vars.yaml: - tag: latest
    ///   right: tag: latest
    ///   both in the command: jobc check example.jl --var-file vars.yaml
    Input = "invalid-input", Error, code "input";
    /// An operator, a condition or a loop is given the wrong kind of value.
    ///   wrong: memory = "256" * 2
    ///   right: memory = 256 * 2
    Kind = "wrong-kind", Error, code "kind";
    /// The program passes a limit on time, memory or size. Most often it has no end.
    ///   wrong: let sum = fn(n) => n + sum(n - 1)
    ///   right: let sum = fn(n) => if n == 0 then 0 else n + sum(n - 1)
    ///   both: total = sum(3)
    Limit = "limit", Error, code "limit";
    /// A parameter that may be null is used with no test and no fallback.
    ///   wrong: double = fn(n: Int?) => n * 2
    ///   right: double = fn(n: Int?) => (n ?? 1) * 2
    MayBeNull = "may-be-null", Error, code "may-be-null";
    /// A Bool or a number is compared with a string, which it never equals.
    ///   wrong: is_on = fn(debug: Bool) => debug == "true"
    ///   right: is_on = fn(debug: Bool) => debug == true
    MixedComparison = "mixed-comparison", Warning, code "mixed-comparison";
    /// A table is indexed by an enum, and has no row for one of its values.
    ///   wrong: let sizes = { small = 1 }
    ///   right: let sizes = { small = 1, large = 4 }
    ///   both: cores = fn(size: "small" | "large") => sizes[size]
    MissingRow = "missing-row", Warning, code "missing-row";
    /// A field that the record cannot have is read with `?.`, or in a function given to `std`.
    ///   both: let App = { name: String }
    ///   wrong: title = fn(app: App) => app?.nmae
    ///   right: title = fn(app: App) => app?.name
    MisspelledRead = "misspelled-read", Warning, code "misspelled-read";
    /// The right side of a `with` adds a field whose name is nearly that of one on the left, or `-=`
    /// names nearly one of the list's elements.
    ///   wrong: pool = { memory = 256 } with { memroy = 512 }
    ///   right: pool = { memory = 256 } with { memory = 512 }
    MisspelledOverride = "misspelled-override", Warning, code "misspelled-override";
    /// A field has a contract, but neither a value nor a default.
    ///   wrong: pool: { size: Int } = {}
    ///   right: pool: { size: Int } = { size = 2 }
    ///   both in the command: jobc eval example.jl
    MissingField = "missing-field", Error, code "missing-field";
    /// An input has no value. For `check` this is only a warning.
    ///   wrong: var.tag: String
    ///   right: var.tag: String ?= "1.0"
    ///   both in the command: jobc eval example.jl
    MissingInput = "missing-input", Error, code "missing-input";
    /// A value is compared with one that it can never be.
    ///   wrong: is_live = fn(env: "staging" | "production") => env == "prod"
    ///   right: is_live = fn(env: "staging" | "production") => env == "production"
    NeverEqual = "never-equal", Error, code "never-equal";
    /// A field is read from a record that does not have it.
    ///   both: app = { port = 80 }
    ///   wrong: port = app.prot
    ///   right: port = app.port
    NoSuchField = "no-such-field", Error, code "no-such-field";
    /// A function or a contract reaches the output, which holds only data.
    ///   wrong: double = fn(n) => n * 2
    ///   right: let double = fn(n) => n * 2
    ///   both: size = double(2)
    ///   both in the command: jobc eval example.jl
    NotData = "not-data", Error, code "not-data";
    /// An `if` is an operand, and its `else` takes in the operands after it.
    ///   wrong: size = fn(big) => 1 + if big then 4 else 2 + 1
    ///   right: size = fn(big) => 1 + (if big then 4 else 2) + 1
    OpenElse = "open-else", Warning, code "open-else";
    /// A file is missing, cannot be read, or is not in a format that fits its use.
    ///   wrong: lib = import "lib"
    ///   right: lib = import "lib.jl"
    ///   both in lib.jl: size = 2
    Read = "unreadable-file", Error, code "read";
    /// Two files read one input by name, and do not get the value that each expects.
    ///   both: import "cache.jl" & import "web.jl"
    ///   wrong in cache.jl: var.tag: String ?= "7.2"
    ///   right: var.cache_tag: String ?= "7.2"
    ///   wrong: cache = "redis:\(var.tag)"
    ///   right: cache = "redis:\(var.cache_tag)"
    ///   both in web.jl: var.tag: String ?= "1.0"
    ///   both: web = "shop:\(var.tag)"
    ///   both in the command: jobc eval example.jl
    SharedInput = "shared-input", Warning, code "shared-input";
    /// `super` stands outside the right side of a `with`, or the left side has no such field.
    ///   wrong: pool = { size = 1 } & { size = super + 1 }
    ///   right: pool = { size = 1 } with { size = super + 1 }
    ///   both in the command: jobc eval example.jl
    Super = "invalid-super", Error, code "super";
    /// The text is not a program.
    ///   wrong: ports = [80, 443
    ///   right: ports = [80, 443]
    Syntax = "syntax", Error, code "syntax";
    /// A value is given for an input that the file does not declare.
    ///   both: var.tag: String ?= "1.0"
    ///   wrong in the command: jobc check example.jl --var tga=2.0
    ///   right: jobc check example.jl --var tag=2.0
    UndeclaredInput = "undeclared-input", Error, code "undeclared-input";
    /// A field is written that its schema does not have. It is misspelt, or in the wrong block.
    ///   wrong: pool: { size: Int ?= 1 } = { szie = 2 }
    ///   right: pool: { size: Int ?= 1 } = { size = 2 }
    UnknownField = "unknown-field", Error, code "unknown-field";
    /// A name is neither a `let`, a parameter, a field of the braces around it nor built in.
    ///   wrong: driver = docker
    ///   right: driver = "docker"
    UnknownName = "unknown-name", Error, code "unknown-name";
    /// A value is known only when the job is built: it is random, it depends on who builds, or it is
    /// in a file that `--allow-missing-files` excuses. `check` and `diff` go on without it.
    ///   wrong: key = import "secret.key" as text
    ///   right: key = "given"
    ///   both in the command: jobc eval example.jl --allow-missing-files
    UnknownValue = "unknown-value", Warning, code "missing-input";
    /// `unset` stands outside the right side of a `with`, or the left side has no such field.
    ///   wrong: pool = { size = 1 } with { unset count }
    ///   right: pool = { size = 1 } with { unset size }
    ///   both in the command: jobc eval example.jl
    Unset = "invalid-unset", Error, code "unset";
    /// A `let` or a loop variable is never used. A name that starts with `_` may go unused.
    ///   both: let base = 256
    ///   wrong: memory = 512
    ///   right: memory = base * 2
    Unused = "unused-name", Warning, code "unused-name";
    /// The right side of a `with` adds a field that nothing reads, so it changes no job.
    ///   wrong: (import "base.jl") with { group.web.count = 2 }
    ///   right: (import "base.jl") with { job.shop.group.web.count = 2 }
    ///   both in base.jl: job.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
    UnusedOverride = "unused-override", Warning, code "unused-override";
    /// A `# jobc: ignore` comment waives nothing, or names a rule that does not exist.
    ///   wrong in a group: count = 2 # jobc: ignore[count-too-high]
    ///   right: count = 2
    UnusedWaiver = "unused-waiver", Warning, code "unused-waiver";
    /// A `warn` of your own applies. Give its message a `rule` to name it.
    ///   wrong: size = 0
    ///   right: size = 2
    ///   both: if size == 0 { warn "an empty pool does nothing" }
    Warn = "warn", Warning, code "warn";
}

impl Code {
    /// Whether it stands for a value that is not known in this run, and for no mistake.
    pub fn is_unknown(self) -> bool {
        matches!(self, Code::MissingInput | Code::UnknownValue)
    }
}

impl From<&'static Rule> for Code {
    fn from(rule: &'static Rule) -> Code {
        Code::Other(rule)
    }
}
