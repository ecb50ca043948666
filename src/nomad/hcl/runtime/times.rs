//! Timestamps in RFC 3339.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use regex::Captures;

use super::arguments::{give_text, invalid, parsed_string, required, string};
use super::patterns::captures;
use crate::lang::eval::{Call, MASK, Outcome, Primitive, Value};
use crate::lang::syntax::duration;

const RFC_3339: &str = r"^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$";

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_formatdate", 2, format_date),
    Primitive::builtin("hcl_timeadd", 2, |call| {
        let start = moment(call, 0)?;
        let length = duration::parse(parsed_string(call, 1)?).map(SignedDuration::from_nanos);
        let length = required(call, 1, "a duration such as \"1h30m\"", length)?;
        let local = start.local.checked_add(length).ok();
        let local = required(call, 1, "a duration that ends before the year 10000", local)?;
        call.text(&Moment { local, ..start }.rfc_3339())
    }),
];

pub struct Moment {
    local: DateTime,
    minutes_ahead: i32,
}

impl Moment {
    /// From groups for the year, month, day, hour, minute, second, its fraction, and the zone.
    pub fn from_groups(groups: &Captures) -> Option<Moment> {
        let group = |index| groups.get(index).map_or("0", |group| group.as_str());
        let part = |index| group(index).parse::<i8>().ok();
        let (year, nanoseconds) = (group(1).parse().ok()?, format!("{:0<9.9}", group(7)));
        let nanoseconds = nanoseconds.parse().ok()?;
        let local =
            DateTime::new(year, part(2)?, part(3)?, part(4)?, part(5)?, part(6)?, nanoseconds);
        let (hours, minutes) = group(8).split_once(':').unwrap_or(("0", "0"));
        let sign = if hours.starts_with('-') { -1 } else { 1 };
        let (hours, minutes) = (hours.parse::<i32>().ok()?.abs(), minutes.parse::<i32>().ok()?);
        let minutes_ahead =
            (hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes))?;
        Some(Moment { local: local.ok()?, minutes_ahead })
    }

    pub fn rfc_3339(&self) -> String {
        format!("{}{}", self.local.strftime("%Y-%m-%dT%H:%M:%S"), self.zone("Z", ":"))
    }

    fn zone(&self, utc: &str, separator: &str) -> String {
        let (sign, minutes) =
            (if self.minutes_ahead < 0 { '-' } else { '+' }, self.minutes_ahead.abs());
        match minutes {
            0 => utc.to_owned(),
            _ => format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60),
        }
    }

    fn field(&self, letters: &str) -> Option<String> {
        let directive = match letters {
            "YYYY" => "%Y",
            "YY" => return Some(format!("{:02}", self.local.year() % 100)),
            "MMMM" => "%B",
            "MMM" => "%b",
            "MM" => "%m",
            "M" => "%-m",
            "DD" => "%d",
            "D" => "%-d",
            "EEEE" => "%A",
            "EEE" => "%a",
            "hh" => "%H",
            "h" => "%-H",
            "HH" => "%I",
            "H" => "%-I",
            "AA" => "%p",
            "aa" => "%P",
            "mm" => "%M",
            "m" => "%-M",
            "ss" => "%S",
            "s" => "%-S",
            "ZZZZZ" => return Some(self.zone("+00:00", ":")),
            "ZZZZ" => return Some(self.zone("+0000", "")),
            "ZZZ" => return Some(self.zone("UTC", "")),
            "Z" => return Some(self.zone("Z", ":")),
            _ => return None,
        };
        Some(self.local.strftime(directive).to_string())
    }
}

fn moment(call: &Call, index: usize) -> Outcome<Moment> {
    let groups = captures(call, RFC_3339, string(call, index)?)?;
    let moment = groups.as_ref().and_then(Moment::from_groups);
    required(call, index, "a timestamp such as \"2024-01-31T09:00:00Z\"", moment)
}

fn format_date<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (spec, moment) = (call.value(0)?, moment(call, 1)?);
    let (mut rest, mut result, mut is_quoted) = (parsed_string(call, 0)?, String::new(), false);
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        if rest.starts_with("''") {
            result.push('\'');
            length = 2;
        } else if letter == '\'' {
            is_quoted = !is_quoted;
        } else if is_quoted || !letter.is_ascii_alphabetic() {
            result.push(letter);
        } else {
            call.spend(8)?;
            length = rest.len() - rest.trim_start_matches(letter).len();
            result += &moment.field(&rest[..length]).ok_or_else(|| {
                let letters = if spec.is_secret() { MASK.text } else { &rest[..length] };
                let message = format!("`{letters}` is no part of a date; put plain letters in '…'");
                invalid(call, message, spec)
            })?;
        }
        rest = &rest[length..];
    }
    if is_quoted {
        return Err(invalid(call, "a `'` in this format is never closed", spec));
    }
    give_text(call, &result)
}
