//! Copies tokens to the output, and lays out the white space and comments between them.
//!
//! Commas are not among its tokens: whoever prints a sequence writes those that it needs.

use std::ops::Range;

use crate::lang::syntax::{Kind, Lexed, Token, WAIVER};

/// Keeps the output linear in the input, however long a staircase of continuations is.
const DEEPEST_INDENT: usize = 256;

/// What stands before a token where the author did not break the line.
#[derive(Clone, Copy, PartialEq)]
pub enum Join {
    Tight,
    Space,
    Break,
}

/// Which blank lines stay, in the stretch between two tokens. Those between comments always do.
#[derive(Clone, Copy)]
pub struct Blanks {
    pub first: bool,
    pub last: bool,
}

impl Blanks {
    pub const NONE: Blanks = Blanks { first: false, last: false };
    pub const BEFORE_CLOSER: Blanks = Blanks { first: true, last: false };

    pub fn before_member(number: usize) -> Blanks {
        Blanks { first: number > 0, last: true }
    }
}

pub struct Printer<'a> {
    pub text: &'a str,
    tokens: Vec<Token<'a>>,
    /// For each token that opens something, the index of the one that closes it.
    closers: Vec<usize>,
    waived_lines: Vec<Range<usize>>,
    /// The index of the next token.
    pub next: usize,
    pub out: String,
    most_bytes: usize,
    /// The offset in the text at which `out` grew past `most_bytes`.
    overflow: Option<usize>,
    /// The level that the current line counts as having.
    pub indent: usize,
    pub starts_line: bool,
    /// The index of the first token of the latest list element, or of the file's value.
    pub member_start: Option<usize>,
}

impl<'a> Printer<'a> {
    pub fn new(text: &'a str, lexed: &Lexed<'a>, most_bytes: usize) -> Printer<'a> {
        let is_printed = |token: &Token| !matches!(token.kind, Kind::Newline | Kind::Comma);
        let tokens: Vec<Token> = lexed.tokens.iter().copied().filter(is_printed).collect();
        let (mut closers, mut open) = (vec![0; tokens.len()], Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            if token.kind.closer().is_some() {
                open.push(index);
            } else if token.kind.is_closer()
                && let Some(opener) = open.pop()
            {
                closers[opener] = index;
            }
        }
        let waivers = lexed.comments.iter().map(|comment| comment.range());
        let waived_lines = waivers
            .filter(|comment| text[comment.clone()].contains(WAIVER))
            .map(|comment| text[..comment.start].rfind('\n').unwrap_or(0)..comment.end)
            .collect();
        Printer {
            text,
            tokens,
            closers,
            waived_lines,
            next: 0,
            out: String::with_capacity(text.len()),
            most_bytes,
            overflow: None,
            indent: 0,
            starts_line: true,
            member_start: None,
        }
    }

    /// The text, or the offset at which it grew too large.
    pub fn finish(mut self) -> Result<String, usize> {
        self.line_break(0, 0, Blanks::BEFORE_CLOSER);
        self.overflow.map_or(Ok(self.out), Err)
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    pub fn previous_kind(&self) -> Option<Kind> {
        self.kind(self.next.checked_sub(1)?)
    }

    /// The index of the token that closes the next one.
    pub fn closer(&self) -> usize {
        self.closers.get(self.next).copied().unwrap_or(self.next)
    }

    fn start(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.text.len(), |token| token.span.start as usize)
    }

    /// A token as it was written.
    pub fn source(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    /// The white space, commas and comments before a token.
    fn trivia(&self, index: usize) -> &'a str {
        let previous = index.checked_sub(1).and_then(|index| self.tokens.get(index));
        let from = previous.map_or(0, |token| token.span.end as usize);
        self.text.get(from..self.start(index)).unwrap_or_default()
    }

    pub fn is_broken_before(&self, index: usize) -> bool {
        self.trivia(index).contains('\n')
    }

    /// Whether the brackets that the next token opens close on another line.
    pub fn spans_lines(&self) -> bool {
        let inside = self.text.get(self.start(self.next)..self.start(self.closer()));
        inside.is_some_and(|inside| inside.contains('\n'))
    }

    /// Whether the next token is on a line with `# jobc: ignore`, which covers just that line.
    pub fn is_waived(&self) -> bool {
        let start = self.start(self.next);
        let index = self.waived_lines.partition_point(|line| line.end <= start);
        self.waived_lines.get(index).is_some_and(|line| line.contains(&start))
    }

    /// The level for the later lines of an expression that starts at the next token.
    pub fn hanging_indent(&self) -> usize {
        self.indent + usize::from(!self.starts_line)
    }

    /// Copies the next token, once what comes before it has been laid out.
    pub fn token(&mut self) {
        self.out += self.source(self.next);
        self.skip_token();
    }

    pub fn skip_token(&mut self) {
        self.next += 1;
        self.starts_line = false;
    }

    /// The next token, with no space before it; or at `indent`, if it starts a line.
    pub fn tight(&mut self, indent: usize) {
        self.gap(Join::Tight, indent);
        self.token();
    }

    pub fn spaced(&mut self, indent: usize) {
        self.gap(Join::Space, indent);
        self.token();
    }

    /// Lays out what comes before a token in the middle of an item.
    pub fn gap(&mut self, join: Join, indent: usize) {
        self.gap_with(join, indent, indent, Blanks::NONE);
    }

    pub fn gap_with(&mut self, join: Join, indent: usize, comment_indent: usize, blanks: Blanks) {
        if join == Join::Break || self.is_broken_before(self.next) {
            self.line_break(indent, comment_indent, blanks);
        } else if join == Join::Space || self.would_fuse() {
            self.out.push(' ');
        }
    }

    /// Whether the next token, right after the last, would be read as something else.
    fn would_fuse(&self) -> bool {
        let next = self.source(self.next);
        match self.previous_kind() {
            Some(Kind::Question) => next.starts_with(['?', '.']),
            Some(Kind::Not | Kind::Minus) => next.starts_with('='),
            Some(Kind::Number) => next.starts_with('.'),
            _ => false,
        }
    }

    fn line_break(&mut self, indent: usize, comment_indent: usize, blanks: Blanks) {
        let comment_of = |line: &'a str| line.find('#').map(|start| line[start..].trim_end());
        let mut lines = self.trivia(self.next).split('\n').peekable();
        if self.next > 0 {
            if let Some(comment) = lines.next().and_then(comment_of) {
                self.out.push(' ');
                self.out += comment;
            }
            self.out.push('\n');
        }
        let (mut has_blank, mut has_comment) = (false, false);
        while let Some(line) = lines.next() {
            let Some(comment) = comment_of(line) else {
                has_blank |= lines.peek().is_some();
                continue;
            };
            if has_blank && (has_comment || blanks.first) && !self.out.is_empty() {
                self.out.push('\n');
            }
            self.write_indent(comment_indent);
            self.out += comment;
            self.out.push('\n');
            (has_blank, has_comment) = (false, true);
        }
        if has_blank && blanks.last && (has_comment || blanks.first) {
            self.out.push('\n');
        }
        self.write_indent(indent);
        (self.indent, self.starts_line) = (indent, true);
    }

    pub fn write_indent(&mut self, level: usize) {
        if self.out.len() > self.most_bytes {
            self.overflow = self.overflow.or(Some(self.start(self.next)));
        } else {
            self.out.extend(std::iter::repeat_n("  ", level.min(DEEPEST_INDENT)));
        }
    }
}
