//! Cron expressions, as Nomad's servers read them.
//!
//! Five fields run from the minute to the day of the week. A sixth is the year, and only with a
//! seventh is the first the second. Each primitive gives the reason for one kind of fault, or null.

use crate::lang::eval::{Call, Data, Outcome, Primitive, Value};

pub const ALL: &[Primitive] = &[
    Primitive::builtin("cron_error", 1, |call| reason(call, Severity::Refused)),
    Primitive::builtin("cron_never_due", 1, |call| reason(call, Severity::NeverDue)),
    Primitive::builtin("cron_ignored_part", 1, |call| reason(call, Severity::Ignored)),
    Primitive::builtin("time_zones", 0, time_zones),
];

/// How bad a fault is. The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Severity {
    Refused,
    NeverDue,
    Ignored,
}

type Fault = (Severity, String);

#[derive(PartialEq)]
struct Field {
    name: &'static str,
    least: u32,
    most: u32,
    /// Words for the values, from the least up. Their first three letters do as well.
    words: &'static [&'static str],
}

const SECOND: Field = Field { name: "second", least: 0, most: 59, words: &[] };
const MINUTE: Field = Field { name: "minute", least: 0, most: 59, words: &[] };
const HOUR: Field = Field { name: "hour", least: 0, most: 23, words: &[] };
const DAY: Field = Field { name: "day of the month", least: 1, most: 31, words: &[] };
const MONTH: Field = Field { name: "month", least: 1, most: 12, words: &MONTHS };
const WEEKDAY: Field = Field { name: "day of the week", least: 0, most: 7, words: &WEEKDAYS };
const YEAR: Field = Field { name: "year", least: 1970, most: 2099, words: &[] };

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
];
const WEEKDAYS: [&str; 7] =
    ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const SHORTHANDS: [&str; 6] = ["@hourly", "@daily", "@weekly", "@monthly", "@yearly", "@annually"];

fn reason<'a>(call: &Call<'_, 'a>, wanted: Severity) -> Outcome<Value<'a>> {
    match gravest_fault(call.parsed_string(0)?) {
        Some((severity, reason)) if severity == wanted => call.text(&reason),
        _ => call.give(Data::Null),
    }
}

/// The names come from the bundled database, so that every machine gives the same answer.
fn time_zones<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let database = jiff::tz::TimeZoneDatabase::bundled();
    let names = database.available().map(|name| call.text(name.as_str()));
    call.give(call.machine.list(call.machine.all::<_, Vec<_>>(names)?))
}

fn gravest_fault(expression: &str) -> Option<Fault> {
    let parts: Vec<&str> = expression.split_ascii_whitespace().take(8).collect();
    let fields = [SECOND, MINUTE, HOUR, DAY, MONTH, WEEKDAY, YEAR];
    let (fields, room) = match parts[..] {
        [first, ..] if SHORTHANDS.contains(&first) => (&fields[..0], 1),
        [first, ..] if first.starts_with('@') => {
            return Some((Severity::Refused, format!("\"{first}\" is not a shorthand")));
        }
        _ if parts.len() < 5 => {
            return Some((Severity::Refused, format!("it has {} of the 5 fields", parts.len())));
        }
        _ if parts.len() < 7 => (&fields[1..], 6),
        _ => (&fields[..], 7),
    };
    let surplus = parts
        .get(room)
        .map(|part| (Severity::Ignored, format!("\"{part}\" is past the last field")));
    let faults = fields.iter().zip(&parts).filter_map(|(field, part)| field.fault(part));
    faults.chain(surplus).min_by_key(|(severity, _)| *severity)
}

/// The digits as a number, unless they are padded beyond the width of a clock's.
fn number(text: &str) -> Option<u32> {
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_digits && (text.len() <= 2 || !text.starts_with('0')))
}

impl Field {
    fn fault(&self, part: &str) -> Option<Fault> {
        let entries: Vec<&str> = part.split(',').filter(|entry| !entry.is_empty()).collect();
        if entries.is_empty() {
            return Some((Severity::Refused, format!("the {} is missing", self.name)));
        }
        let is_day = *self == DAY || *self == WEEKDAY;
        let mut backwards = Vec::new();
        for entry in &entries {
            match entry.to_lowercase().as_str() {
                "*" | "?" if is_day => {}
                // Nomad reads no further in such a field.
                "*" | "?" => break,
                lower => match self.runs_backwards(lower) {
                    Ok(false) => {}
                    Ok(true) => backwards.push(entry),
                    Err(due) => {
                        return Some((Severity::Refused, format!("\"{entry}\" is not {due}")));
                    }
                },
            }
        }
        // A job is due on either kind of day, so one empty day field is harmless. With no month at
        // all, the server gives up.
        let severity = if is_day || backwards.len() < entries.len() {
            Severity::Ignored
        } else if *self == MONTH {
            Severity::Refused
        } else {
            Severity::NeverDue
        };
        let range = backwards.first()?;
        Some((severity, format!("\"{range}\" runs backwards, and so holds no {}", self.name)))
    }

    /// Whether the entry is a backward range, which matches nothing. The error says what was
    /// expected.
    fn runs_backwards(&self, entry: &str) -> Result<bool, String> {
        if self.is_special_day(entry) {
            return Ok(false);
        }
        let (range, step) = entry.split_once('/').unwrap_or((entry, "1"));
        let longest = if *self == WEEKDAY { 6 } else { self.most.min(59) };
        if !number(step).is_some_and(|step| (1..=longest).contains(&step)) {
            return Err(format!("a step of 1 to {longest} for the {}", self.name));
        }
        if range == "*" {
            return Ok(false);
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let Some((first, last)) = self.value(first).zip(self.value(last)) else {
            let article = if *self == HOUR { "an" } else { "a" };
            return Err(format!("{article} {} ({} to {})", self.name, self.least, self.most));
        };
        let is_sunday_at_an_end = *self == WEEKDAY && (first == 7 || last == 0);
        Ok(first > last && !is_sunday_at_an_end)
    }

    /// `L`, `LW` and `15W` among the days of the month; `5L` and `5#3` among those of the week.
    fn is_special_day(&self, entry: &str) -> bool {
        let day = if *self == DAY {
            if entry == "l" || entry == "lw" {
                return true;
            }
            entry.strip_suffix('w')
        } else if *self == WEEKDAY {
            ["l", "#1", "#2", "#3", "#4", "#5"].iter().find_map(|end| entry.strip_suffix(end))
        } else {
            None
        };
        day.and_then(|day| self.value(day)).is_some()
    }

    fn value(&self, text: &str) -> Option<u32> {
        let mut named = self.words.iter().zip(self.least..);
        let word = named.find(|(word, _)| **word == text || word[..3] == *text);
        let value = word.map(|(_, value)| value).or_else(|| number(text))?;
        (self.least..=self.most).contains(&value).then_some(value)
    }
}
