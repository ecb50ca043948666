//! CSV as Go reads it. Go refuses stray quotes, which the `csv` crate cannot be made to do.

use rustc_hash::FxHashSet;

use super::arguments::{give_list, give_text, malformed, parsed_string, record_at};
use crate::lang::eval::{Call, Outcome, Primitive, Value};
use crate::lang::primitives::collections::{Fields, afford_sorting};

pub const ALL: &[Primitive] = &[Primitive::builtin("hcl_csvdecode", 1, decode)];

fn decode<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let text = parsed_string(call, 0)?.replace("\r\n", "\n");
    let mut rest = text.strip_suffix('\r').unwrap_or(&text);
    let refuse = |reason: &str| malformed(call, "CSV", reason);
    let header = row(call, &mut rest)?.ok_or_else(|| refuse("it has no header line"))?;
    let names = Vec::from_iter(header.iter().map(|name| &*call.machine.arena.alloc_str(name)));
    afford_sorting(call, names.iter().copied())?;
    let mut seen = FxHashSet::default();
    if let Some(name) = names.iter().find(|name| !seen.insert(**name)) {
        return Err(refuse(&format!("two columns are named `{name}`")));
    }
    let mut records = Vec::new();
    while let Some(cells) = row(call, &mut rest)? {
        if cells.len() != names.len() {
            return Err(refuse(&format!("row {} is not as wide as the header", records.len() + 1)));
        }
        let mut fields = Fields::new();
        for (name, cell) in names.iter().zip(cells) {
            fields.insert(name, (call.site, give_text(call, &cell)?));
        }
        call.push(&mut records, record_at(call, fields, call.site)?)?;
    }
    give_list(call, records)
}

fn row(call: &Call, rest: &mut &str) -> Outcome<Option<Vec<String>>> {
    *rest = rest.trim_start_matches('\n');
    if rest.is_empty() {
        return Ok(None);
    }
    let mut cells = Vec::new();
    loop {
        let stray = || malformed(call, "CSV", "a quote is missing, or is in the middle of a cell");
        call.push(&mut cells, cell(rest).ok_or_else(stray)?)?;
        match rest.strip_prefix(',') {
            Some(after) => *rest = after,
            None => return Ok(Some(cells)),
        }
    }
}

fn cell(rest: &mut &str) -> Option<String> {
    let mut text = String::new();
    if rest.starts_with('"') {
        // A doubled quote ends one quoted part and starts the next.
        while let Some(inside) = rest.strip_prefix('"') {
            let (part, after) = inside.split_once('"')?;
            text += part;
            text += if after.starts_with('"') { "\"" } else { "" };
            *rest = after;
        }
    } else {
        let (plain, after) = rest.split_at(rest.find([',', '\n', '"']).unwrap_or(rest.len()));
        text += plain;
        *rest = after;
    }
    (rest.is_empty() || rest.starts_with([',', '\n'])).then_some(text)
}
