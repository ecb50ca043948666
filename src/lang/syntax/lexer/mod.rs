//! Text to tokens.
//!
//! The parser gets tokens whose brackets balance, and only the newlines that separate items.

mod brackets;
mod limits;
mod lines;
mod strays;
mod strings;
mod token;

use bumpalo::Bump;
use logos::Logos;

pub use token::{Kind, Token};

use crate::lang::diagnostic::{Code, Problem, add_problem};
use crate::lang::source::{FileId, Span};

pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Span>,
    pub problems: Vec<Problem>,
    /// False if the end of a string or a bracket had to be guessed.
    pub is_reliable: bool,
}

pub fn lex<'a>(arena: &'a Bump, file: FileId, text: &'a str) -> Lexed<'a> {
    let tokens = Vec::with_capacity(text.len().min(16 << 20) / 5);
    let out = Lexed { tokens, comments: Vec::new(), problems: Vec::new(), is_reliable: true };
    let mut lexer = Lexer {
        arena,
        file,
        logos: Kind::lexer(text),
        open_strings: 0,
        is_lost: false,
        too_deep: None,
        out,
    };
    // One comment would swallow the whole of such a file.
    if !text.contains('\n')
        && let Some(at) = text.trim_end().find('\r')
    {
        let help = Some("save the file with LF or CRLF".to_owned());
        lexer.complain(
            Span::new(file, at..at + 1),
            "a carriage return alone does not end a line",
            help,
        );
    }
    lexer.code();
    let end = lexer.since(lexer.position());
    let mut lexed = lexer.out;
    lexed.limit_strings(lexer.too_deep);
    lexed.limit_size(end);
    brackets::balance(&mut lexed, text);
    lines::join(&mut lexed);
    lexed.limit_chains();
    lexed
}

struct Lexer<'a> {
    arena: &'a Bump,
    file: FileId,
    logos: logos::Lexer<'a, Kind>,
    open_strings: usize,
    /// Whether a foreign comment or heredoc had no end. No later one is searched for its own.
    is_lost: bool,
    /// The first `\(` that is inside too many others.
    too_deep: Option<Span>,
    out: Lexed<'a>,
}

impl<'a> Lexer<'a> {
    /// Reads to the end of the file or, in a string, to the `)` that ends a `\(`. True for that.
    fn code(&mut self) -> bool {
        let mut parentheses = 0_usize;
        while !self.out.is_full()
            && let Some(kind) = self.logos.next()
        {
            let start = self.logos.span().start;
            match kind {
                Ok(Kind::Comment) => {
                    self.skip_line();
                    self.out.comments.push(self.since(start));
                }
                Ok(Kind::Text) => {
                    if !self.string() && self.open_strings > 0 {
                        return false;
                    }
                }
                Ok(Kind::Number) => self.number(),
                Ok(Kind::Foreign) => self.foreign(),
                Err(()) => self.stray(),
                Ok(kind) => {
                    self.push(kind, self.logos.slice(), start);
                    match kind {
                        Kind::OpenParen => parentheses += 1,
                        Kind::CloseParen if parentheses > 0 => parentheses -= 1,
                        Kind::CloseParen if self.open_strings > 0 => return true,
                        _ => {}
                    }
                }
            }
        }
        false
    }

    fn position(&self) -> usize {
        self.logos.span().end
    }

    fn since(&self, start: usize) -> Span {
        Span::new(self.file, start..self.position())
    }

    fn push(&mut self, kind: Kind, text: &'a str, start: usize) {
        self.out.tokens.push(Token { kind, text, span: self.since(start) });
    }

    fn skip_while(&mut self, test: impl Fn(char) -> bool) {
        let rest = self.logos.remainder();
        self.logos.bump(rest.find(|character| !test(character)).unwrap_or(rest.len()));
    }

    fn skip_line(&mut self) {
        let rest = self.logos.remainder();
        self.logos.bump(rest.find('\n').unwrap_or(rest.len()));
    }

    fn complain(&mut self, span: Span, message: impl Into<String>, help: Option<String>) {
        let problem = Problem::new(Code::Syntax, message).at(span, "here").maybe_help(help);
        add_problem(&mut self.out.problems, problem);
    }
}
