//! Durations in Go's spelling: `1h30m`, `1.5s`, `0`.

const SECOND: i128 = 1_000_000_000;
const HOUR: i128 = 3600 * SECOND;
/// So that comparing two takes a bounded time.
const LONGEST: usize = 256;

fn go_unit(unit: &str) -> Option<i128> {
    Some(match unit {
        "ns" => 1,
        "us" | "µs" | "μs" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "m" => 60 * SECOND,
        "h" => HOUR,
        _ => return None,
    })
}

/// The length in nanoseconds.
pub fn parse(text: &str) -> Option<i64> {
    if text.len() > LONGEST {
        return None;
    }
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    // Nearly all are one small whole number and a unit.
    match go_unit(&text[digits..]) {
        Some(unit) if (1..=6).contains(&digits) => {
            Some(text[..digits].parse::<i64>().ok()? * unit as i64)
        }
        _ => parse_with(text, go_unit),
    }
}

/// What someone who wrote `10 sec` or `1d` meant, in Go's spelling.
pub fn repair(text: &str) -> Option<String> {
    if text.len() > LONGEST {
        return None;
    }
    let compact: String = text.split_whitespace().collect::<String>().to_lowercase();
    let any_unit = |unit: &str| match unit {
        "" | "sec" | "secs" | "second" | "seconds" => Some(SECOND),
        "min" | "mins" | "minute" | "minutes" => Some(60 * SECOND),
        "hr" | "hrs" | "hour" | "hours" => Some(HOUR),
        "d" | "day" | "days" => Some(24 * HOUR),
        "w" | "week" | "weeks" => Some(7 * 24 * HOUR),
        _ => go_unit(unit),
    };
    parse_with(&compact, any_unit).map(format)
}

fn parse_with(text: &str, unit_of: impl Fn(&str) -> Option<i128>) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total: i128 = 0;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.is_empty() && fraction.is_empty() || fraction.contains('.') {
            return None;
        }
        let unit = unit_of(unit)?;
        let digits = |digits: &str| match digits {
            "" => Some(0),
            _ => digits.parse::<i128>().ok(),
        };
        let fraction = &fraction[..fraction.len().min(18)];
        let part = digits(fraction)? * unit / 10_i128.pow(fraction.len() as u32);
        total = total.checked_add(digits(whole)?.checked_mul(unit)?.checked_add(part)?)?;
        rest = after;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// The shortest usual spelling: `90_000_000_000` is `1m30s`.
pub fn format(nanoseconds: i64) -> String {
    let mut text = String::from(if nanoseconds < 0 { "-" } else { "" });
    let mut rest = i128::from(nanoseconds).abs();
    for unit in ["h", "m", "s", "ms", "us", "ns"] {
        if let Some(size) = go_unit(unit).filter(|size| rest >= *size) {
            text += &format!("{}{unit}", rest / size);
            rest %= size;
        }
    }
    if nanoseconds == 0 { "0s".to_owned() } else { text }
}
