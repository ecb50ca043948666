//! Ties `grammar/jobc.ebnf` to the parser: it must take random sentences of the grammar.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::Peekable;
use std::sync::LazyLock;

use fastrand::Rng;
use jobc::{Compiler, MemoryLoader};
use regex::Regex;

const EBNF: &str = include_str!("../../grammar/jobc.ebnf");
const LEXER: &str = include_str!("../../src/lang/syntax/lexer/token.rs");

const SENTENCES: usize = 2_000;
/// A sentence is given up when it has taken this many rules.
const MOST_RULES: usize = 400;

/// The sentences that the grammar's comments rule out, or give another reading.
const EXCEPTIONS: &[&str] = &[
    // A number starts with "0" and another digit.
    r"\b0_*[0-9]",
    // A line starts with "-" and a space.
    r"\n *- ",
    // A line break follows "*", as if that were an operator.
    r"\* +(#.*)?\n",
    // An escape is half of a surrogate pair.
    r"\\u[dD][89a-fA-F]",
];

enum Term {
    Literal(String),
    /// The characters of a class that the sentences draw on.
    Class(Vec<char>),
    Rule(&'static str),
    /// Each alternative, with the offset in the grammar's text at which it starts.
    Choice(Vec<(usize, Vec<Term>)>),
    Repeat(Box<Term>, &'static str),
}

impl Term {
    fn starts_with_separator(&self) -> bool {
        match self {
            Term::Literal(text) => text == ",",
            Term::Class(_) => false,
            Term::Rule(name) => *name == "separator",
            Term::Choice(alternatives) => alternatives[0].1[0].starts_with_separator(),
            Term::Repeat(term, _) => term.starts_with_separator(),
        }
    }
}

#[derive(Default)]
struct Grammar {
    rules: BTreeMap<&'static str, Term>,
    literals: BTreeSet<&'static str>,
    alternatives: BTreeSet<usize>,
}

type Words = Peekable<std::vec::IntoIter<regex::Match<'static>>>;

impl Grammar {
    fn read() -> Grammar {
        let word = Regex::new(r#"(?s)/\*.*?\*/|"[^"]*"|'[^']*'|\[.*?\]|\w+ *::=|#?\w+|\S"#);
        let mut words = Vec::from_iter(word.unwrap().find_iter(EBNF));
        words.retain(|word| !word.as_str().starts_with("/*"));
        let (mut grammar, mut words) = (Grammar::default(), words.into_iter().peekable());
        while let Some(head) = words.next() {
            let name = head.as_str().strip_suffix("::=").expect("a rule").trim();
            let body = grammar.choice(&mut words);
            assert!(grammar.rules.insert(name, body).is_none(), "`{name}` has two rules");
        }
        grammar
    }

    fn choice(&mut self, words: &mut Words) -> Term {
        let mut alternatives = Vec::new();
        loop {
            let start = words.peek().unwrap().start();
            self.alternatives.insert(start);
            alternatives.push((start, std::iter::from_fn(|| self.term(words)).collect()));
            if words.next_if(|word| word.as_str() == "|").is_none() {
                return Term::Choice(alternatives);
            }
        }
    }

    fn term(&mut self, words: &mut Words) -> Option<Term> {
        let ends = |word: &str| word == "|" || word == ")" || word.ends_with("::=");
        let word = words.next_if(|word| !ends(word.as_str()))?.as_str();
        let term = match word.as_bytes()[0] {
            b'"' | b'\'' => {
                let text = &word[1..word.len() - 1];
                self.literals.insert(text);
                Term::Literal(text.to_owned())
            }
            b'[' | b'#' => class(word),
            b'(' => {
                let inner = self.choice(words);
                assert_eq!(words.next().map(|word| word.as_str()), Some(")"));
                inner
            }
            _ => Term::Rule(word),
        };
        Some(match words.next_if(|word| matches!(word.as_str(), "?" | "*" | "+")) {
            Some(mark) => Term::Repeat(Box::new(term), mark.as_str()),
            None => term,
        })
    }
}

/// No keyword can be spelt with these characters, and none of them ends a long string.
fn class(written: &str) -> Term {
    let code = Regex::new("#x([0-9A-F]+)").unwrap();
    let escaped = written.replace('\\', r"\\");
    let pattern = Regex::new(&code.replace_all(&escaped, r"\x{$1}")).unwrap();
    let is_in = |character: &char| pattern.is_match(&character.to_string());
    Term::Class("abdenEZ_019+-/\\#{é \t\n".chars().filter(is_in).collect())
}

struct Sentence<'g> {
    grammar: &'g Grammar,
    random: &'g mut Rng,
    text: String,
    alternatives: Vec<usize>,
    rules: usize,
}

/// Where in the sentence a term stands.
#[derive(Clone, Copy, Default)]
struct Place {
    in_token: bool,
    in_text: bool,
    in_insert: bool,
}

impl Sentence<'_> {
    /// None if the sentence grows too long, or does what the comments on strings forbid.
    fn rule(&mut self, name: &str, outer: Place) -> Option<()> {
        self.rules += 1;
        if self.rules > MOST_RULES || name == "insert" && outer.in_text {
            return None;
        }
        if name == "NEWLINE" && self.random.bool() {
            self.rule("COMMENT", Place { in_token: true, ..outer })?;
        }
        let is_token = name == "string" || name.starts_with(char::is_uppercase);
        let place = Place {
            in_token: is_token || outer.in_token && name != "expression",
            in_text: outer.in_text || name == "TEXT",
            in_insert: outer.in_insert || name == "insert",
        };
        let rule = self.grammar.rules.get(name).unwrap_or_else(|| panic!("`{name}` has no rule"));
        self.term(rule, place)?;
        self.space(is_token, outer);
        Some(())
    }

    fn term(&mut self, term: &Term, place: Place) -> Option<()> {
        match term {
            Term::Literal(text) => {
                self.text += text;
                self.space(true, place);
            }
            Term::Class(characters) => self.text.push(*self.random.choice(characters).unwrap()),
            Term::Rule(name) => self.rule(name, place)?,
            Term::Choice(alternatives) => {
                let (start, terms) = self.random.choice(alternatives).unwrap();
                self.alternatives.push(*start);
                for (index, term) in terms.iter().enumerate() {
                    // A long string ends on a line of its own, and so cannot be within another.
                    if index > 0
                        && matches!(term, Term::Literal(it) if it == "\"\"\"" || it == "'''")
                    {
                        (!place.in_insert).then(|| self.text.push('\n'))?;
                    }
                    self.term(term, place)?;
                }
            }
            Term::Repeat(term, mark) => {
                // An expression has nine levels that repeat, so each must do so seldom.
                let odds = if place.in_token || term.starts_with_separator() { 2 } else { 12 };
                let mut count = usize::from(*mark == "+" || *mark == "?" && self.random.bool());
                while *mark != "?" && count < 2 && self.random.u8(..odds) == 0 {
                    count += 1;
                }
                (0..count).try_for_each(|_| self.term(term, place))?;
            }
        }
        Some(())
    }

    fn space(&mut self, ends_token: bool, place: Place) {
        if ends_token && !place.in_token {
            self.text.push(' ');
        }
    }
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::read);

#[test]
fn the_parser_takes_sentences_that_use_every_alternative() {
    let seed = std::env::var("SEED").map_or(1, |text| text.parse().unwrap());
    let (grammar, random) = (&*GRAMMAR, &mut Rng::with_seed(seed));
    let exceptions = Regex::new(&EXCEPTIONS.join("|")).unwrap();
    let (mut texts, mut unused) = (BTreeSet::new(), grammar.alternatives.clone());
    // The rarest alternatives may take more sentences than the rest.
    while texts.len() < SENTENCES || !unused.is_empty() && texts.len() < SENTENCES * 20 {
        let mut sentence =
            Sentence { grammar, random, text: String::new(), alternatives: Vec::new(), rules: 0 };
        if sentence.rule("file", Place::default()).is_some() && !exceptions.is_match(&sentence.text)
        {
            unused.retain(|start| !sentence.alternatives.contains(start));
            texts.insert(sentence.text);
        }
    }

    let refusal = |text: &String| {
        let compiler = Compiler::with_loader(MemoryLoader::new().with("a.jl", text.as_str()));
        let error = compiler.format("a.jl").diagnostics.into_iter().next()?;
        Some(format!("{text:?}: {}", error.message))
    };
    let mut refusals = Vec::from_iter(texts.iter().filter_map(refusal));
    refusals.sort_by_key(String::len);
    assert!(refusals.is_empty(), "{}", refusals[..refusals.len().min(20)].join("\n"));

    let unused = Vec::from_iter(unused.iter().map(|start| EBNF[*start..].lines().next().unwrap()));
    assert!(unused.is_empty(), "no sentence has the alternatives that start {unused:#?}");
}

#[test]
fn each_operator_and_keyword_is_in_the_grammar() {
    // The marks of other languages are tokens only for the sake of their errors.
    let lines = LEXER.lines().filter(|line| !line.ends_with("Foreign,"));
    let token = Regex::new(r#"#\[token\(("(?:[^"\\]|\\.)*")\)\]"#).unwrap();
    let mut tokens: Vec<String> = lines
        .flat_map(|line| token.captures_iter(line))
        .map(|found| serde_json::from_str(&found[1]).unwrap())
        .collect();
    assert!(tokens.len() > 40, "the lexer's tokens were not found");
    // The grammar spells a line break `#xA`.
    tokens.retain(|token| token != "\n" && !GRAMMAR.literals.contains(token.as_str()));
    assert!(tokens.is_empty(), "the grammar lacks {tokens:?}");
}
