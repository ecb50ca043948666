//! The kinds of token.

use logos::Logos;

use crate::lang::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: Kind,
    /// The token as written; for a string or a piece of one, its content.
    pub text: &'a str,
    pub span: Span,
}

/// Words that never start or join an expression (`let`, `assert`, `at`, …) are plain names here.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[rustfmt::skip]
pub enum Kind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*(-[A-Za-z0-9_]+)*")] Name,
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-]?[0-9]+)?")] Number,
    #[token("\n")] Newline,
    #[token("#")] Comment,

    #[token("if")] If,
    #[token("then")] Then,
    #[token("else")] Else,
    #[token("for")] For,
    #[token("in")] In,
    #[token("with")] With,
    #[token("fn")] Fn,
    #[token("import")] Import,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,

    #[token("=")] Define,
    #[token("?=")] Default,
    #[token("+=")] Append,
    #[token("-=")] Remove,
    #[token(":")] Colon,
    #[token(",")] Comma,
    #[token("=>")] Arrow,
    #[token(".")] Dot,
    #[token("?.")] OptionalDot,
    #[token("..")] Open,
    #[token("?")] Question,
    #[token("!")] Not,

    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("??")] OrElse,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token("<=")] AtMost,
    #[token(">")] Greater,
    #[token(">=")] AtLeast,
    #[token("=~")] Matches,
    #[token("!~")] NotMatches,
    #[token("&")] Merge,
    #[token("|")] Union,
    #[token("&&")] And,
    #[token("||")] Or,

    /// A whole string. logos finds only its opening mark.
    #[token("\"")] #[token("'")] #[token("\"\"\"")] #[token("'''")] Text,
    /// Another language's comment or heredoc.
    #[token("//")] #[token("/*")] #[regex("<<-?[A-Za-z_]+")] Foreign,

    /// A string with `\(…)` is these two around pieces of `Text` and expressions in parentheses.
    OpenTemplate,
    CloseTemplate,
    /// Text that is no token, already reported.
    Error,
}

impl Kind {
    pub fn is_keyword(self) -> bool {
        use Kind::*;
        matches!(self, If | Then | Else | For | In | With | Fn | Import)
    }

    pub fn is_assignment(self) -> bool {
        matches!(self, Kind::Define | Kind::Default | Kind::Append | Kind::Remove)
    }

    /// Whether the word before this token names a field.
    pub fn follows_field(self) -> bool {
        self.is_assignment() || matches!(self, Kind::Colon | Kind::Dot)
    }

    /// The token that closes this one, if it opens anything.
    pub fn closer(self) -> Option<Kind> {
        match self {
            Kind::OpenParen => Some(Kind::CloseParen),
            Kind::OpenBracket => Some(Kind::CloseBracket),
            Kind::OpenBrace => Some(Kind::CloseBrace),
            Kind::OpenTemplate => Some(Kind::CloseTemplate),
            _ => None,
        }
    }

    pub fn is_closer(self) -> bool {
        matches!(
            self,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::CloseTemplate
        )
    }
}
