//! Strings. Lengths and positions count grapheme clusters.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::arguments::{
    append, give_list, give_text, give_texts, lists, natural, parsed_string, string, string_of,
    whole,
};
use super::conversions::to_string;
use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{afford_sorting, elements};
use crate::lang::primitives::strings::replaced;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_upper", 1, |call| {
        give_text(call, &string(call, 0)?.chars().map(upper).collect::<String>())
    }),
    Primitive::builtin("hcl_lower", 1, |call| {
        let lower = |letter: char| letter.to_lowercase().next().unwrap_or(letter);
        give_text(call, &string(call, 0)?.chars().map(lower).collect::<String>())
    }),
    Primitive::builtin("hcl_title", 1, title),
    Primitive::builtin("hcl_chomp", 1, |call| {
        give_text(call, string(call, 0)?.trim_end_matches(['\r', '\n']))
    }),
    Primitive::builtin("hcl_trimspace", 1, |call| give_text(call, string(call, 0)?.trim())),
    Primitive::builtin("hcl_trim", 2, |call| {
        let (text, unwanted) = (string(call, 0)?, string(call, 1)?);
        let unwanted: FxHashSet<char> = unwanted.chars().collect();
        give_text(call, text.trim_matches(|letter| unwanted.contains(&letter)))
    }),
    Primitive::builtin("hcl_trimprefix", 2, |call| {
        let text = string(call, 0)?;
        give_text(call, text.strip_prefix(string(call, 1)?).unwrap_or(text))
    }),
    Primitive::builtin("hcl_trimsuffix", 2, |call| {
        let text = string(call, 0)?;
        give_text(call, text.strip_suffix(string(call, 1)?).unwrap_or(text))
    }),
    Primitive::builtin("hcl_strlen", 1, |call| {
        call.give(Data::Int(parsed_string(call, 0)?.graphemes(true).count() as i64))
    }),
    Primitive::builtin("hcl_strrev", 1, |call| {
        give_text(call, &parsed_string(call, 0)?.graphemes(true).rev().collect::<String>())
    }),
    Primitive::builtin("hcl_substr", 3, substring),
    Primitive::builtin("hcl_replace", 3, |call| {
        give_text(call, &replaced(call, string(call, 0)?, string(call, 1)?, string(call, 2)?)?)
    }),
    Primitive::builtin("hcl_indent", 2, |call| {
        let spaces = natural(call, 0)?;
        call.machine.afford_text(spaces, call.site)?;
        let line_start = format!("\n{}", " ".repeat(spaces));
        give_text(call, &replaced(call, string(call, 1)?, "\n", &line_start)?)
    }),
    Primitive::builtin("hcl_split", 2, |call| match (string(call, 0)?, string(call, 1)?) {
        ("", text) => give_texts(call, text.matches(|_| true)),
        (separator, text) => give_texts(call, text.split(separator)),
    }),
    Primitive::builtin("hcl_join", 2, join),
    Primitive::builtin("hcl_sort", 1, |call| {
        let texts = elements(call, 0)?.into_iter().map(|element| to_string(call, element));
        let mut texts: Vec<Value> = call.machine.all(texts)?;
        afford_sorting(call, texts.iter().map(|text| text.as_str().unwrap_or_default()))?;
        texts.sort_by_key(|text| text.as_str());
        give_list(call, texts)
    }),
];

/// Go maps one letter to one letter, so `ß` stays.
fn upper(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    capitals.next().filter(|_| capitals.len() == 0).unwrap_or(letter)
}

fn title<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let mut starts_word = true;
    let letters = string(call, 0)?.chars().map(|letter| {
        let titled = if starts_word { upper(letter) } else { letter };
        starts_word = letter.is_whitespace()
            || letter.is_ascii() && !letter.is_ascii_alphanumeric() && letter != '_';
        titled
    });
    give_text(call, &letters.collect::<String>())
}

fn substring<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (text, offset, length) = (parsed_string(call, 0)?, whole(call, 1)?, whole(call, 2)?);
    let start = if offset < 0 { offset + text.graphemes(true).count() as i64 } else { offset };
    // After an offset from the end, Nomad takes a length of zero to mean the rest.
    let length = usize::try_from(length).ok().filter(|length| *length > 0 || offset >= 0);
    let rest = text.graphemes(true).skip(usize::try_from(start).unwrap_or(0));
    give_text(call, &rest.take(length.unwrap_or(usize::MAX)).collect::<String>())
}

fn join<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (separator, mut joined) = (string(call, 0)?, String::new());
    for (index, element) in lists(call, 1, 1)?.into_iter().flatten().enumerate() {
        append(call, &mut joined, if index == 0 { "" } else { separator })?;
        append(call, &mut joined, string_of(call, element)?)?;
    }
    give_text(call, &joined)
}
