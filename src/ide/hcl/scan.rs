//! The blocks and arguments of an HCL file that is still being typed, which hcl-edit would refuse.

use std::iter::Peekable;
use std::ops::Range;

use logos::{Lexer, Logos, SpannedIter};

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[rustfmt::skip]
enum Token {
    #[regex(r"[A-Za-z_][A-Za-z0-9_-]*")] Name,
    #[token("\n")] Newline,
    #[token("=")] Equals,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("[")] #[token("(")] Open,
    #[token("]")] #[token(")")] Close,
    #[token("\"", skip_string)] Text,
    #[regex(r"<<-?[A-Za-z_][A-Za-z0-9_-]*", skip_heredoc)] Heredoc,
    #[token("#", skip_line)] #[token("//", skip_line)] #[token("/*", skip_comment)] Comment,
}

fn skip_line(lexer: &mut Lexer<Token>) {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
}

fn skip_comment(lexer: &mut Lexer<Token>) {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |end| end + 2));
}

fn skip_heredoc(lexer: &mut Lexer<Token>) {
    let marker = lexer.slice().trim_start_matches(['<', '-']);
    for line in lexer.remainder().split_inclusive('\n') {
        let is_last = line.trim() == marker;
        lexer.bump(if is_last { line.trim_end().len() } else { line.len() });
        if is_last {
            break;
        }
    }
}

/// Skips a quoted string. A string that is not closed ends with its line.
fn skip_string(lexer: &mut Lexer<Token>) {
    // The quotes and braces that are open inside it.
    let (mut previous, mut open) = (' ', Vec::new());
    let end = lexer.remainder().char_indices().find_map(|(at, character)| {
        let is_code = open.last() == Some(&'{');
        match (std::mem::replace(&mut previous, character), character) {
            (_, '\n' | '\r') => return Some(at),
            ('\\', _) | ('$', '$') | ('%', '%') => previous = ' ',
            (_, '"') if open.is_empty() => return Some(at + 1),
            (_, '"' | '{') if is_code => open.push(character),
            ('$' | '%', '{') => open.push(character),
            (_, '"') => _ = open.pop(),
            (_, '}') if is_code => _ = open.pop(),
            _ => {}
        }
        None
    });
    lexer.bump(end.unwrap_or(lexer.remainder().len()));
}

/// A block, an argument, or a word that is neither yet.
pub struct Entry<'t> {
    pub name: &'t str,
    pub range: Range<usize>,
    /// The first label's text, and its range with any quotes.
    pub label: Option<(&'t str, Range<usize>)>,
    /// What is between a block's braces, or after an argument's `=`.
    pub inside: Option<Range<usize>>,
    pub is_block: bool,
    /// The index of the block around it.
    pub parent: Option<usize>,
}

#[derive(Default)]
pub struct Scanned<'t> {
    pub entries: Vec<Entry<'t>>,
    pub strings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

struct Scanner<'t> {
    text: &'t str,
    tokens: Peekable<SpannedIter<'t, Token>>,
    found: Scanned<'t>,
}

pub fn scan(text: &str) -> Scanned<'_> {
    let tokens = Token::lexer(text).spanned().peekable();
    let mut scanner = Scanner { text, tokens, found: Scanned::default() };
    let mut block: Option<usize> = None;
    while let Some((token, range)) = scanner.take(|_| true) {
        match token {
            Some(Token::Name) => {
                let entry = scanner.entry(range, block);
                block = entry.is_block.then_some(scanner.found.entries.len()).or(block);
                scanner.found.entries.push(entry);
            }
            Some(Token::CloseBrace) if let Some(closed) = block => {
                let closed = &mut scanner.found.entries[closed];
                closed.inside.iter_mut().for_each(|inside| inside.end = range.start);
                block = closed.parent;
            }
            _ => {}
        }
    }
    scanner.found
}

impl<'t> Scanner<'t> {
    /// The next token if it passes the test. None stands for one that plays no part here.
    fn take(
        &mut self,
        test: impl Fn(Option<Token>) -> bool,
    ) -> Option<(Option<Token>, Range<usize>)> {
        let (token, range) = self.tokens.next_if(|(token, _)| test(token.ok()))?;
        match token {
            Ok(Token::Text) => self.found.strings.push(range.clone()),
            Ok(Token::Comment) => self.found.comments.push(range.clone()),
            _ => {}
        }
        Some((token.ok(), range))
    }

    fn entry(&mut self, range: Range<usize>, parent: Option<usize>) -> Entry<'t> {
        let (name, mut label) = (&self.text[range.clone()], None);
        while let Some((_, range)) = self.take(|it| matches!(it, Some(Token::Name | Token::Text))) {
            label.get_or_insert((self.text[range.clone()].trim_matches('"'), range));
        }
        let (is_block, inside) =
            match self.take(|it| matches!(it, Some(Token::Equals | Token::OpenBrace))) {
                Some((Some(Token::Equals), mark)) => (false, Some(mark.end..self.skip_value())),
                Some((_, mark)) => (true, Some(mark.end..self.text.len())),
                None => (false, None),
            };
        Entry { name, range, label, inside, is_block, parent }
    }

    /// Skips an argument's value, and gives its end. A bracket that is left open ends with the block.
    fn skip_value(&mut self) -> usize {
        let mut open = Vec::new();
        while let Some((token, _)) = self.take(|token| match token {
            Some(Token::Newline) => !open.is_empty(),
            Some(Token::CloseBrace) => open.last() == Some(&Token::OpenBrace),
            _ => true,
        }) {
            match token {
                Some(opener @ (Token::Open | Token::OpenBrace)) => open.push(opener),
                Some(Token::Close | Token::CloseBrace) => _ = open.pop(),
                _ => {}
            }
        }
        self.tokens.peek().map_or(self.text.len(), |(_, next)| next.start)
    }
}

impl<'t> Scanned<'t> {
    /// An entry's blocks and then the entry, the outermost first.
    pub fn lineage(&self, index: Option<usize>) -> Vec<usize> {
        const DEEPEST_BLOCK: usize = 64;
        let outwards = std::iter::successors(index, |index| self.entries[*index].parent);
        let mut lineage: Vec<usize> = outwards.take(DEEPEST_BLOCK).collect();
        lineage.reverse();
        lineage
    }

    /// The innermost block or value that holds an offset.
    pub fn around(&self, offset: usize) -> Option<usize> {
        let holds = |inside: &Range<usize>| (inside.start..=inside.end).contains(&offset);
        self.entries.iter().rposition(|entry| entry.inside.as_ref().is_some_and(holds))
    }

    pub fn children(&self, block: Option<usize>) -> impl Iterator<Item = &Entry<'t>> {
        self.entries.iter().filter(move |entry| entry.parent == block)
    }
}
