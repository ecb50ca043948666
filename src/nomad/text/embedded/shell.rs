//! Shell scripts. All are read as bash reads them, since `sh` may be bash.

use rable::RableError;

use super::{Budget, Format, line_around, lines};
use crate::nomad::text::Flaw;

/// The parser recurses, and reads a `$(…)` again for each one around it. A script past these bounds
/// is not judged.
const LONGEST_SCRIPT: usize = 32 << 10;
const DEEPEST_SUBSTITUTION: usize = 32;
const STACK: usize = 64 << 20;

const SHELLS: [&str; 4] = ["sh", "bash", "dash", "ash"];

/// A file that may start with a shell's `#!` line.
pub const SCRIPT: Format = Format {
    first_flaw: |text, budget| {
        let first = text.trim_start().lines().next()?.strip_prefix("#!")?;
        first.split_whitespace().take(3).find(|word| is_shell(word))?;
        first_flaw(text, budget)
    },
    stand_ins: |_| &["nN", "", "N", "=="],
    spans_lines: true,
    has_placeholders: false,
    locate,
};

fn is_shell(program: &str) -> bool {
    program.rsplit('/').next().is_some_and(|name| SHELLS.contains(&name))
}

/// The index of the word that a command gives to a shell's `-c`.
pub fn script_among(words: &[&str]) -> Option<usize> {
    let (mut at, mut has_c) = (words.iter().position(|word| is_shell(word))? + 1, false);
    while let Some(letters) = words.get(at)?.strip_prefix(['-', '+']) {
        let is_short = !letters.starts_with('-');
        has_c |= is_short && letters.contains('c');
        // `-o` takes a word of its own.
        at += 1 + usize::from(is_short && letters.contains(['o', 'O']));
    }
    has_c.then_some(at)
}

/// The flaw in a `-c` script, whose `${…}` the node may fill in first.
pub fn command_flaw(script: &str, budget: &Budget) -> Option<Flaw> {
    if ["%{if", "%{ ", "%{for", "%{~"].iter().any(|directive| script.contains(directive)) {
        return None;
    }
    // The shell gets `${` for `$${`. The `_` keeps the offsets.
    let script = script.replace("$${", "_${");
    let flaw = locate(&script, first_flaw(&script, budget)?, budget);
    Some(Flaw { bytes: super::visible(&script, flaw.bytes), ..flaw })
}

/// Whether the `(` before this text is surely closed by the next `)`.
fn closes_at_once(rest: &str) -> bool {
    let Some(end) = rest.find(['(', ')']).filter(|end| rest[*end..].starts_with(')')) else {
        return false;
    };
    let inside = &rest[..end];
    let quotes = ['"', '\''].map(|quote| inside.matches(quote).count());
    !inside.contains(['\\', '#', '`', '\n', '['])
        && !inside.contains("case")
        && inside.split('{').skip(1).all(|after| after.contains('}') && quotes == [0, 0])
        && quotes.contains(&0)
        && quotes.iter().all(|count| count % 2 == 0)
}

/// `None` if the text is not judged.
fn parse(text: &str, budget: &Budget) -> Option<Result<(), RableError>> {
    // Only a parser knows the depth, so each substitution that may hold another counts as a level.
    let starts = ["$(", "<(", ">("].into_iter().flat_map(|mark| text.match_indices(mark));
    let depth = starts.filter(|(at, _)| !closes_at_once(&text[at + 2..])).count();
    if text.len() > LONGEST_SCRIPT || depth > DEEPEST_SUBSTITUTION {
        return None;
    }
    let brackets = text.bytes().filter(|byte| b"({`".contains(byte)).count();
    budget.pay(text.len() * (1 + brackets / 64 + depth * depth / 4))?;
    let parsed = stacker::grow(STACK, || rable::parse(text, true).map(drop));
    Some(parsed).filter(|it| !it.as_ref().is_err_and(|error| error.message().contains("depth")))
}

const OPEN_QUOTE: &str = "has a shell quote or bracket that is not closed";
const OPEN_COMMAND: &str = "has a shell command that is not finished";

/// What is left open is a flaw at the end of the text, since anything up to there might close it.
fn first_flaw(text: &str, budget: &Budget) -> Option<Flaw> {
    let error = parse(text, budget)?.err()?;
    let at = text.char_indices().nth(error.pos()).map_or(text.len(), |(at, _)| at);
    let flaw = match error {
        RableError::MatchedPair { .. } => {
            let help = "close it, or put double quotes around text that has an apostrophe";
            Flaw::new(OPEN_QUOTE, help, text.len()..text.len())
        }
        _ if text[at..].trim().is_empty() => {
            let help = "close its bracket, or end it with `; fi`, `; done`, `esac` or `; }`";
            Flaw::new(OPEN_COMMAND, help, text.len()..text.len())
        }
        _ => Flaw::new(
            "has something that the shell does not expect here",
            "look for a missing `then`, `do` or `;` before it, or put it in quotes if it is text",
            at..line_around(text, at).end,
        ),
    };
    // A shell reads no further than it runs, so anything may follow its last command.
    let is_last = |line: &str| {
        line.split(' ').next() == Some("exit") || line.starts_with("exec ") && !line.contains('>')
    };
    let ends = lines(text).filter(|(_, line)| is_last(line)).map(|(at, line)| at + line.len());
    for end in ends.take_while(|end| *end < flaw.bytes.start) {
        parse(&text[..end], budget)?.err()?;
    }
    Some(flaw)
}

/// Moves a flaw from the end of the text to the line from which on something is always open.
fn locate(text: &str, mut flaw: Flaw, budget: &Budget) -> Flaw {
    if ![OPEN_QUOTE, OPEN_COMMAND].contains(&flaw.message) {
        return flaw;
    }
    let all: Vec<_> = lines(text).filter(|(_, line)| !line.trim().is_empty()).collect();
    for (at, line) in all.into_iter().rev() {
        flaw.bytes = at + line.len() - line.trim_start().len()..at + line.len();
        match parse(&text[..at], budget) {
            Some(Err(RableError::MatchedPair { .. })) => {}
            Some(Err(_)) if flaw.message == OPEN_COMMAND => {}
            _ => break,
        }
    }
    flaw
}
