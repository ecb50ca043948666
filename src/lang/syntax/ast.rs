//! The tree, as it was written. It lives in an arena, so dropping a deep one costs no stack.

use crate::lang::source::Span;

pub struct File<'a> {
    /// The `let`s before `value`, or the items of the record that the file is.
    pub items: &'a [Item<'a>],
    pub value: Option<&'a Expr<'a>>,
    /// Every comment, in order, for tools that print the file again.
    pub comments: &'a [Span],
    pub span: Span,
    /// False if brackets had to be guessed: the tree then says too little to be evaluated.
    pub is_reliable: bool,
}

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ExprKind<'a> {
    /// A syntax error, already reported.
    Error,
    Null,
    Bool(bool),
    /// The digits as written.
    Number(&'a str),
    /// A string with its escapes undone.
    Text(&'a str),
    /// A string with `\(…)` in it.
    Template(&'a [Piece<'a>]),
    Name(&'a str),
    SelfRecord,
    List(&'a [Element<'a>]),
    Record(&'a [Item<'a>]),
    Function(&'a Function<'a>),
    Parenthesized(&'a Expr<'a>),
    /// `(let a = 1, a + 1)`. The items are all `let`s.
    Lets(&'a [Item<'a>], &'a Expr<'a>),
    Access {
        record: &'a Expr<'a>,
        name: &'a Name<'a>,
        optional: bool,
    },
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Expr<'a>, &'a [Argument<'a>]),
    Nullable(&'a Expr<'a>),
    Negate(&'a Expr<'a>),
    Not(&'a Expr<'a>),
    Bound(Comparison, &'a Expr<'a>),
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    If(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Import {
        path: &'a str,
        as_text: bool,
    },
}

#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Text(&'a str, Span),
    Insert(&'a Expr<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    In,
    OrElse,
    Merge,
    Union,
    With,
    And,
    Or,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Matches,
    NotMatches,
}

#[derive(Clone, Copy)]
pub enum Element<'a> {
    Value(&'a Expr<'a>),
    If(&'a Expr<'a>, &'a Element<'a>),
    For(&'a Loop<'a>, &'a Element<'a>),
}

/// `for key, value in source`
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub key: Option<Name<'a>>,
    pub value: Name<'a>,
    pub source: &'a Expr<'a>,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub parameters: &'a [Parameter<'a>],
    pub result: Option<&'a Expr<'a>>,
    pub body: &'a Expr<'a>,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: Name<'a>,
    pub contract: Option<&'a Expr<'a>>,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub name: Option<Name<'a>>,
    pub value: &'a Expr<'a>,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub kind: ItemKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ItemKind<'a> {
    /// A syntax error, already reported.
    Error,
    Field(Field<'a>),
    Let {
        name: Name<'a>,
        contract: Option<&'a Expr<'a>>,
        value: &'a Expr<'a>,
    },
    If {
        condition: &'a Expr<'a>,
        then: &'a [Item<'a>],
        otherwise: &'a [Item<'a>],
    },
    For(&'a Loop<'a>, &'a [Item<'a>]),
    /// `assert`, or with no condition `warn`. The word `fail` is read as the condition `false`.
    Rule {
        condition: Option<&'a Expr<'a>>,
        message: &'a Expr<'a>,
        at: Option<&'a Expr<'a>>,
    },
    Unset(&'a [Segment<'a>]),
    Open,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Never empty.
    pub path: &'a [Segment<'a>],
    pub contract: Option<&'a Expr<'a>>,
    pub value: Option<(Assignment, &'a Expr<'a>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assignment {
    Define,
    Default,
    Append,
    Remove,
}

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub kind: SegmentKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum SegmentKind<'a> {
    Name(&'a str),
    Computed(&'a Expr<'a>),
    /// `*`, `[key]` or `[key: contract]`
    Pattern(Option<&'a Name<'a>>, Option<&'a Expr<'a>>),
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        match self {
            Arithmetic::Add => "+",
            Arithmetic::Subtract => "-",
            Arithmetic::Multiply => "*",
            Arithmetic::Divide => "/",
            Arithmetic::Remainder => "%",
        }
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
            Comparison::Matches => "=~",
            Comparison::NotMatches => "!~",
        }
    }
}

/// How tightly each operator binds.
pub mod level {
    pub const OR: u16 = 1;
    pub const AND: u16 = 2;
    pub const WITH: u16 = 3;
    pub const UNION: u16 = 4;
    pub const MERGE: u16 = 5;
    pub const COMPARE: u16 = 6;
    pub const OR_ELSE: u16 = 7;
    pub const SUM: u16 = 8;
    pub const PRODUCT: u16 = 9;
    pub const SIGN: u16 = 10;
    pub const SUFFIX: u16 = 11;
}

impl Operator {
    /// Whether it gives a Bool.
    pub fn is_test(self) -> bool {
        matches!(self, Operator::Compare(_) | Operator::In | Operator::And | Operator::Or)
    }

    pub fn level(self) -> u16 {
        match self {
            Operator::Or => level::OR,
            Operator::And => level::AND,
            Operator::With => level::WITH,
            Operator::Union => level::UNION,
            Operator::Merge => level::MERGE,
            Operator::In | Operator::Compare(_) => level::COMPARE,
            Operator::OrElse => level::OR_ELSE,
            Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => level::SUM,
            Operator::Arithmetic(_) => level::PRODUCT,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Arithmetic(operation) => operation.symbol(),
            Operator::Compare(test) => test.symbol(),
            Operator::In => "in",
            Operator::OrElse => "??",
            Operator::Merge => "&",
            Operator::Union => "|",
            Operator::With => "with",
            Operator::And => "&&",
            Operator::Or => "||",
        }
    }
}
