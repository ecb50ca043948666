//! What can be written in an action of a Go template.
//!
//! Types come from the interpreter that checks templates: it runs the text before the cursor, and
//! tells what it held when it met the placeholder.

use serde_json::{Value as Json, json};

use super::{Home, Offer, abouts, advice, is_in_name, is_in_variable, services};
use crate::ide::completion::probe::PLACEHOLDER;
use crate::ide::completion::{Completion, CompletionKind};
use crate::nomad::TEMPLATE_KEYWORDS;
use crate::project::examine::import;

impl Home<'_, '_> {
    /// None outside an action, and where the string is known to be no template.
    pub(super) fn in_template(&self, before: &str) -> Option<Offer> {
        let (left, right) = (self.part("left_delimiter")?, self.part("right_delimiter")?);
        let (above, action) = before.rsplit_once(left)?;
        let action = action.strip_prefix('-').unwrap_or(action).trim_start();
        if action.contains(right) || action.starts_with("/*") {
            return None;
        }
        if let Some(quote) = open_quote(action) {
            return self.argument(&action[..quote], &action[quote + 1..]);
        }
        let head = action.trim_end_matches(is_in_name);
        let typed = action.len() - head.len();
        let ask = |holder: &str| {
            let otherwise = if action.starts_with("else ") {
                format!("{left}else{right}")
            } else {
                String::new()
            };
            let text = format!("{above}{otherwise}{left} {holder}.{PLACEHOLDER} {right}");
            let question =
                import(self.session.machine, &json!({ "text": text, "field": PLACEHOLDER }));
            advice(self.session, "at_field", &[self.place, question])
        };
        Some(match head.strip_suffix('.') {
            Some(holder) => Offer::new(
                typed,
                abouts(&ask(last_operand(holder))["members"]),
                CompletionKind::Field,
            ),
            None if head.ends_with('$') => {
                Offer::new(typed + 1, abouts(&ask("")["variables"]), CompletionKind::Name)
            }
            None if action[head.len()..].starts_with(|it: char| it.is_ascii_digit()) => {
                return None;
            }
            None => {
                let functions = abouts(&advice(self.session, "functions", &[]));
                let mut offer = Offer::new(typed, functions, CompletionKind::Name);
                let keywords =
                    TEMPLATE_KEYWORDS.iter().filter(|_| matches!(head.trim(), "" | "else"));
                offer.items.splice(
                    ..0,
                    keywords.map(|it| Completion::plain(*it, CompletionKind::Keyword)),
                );
                offer
            }
        })
    }

    /// The names that a lookup takes as its first string.
    fn argument(&self, head: &str, typed: &str) -> Option<Offer> {
        let command = head.rsplit(['(', '|', '=']).next().filter(|it| !it.contains(['"', '`']))?;
        let function = command.split_whitespace().find(|it| !TEMPLATE_KEYWORDS.contains(it))?;
        let takes =
            advice(self.session, "takes", &[import(self.session.machine, &function.into())]);
        if !typed.chars().all(is_in_variable) {
            None
        } else if let Some(provider) = takes["provider"].as_str() {
            // A tag may stand before the name, with a dot.
            let name = typed.rsplit('.').next()?;
            let found = services(self.session, self.path.get(1).and_then(Json::as_str), provider);
            Some(Offer::new(name.len(), found, CompletionKind::Value))
        } else {
            (takes["is_variable"] == true).then(|| self.variables("environment", typed.len()))
        }
    }
}

/// Where the string starts that an action ends in.
fn open_quote(action: &str) -> Option<usize> {
    let (mut open, mut letters) = (None, action.char_indices());
    while let Some((at, letter)) = letters.next() {
        match (open, letter) {
            (None, '"' | '`') => open = Some((at, letter)),
            (Some((_, '"')), '\\') => _ = letters.next(),
            (Some((_, quote)), _) if quote == letter => open = None,
            _ => {}
        }
    }
    open.map(|(at, _)| at)
}

/// What an action ends in, such as `$a.B` or `(f "x").B`.
fn last_operand(action: &str) -> &str {
    let mut depth = 0;
    let is_outside = |letter: char| {
        let was_inside = depth > 0;
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        !(was_inside || is_in_name(letter) || matches!(letter, '.' | '$' | ')'))
    };
    action.rsplit(is_outside).next().unwrap_or_default()
}
