//! Help for syntax errors that come from the habits of other languages.

use crate::lang::syntax::lexer::{Kind, Token};

const LONGEST_LOOK: usize = 100;

/// `before` and `rest` are the tokens on either side of where the parser stopped.
pub fn hint(expected: &str, before: &[Token], rest: &[Token]) -> Option<String> {
    let is_in_item =
        |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::OpenBrace | Kind::Comma);
    let start =
        before.len() - before.iter().rev().take(LONGEST_LOOK).take_while(is_in_item).count();
    let end =
        rest.iter().take(LONGEST_LOOK).take_while(|token| token.kind != Kind::Newline).count();
    // A string must not pass for a word, and may be a secret.
    let words = |tokens: &[Token]| -> Vec<String> {
        let word =
            |token: &Token| if token.kind == Kind::Text { "…" } else { token.text }.to_owned();
        tokens.iter().map(word).collect()
    };
    let (item, after) = (words(&before[start..]), words(&rest[..end]));
    let [item, after] =
        [&item, &after].map(|words| Vec::from_iter(words.iter().map(String::as_str)));
    let is_in_loop = before
        .iter()
        .rev()
        .take(LONGEST_LOOK)
        .take_while(|it| it.kind != Kind::Newline)
        .any(|it| it.kind == Kind::For);
    by_words(&item, &after, is_in_loop && expected == "`{`")
        .or_else(|| by_neighbours(expected, before, rest).map(str::to_owned))
}

/// By the words of the item up to the place, and those on the rest of its line.
fn by_words(item: &[&str], after: &[&str], lacks_loop_body: bool) -> Option<String> {
    let contract = |word: &str| match word {
        "string" => "String".to_owned(),
        "number" => "Number".to_owned(),
        "boolean" | "bool" => "Bool".to_owned(),
        "int" => "Int".to_owned(),
        _ => word.to_owned(),
    };
    Some(match (item, after) {
        (_, [":", ..]) if lacks_loop_body => {
            "write `for k, v in source { \"\\(k)\" = v }`".to_owned()
        }
        ([name], ["?", ":", kind, ..]) => {
            format!("the `?` follows the contract: `{name}: {}?`", contract(kind))
        }
        ([name], ["!", ":", ..]) => format!("a field with no default is required: `{name}: …`"),
        ([.., "|" | ":"], ["*", ..]) => {
            "a default follows the contract: `name: String ?= value`".to_owned()
        }
        ([.., ")"], ["-", ">", kind, ..]) => {
            format!("a result's contract follows `:`, as in `fn(…): {} => …`", contract(kind))
        }
        ([.., kind, "["], ["]", ..]) => format!("a list's contract is `List({})`", contract(kind)),
        ([.., "["], ["..", ".", kind, ..]) if item.contains(&":") => {
            format!("a list's contract is `List({})`", contract(kind))
        }
        ([.., "Array" | "List", "<", kind, ">"], _) => {
            format!("a list's contract is `List({})`", contract(kind))
        }
        ([.., "Record" | "Map", "<", _], _) | ([_], [">", ..]) => {
            "a record with any names is `Map(T)`".to_owned()
        }
        ([.., "["], ["..", ".", ..]) => "join lists with `+`".to_owned(),
        ([".."], [".", "}"] | ["."]) => "two dots let a schema take other fields: `..`".to_owned(),
        ([".."], [".", ..]) => "merge records with `&`, or override with `with`".to_owned(),
        ([.., "==" | "!="], ["=", ..]) => format!("write `{}`", item[item.len() - 1]),
        ([name, "=", ..], ["?=", ..]) => {
            format!("a contract follows `:`, as in `{name}: Nat ?= 1`")
        }
        _ => return by_first_word(&[item, after].concat()),
    })
}

fn by_first_word(line: &[&str]) -> Option<String> {
    Some(match line {
        ["const" | "var" | "local" | "type", name, "=" | ":", ..] => {
            format!("write `let {name} = …`")
        }
        ["function" | "def" | "func" | "fn", name, "(", ..] => {
            format!("a function is a value: `let {name} = fn(x) => …`")
        }
        ["export", _, ..] => "every field of a file can be imported: leave out `export`".to_owned(),
        ["return", _, ..] => "a function's body is its result: leave out `return`".to_owned(),
        ["import", .., "from", _] => {
            "write `let lib = import \"lib.jl\"`, and then `lib.name`".to_owned()
        }
        _ => return None,
    })
}

/// By the tokens on either side of the place.
fn by_neighbours(expected: &str, before: &[Token], rest: &[Token]) -> Option<&'static str> {
    let is_in_line = |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::OpenBrace);
    let mut line = before.iter().rev().take(LONGEST_LOOK).take_while(is_in_line);
    let is_glued = before
        .last()
        .zip(rest.first())
        .is_some_and(|(last, next)| last.span.end == next.span.start);
    let previous = before.last().map(|token| token.kind);
    let (found, word) = rest.first().map_or((Kind::Newline, ""), |token| (token.kind, token.text));
    let is_after_question = line.any(|token| token.kind == Kind::Question);
    Some(match (expected, previous, found) {
        (_, _, Kind::Colon) if is_after_question => {
            "for a choice, write `if condition then a else b`"
        }
        (_, Some(Kind::Question), _) => "for a choice, write `if condition then a else b`",
        ("`,` and a value", ..) => {
            "inside parentheses, end each `let` with a comma, even at the end of a line"
        }
        ("`=>`", _, Kind::Colon) => "write `[for x in list => value]`",
        ("`,` or `)`", Some(Kind::Name), Kind::Colon) => "an argument is named with `=`",
        ("a comma or a new line", _, Kind::Colon) => {
            "a field is set with `=`, and nested with `{ }` or dots"
        }
        ("a comma or a new line", Some(Kind::CloseParen), Kind::OpenBrace) => {
            "to add fields to a record, write `& { … }` or `with { … }`"
        }
        (_, Some(Kind::Text | Kind::CloseTemplate), Kind::Name | Kind::Number) if is_glued => {
            "a quote ended the string; write `\\\"`, or use a raw '…' string"
        }
        ("`=`", _, Kind::OpenParen) => "a function is a value: `let f = fn(x) => …`",
        ("`=`, `?=`, `+=` or `:`" | "`{`", Some(Kind::Name), Kind::OpenBracket) if is_glued => {
            "a computed name is a string: `group.\"\\(name)\"`"
        }
        ("`=>`", _, Kind::OpenBrace) => "the body follows `=>`, as in `=> { a = 1 }`",
        ("`then`", _, Kind::OpenBrace) => "as a value, write `if condition then a else b`",
        ("`{`", _, Kind::Then) => "among fields, write `if condition { … } else { … }`",
        ("`else`", ..) => {
            "`if` needs both branches; use `else null`, or `if condition { … }` around the field"
        }
        (_, _, Kind::Name) if word == "and" => "write `&&`",
        (_, _, Kind::Name) if word == "or" => "write `||`",
        (_, Some(Kind::Name), _) if before.last().is_some_and(|token| token.text == "not") => {
            "write `!`"
        }
        (_, Some(Kind::CloseParen), Kind::Arrow) => "a function starts with `fn`: `fn(x) => …`",
        ("a field", _, Kind::Import) => "give it a name: `let lib = import \"lib.jl\"`",
        ("a value", _, Kind::Dot) => "a number starts with a digit: `0.5`",
        (_, Some(Kind::Name), Kind::Name)
            if before.last().is_some_and(|token| token.text == "let") =>
        {
            "put `let` on a line above, or in parentheses: `(let a = 1, a + 1)`"
        }
        (_, _, Kind::For) => "a loop comes first: `[for x in list => value]`",
        ("a comma or a new line", _, Kind::If) => {
            "a condition comes first: `if condition => value`"
        }
        ("a field's name", Some(Kind::Dot), Kind::Number) => {
            "write `list[0]` for an element, or put the name in quotes"
        }
        ("`=`, `?=`, `+=` or `:`" | "`{`", _, Kind::Slash) => {
            "put a name in quotes if it has other marks than `-` and `_`"
        }
        ("`=`, `?=`, `+=` or `:`" | "`{`", _, Kind::Equal) => "to set a field, write one `=`",
        ("`then`" | "`{`" | "`=>`" | "`else` and a message", _, Kind::Define) => {
            "to compare, write `==`"
        }
        ("a field", _, Kind::Plus | Kind::Minus | Kind::Dot) => {
            "to go on over two lines, end the first with the operator"
        }
        _ => return None,
    })
}
