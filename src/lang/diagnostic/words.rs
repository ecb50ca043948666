//! Wording that messages share: near misses, lists and names.

use super::Advice;

const LONGEST_WORD: usize = 100;
const LONGEST_MESSAGE: usize = 4000;
const LONGEST_LIST: usize = 12;

/// The candidate that `word` is most likely a slip for. Of equals, the first wins.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let bare = fold(word);
    let allowed = (bare.chars().count() + 1) / 3;
    let own = letters(word);
    let distance = |candidate: &str| {
        // Each of the word's letters that the other lacks takes an edit. Most candidates end here.
        if word.is_ascii()
            && candidate.is_ascii()
            && (own & !letters(candidate)).count_ones() as usize > allowed
        {
            return None;
        }
        let other = fold(candidate);
        let edits = strsim::osa_distance(&bare, &other);
        let shortened = bare.len() >= 3 && other.starts_with(&bare);
        (edits <= allowed.min(3) && edits < other.len().max(1) || shortened).then_some(edits)
    };
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len() <= LONGEST_WORD)
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, candidate)| candidate)
}

/// Whether two names that could both be meant differ as by a slip of the fingers. This is stricter
/// than [`nearest`]: `web1` and `web2`, `http` and `https`, or `app` and `api` are no slips.
pub fn is_slip(word: &str, other: &str) -> bool {
    let (word, other) = (word.as_bytes(), other.as_bytes());
    let start = word.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (mine, theirs) = (&word[start..], &other[start..]);
    let end = mine.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
    let (mine, theirs) = (&mine[..mine.len() - end], &theirs[..theirs.len() - end]);
    let length = word.len().max(other.len());
    // A letter that stands by itself tells siblings apart, as in `zone-a` and `zoneB`.
    let is_mark = |letter: &u8| {
        start > 0
            && (!word[start - 1].is_ascii_alphabetic()
                || letter.is_ascii_uppercase() && word[start - 1].is_ascii_lowercase())
            && end == 0
    };
    match (mine, theirs) {
        _ if mine.iter().chain(theirs).any(|it| it.is_ascii_digit() || is_mark(it)) => false,
        ([b'-' | b'_'], [] | [b'-' | b'_']) | ([], [b'-' | b'_']) => true,
        ([a, b], [c, d]) => a == d && b == c && length >= 3,
        ([extra], []) | ([], [extra]) => !extra.eq_ignore_ascii_case(&b's') && length >= 4,
        ([_], [_]) => length >= 5,
        _ => false,
    }
}

/// One bit for each letter of the alphabet that a word has.
fn letters(word: &str) -> u32 {
    word.bytes().filter(u8::is_ascii_alphabetic).fold(0, |bits, letter| bits | 1 << (letter & 31))
}

/// `killTimeout`, `kill-timeout` and `KillTimeout` are all attempts at `kill_timeout`.
fn fold(word: &str) -> String {
    word.chars()
        .filter(|letter| !matches!(letter, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn did_you_mean<'c>(word: &str, names: impl IntoIterator<Item = &'c str>) -> Option<Advice> {
    nearest(word, names).map(|name| meant(word, name))
}

pub fn meant(word: &str, name: &str) -> Advice {
    Advice::renaming(format!("did you mean `{}`?", segment(name)), word, name)
}

/// For `n-1`, where `n` is known.
pub fn subtraction(name: &str, known: &[&str]) -> Option<Advice> {
    let is_operand = |part: &str| known.contains(&part) || part.parse::<u64>().is_ok();
    (name.contains('-') && name.split('-').all(is_operand)).then(|| {
        format!("a name may hold `-`; to subtract, write `{}`", name.replace('-', " - ")).into()
    })
}

/// A near miss if there is one, and otherwise the choices.
pub fn suggest(word: &str, names: &[&str], choices: &str) -> Option<Advice> {
    did_you_mean(word, names.iter().copied()).or_else(|| {
        let quoted = names.iter().map(|name| format!("`{}`", segment(name)));
        (!names.is_empty()).then(|| format!("{choices} {}", series(quoted, "and")).into())
    })
}

/// "a, b and c", cut short when it is long.
pub fn series(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > LONGEST_LIST + 1 {
        let rest = items.len() - LONGEST_LIST;
        items.truncate(LONGEST_LIST);
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn size(bytes: usize) -> String {
    if bytes < 1 << 20 { format!("{bytes} bytes") } else { format!("{} MiB", bytes >> 20) }
}

/// A message less its middle, if what it quotes makes it very long.
pub fn abridged(message: String) -> String {
    if message.len() <= LONGEST_MESSAGE {
        return message;
    }
    let head = message.floor_char_boundary(LONGEST_MESSAGE / 2);
    let tail = message.ceil_char_boundary(message.len() - LONGEST_MESSAGE / 2);
    format!("{}…{}", &message[..head], &message[tail..])
}

/// A string as the language writes it, cut short when it is long.
pub fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_WORD);
    let shown = format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" });
    serde_json::Value::String(shown).to_string()
}

/// A field's name as it is written in a path.
pub fn segment(name: &str) -> String {
    let is_part = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let plain = name.split('-').all(is_part) && !name.starts_with(|c: char| c.is_ascii_digit());
    if plain { name.to_owned() } else { quoted(name) }
}
