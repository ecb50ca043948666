//! The blocks and arguments of an HCL file that is still being typed, which hcl-edit would refuse.

use std::iter::Peekable;
use std::ops::Range;

use logos::{Lexer, Logos, SpannedIter};

#[derive(Logos, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"[A-Za-z_][A-Za-z0-9_-]*")] Name,
    #[token("\n")] Newline,
    #[token("=")] Equals,
    #[token("==")] #[token("=>")] #[token("...")] Operator,
    #[token(".")] Dot,
    #[token(",")] Comma,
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

/// A quoted string or a heredoc.
pub struct Text {
    pub range: Range<usize>,
    /// Without its quotes or markers.
    pub content: Range<usize>,
    pub is_heredoc: bool,
    /// Each `${…}` and `%{…}`.
    pub inserts: Vec<Range<usize>>,
}

impl Text {
    pub fn insert_at(&self, offset: usize) -> Option<&Range<usize>> {
        self.inserts.iter().find(|it| it.start + 2 <= offset && offset < it.end)
    }
}

#[derive(Default)]
pub struct Scanned<'t> {
    pub entries: Vec<Entry<'t>>,
    /// How many blocks the file leaves open.
    pub open_blocks: usize,
    /// All the code in order, that inside strings included. None is a token that plays no part here.
    pub tokens: Vec<(Option<Token>, Range<usize>)>,
    /// Each comes before the one that it is inside.
    pub strings: Vec<Text>,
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
    scanner.found.open_blocks = scanner.found.lineage(block).len();
    scanner.found.read_code(text, 0..text.len(), 0);
    scanner.found
}

impl<'t> Scanner<'t> {
    /// The next token if it passes the test. None stands for one that plays no part here.
    fn take(
        &mut self,
        test: impl Fn(Option<Token>) -> bool,
    ) -> Option<(Option<Token>, Range<usize>)> {
        let (token, range) = self.tokens.next_if(|(token, _)| test(token.ok()))?;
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
    /// Reads the file or, inside so many strings, up to the `}` of an insert. Gives where it stopped.
    fn read_code(&mut self, text: &str, within: Range<usize>, depth: usize) -> usize {
        let mut braces = 0;
        for (token, range) in Token::lexer(&text[within.clone()]).spanned() {
            let (token, range) = (token.ok(), within.start + range.start..within.start + range.end);
            match token {
                Some(Token::CloseBrace) if depth > 0 && braces == 0 => return range.end,
                Some(Token::CloseBrace) => braces -= 1,
                Some(Token::OpenBrace) => braces += 1,
                Some(Token::Comment) => {
                    self.comments.push(range);
                    continue;
                }
                _ => {}
            }
            self.tokens.push((token, range.clone()));
            if let Some(Token::Text | Token::Heredoc) = token {
                self.read_string(text, range, depth);
            }
        }
        within.end
    }

    fn read_string(&mut self, text: &str, range: Range<usize>, depth: usize) {
        // Each level reads all that is inside it again.
        const DEEPEST_STRING: usize = 16;
        let (written, is_heredoc) = (&text[range.clone()], text[range.start..].starts_with('<'));
        let content = match written.split_once('\n') {
            _ if !is_heredoc => {
                range.start + 1..range.end - usize::from(written[1..].ends_with('"'))
            }
            Some((first, body)) => {
                let last = body.rsplit('\n').next().unwrap_or_default();
                let is_closed = last.trim() == first.trim().trim_start_matches(['<', '-']);
                range.start + first.len() + 1..range.end - if is_closed { last.len() } else { 0 }
            }
            None => range.end..range.end,
        };
        let (mut inserts, mut at) = (Vec::new(), content.start);
        while let Some(mark) = text[at..content.end].find(['$', '%']).map(|it| at + it) {
            at = match &text.as_bytes()[mark..content.end] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => mark + 3,
                [_, b'{', ..] if depth < DEEPEST_STRING => {
                    let end = self.read_code(text, mark + 2..content.end, depth + 1);
                    inserts.push(mark..end);
                    end
                }
                _ => mark + 1,
            };
        }
        self.strings.push(Text { range, content, is_heredoc, inserts });
    }

    /// The innermost string that holds an offset.
    pub fn string_at(&self, offset: usize) -> Option<&Text> {
        self.strings.iter().find(|it| (it.content.start..=it.content.end).contains(&offset))
    }

    /// False in the plain text of a string.
    pub fn is_code(&self, offset: usize) -> bool {
        self.string_at(offset).is_none_or(|it| it.insert_at(offset).is_some())
    }

    /// From the start of the innermost block or value that holds an offset.
    fn tokens_before(&self, offset: usize) -> impl Iterator<Item = &(Option<Token>, Range<usize>)> {
        let inside = self.around(offset).and_then(|it| self.entries[it].inside.as_ref());
        let start = inside.map_or(offset, |it| it.start);
        self.tokens.iter().filter(move |it| start <= it.1.start && it.1.end <= offset)
    }

    /// The name of the innermost call around an offset, and the position of the argument there.
    pub fn call_around(&self, text: &str, offset: usize) -> Option<(Range<usize>, usize)> {
        // Each open bracket, with the name that it calls and the commas in it so far.
        let (mut open, mut name) = (Vec::new(), None);
        for (token, range) in self.tokens_before(offset) {
            let previous =
                std::mem::replace(&mut name, (*token == Some(Token::Name)).then_some(range));
            match token {
                Some(Token::Open | Token::OpenBrace) => {
                    open.push((previous.filter(|_| &text[range.clone()] == "("), 0))
                }
                Some(Token::Close | Token::CloseBrace) => _ = open.pop(),
                Some(Token::Comma) if let Some((_, commas)) = open.last_mut() => *commas += 1,
                _ => {}
            }
        }
        open.into_iter().rev().find_map(|(name, commas)| Some((name?.clone(), commas)))
    }

    /// The variables of each `for` that is open at an offset.
    pub fn loop_variables(&self, text: &'t str, offset: usize) -> Vec<&'t str> {
        // Each loop, with the number of brackets around it.
        let (mut loops, mut depth, mut is_naming) = (Vec::<(isize, Vec<_>)>::new(), 0, false);
        for (token, range) in self.tokens_before(offset) {
            match (token, &text[range.clone()]) {
                (Some(Token::Open | Token::OpenBrace), _) => depth += 1,
                (Some(Token::Close | Token::CloseBrace), _) => {
                    depth -= 1;
                    loops.truncate(loops.partition_point(|it| it.0 <= depth));
                }
                (Some(Token::Name), "for") => {
                    loops.push((depth, Vec::new()));
                    is_naming = true;
                }
                (Some(Token::Name), "in") => is_naming = false,
                (Some(Token::Name), "endfor") => _ = loops.pop(),
                (Some(Token::Name), name) if is_naming && let Some(last) = loops.last_mut() => {
                    last.1.push(name)
                }
                _ => {}
            }
        }
        loops.into_iter().flat_map(|it| it.1).collect()
    }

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
