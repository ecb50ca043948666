//! Numbers as `printf` writes them, and sprig's arithmetic on fractions.

use super::datum::{Datum, Form};
use super::printing::quoted;
use super::run::{Done, Stop, fails};

/// sprig rounds a quotient to so many decimal places.
const QUOTIENT_PLACES: u32 = 16;

/// A `%…` of a format.
#[derive(Clone, Copy, Default)]
pub struct Verb<'f> {
    pub letter: char,
    pub flags: &'f str,
    pub width: usize,
    pub precision: Option<usize>,
}

pub fn padded(sign: &str, text: &str, verb: Verb) -> String {
    let room = verb.width.saturating_sub(sign.len() + text.chars().count());
    match (verb.flags.contains('-'), verb.flags.contains('0')) {
        (true, _) => format!("{sign}{text}{}", " ".repeat(room)),
        (_, true) => format!("{sign}{}{text}", "0".repeat(room)),
        _ => format!("{}{sign}{text}", " ".repeat(room)),
    }
}

pub fn number<'a>(form: Form, verb: Verb) -> Done<'a, String> {
    let has = |flag| verb.flags.contains(flag);
    let sign = |is_negative| {
        let marks = [(is_negative, "-"), (has('+') && verb.letter != 'v', "+"), (has(' '), " ")];
        marks.into_iter().find(|it| it.0).map_or("", |it| it.1)
    };
    let cased = |text: String| if verb.letter.is_uppercase() { text.to_uppercase() } else { text };
    let spaced = Verb { flags: if has('-') { "-" } else { "" }, ..verb };
    match (form, verb.letter.to_ascii_lowercase()) {
        (Form::Int(code, _), 'c' | 'q' | 'u') => {
            let letter = u32::try_from(code).ok().and_then(char::from_u32);
            let text = match (verb.letter, letter.unwrap_or('\u{fffd}')) {
                _ if has('#') || has('+') || has('0') || verb.precision.is_some() => {
                    return Err(Stop::NotRendered);
                }
                ('U', _) => format!("U+{code:04X}"),
                ('c', letter) => letter.into(),
                (_, '"') => "'\"'".into(),
                (_, '\'') => r"'\''".into(),
                (_, letter @ (..='\u{17f}' | '\u{fffd}')) => {
                    quoted(&letter.to_string()).replace('"', "'")
                }
                _ => return Err(Stop::NotRendered),
            };
            Ok(padded("", &text, verb))
        }
        (Form::Int(0, _), _) if verb.precision == Some(0) => Ok(padded("", "", spaced)),
        (Form::Int(number, of_type), letter) => {
            let (size, sign) = (number.unsigned_abs(), sign(number < 0));
            let zeros =
                if has('0') && !has('-') { verb.width.saturating_sub(sign.len()) } else { 0 };
            let least = verb.precision.unwrap_or(zeros);
            let (prefix, digits) = match letter {
                'b' => ("0b", format!("{size:0least$b}")),
                'o' => ("0", format!("{size:0least$o}")),
                _ if letter == 'x' || letter == 'v' && has('#') && of_type.starts_with('u') => {
                    ("0x", format!("{size:0least$x}"))
                }
                _ => ("", format!("{size:0least$}")),
            };
            let prefix = if has('#') && !digits.starts_with(prefix) { prefix } else { "" };
            Ok(padded(sign, &cased(format!("{prefix}{digits}")), spaced))
        }
        (Form::Float(number), _) if !number.is_finite() && verb.flags.is_empty() => {
            Ok(padded("", &format!("{number:+}").replace("inf", "Inf"), verb))
        }
        (Form::Float(number), letter) if number.is_finite() && (!has('#') || letter == 'v') => {
            let size = number.abs();
            let digits = match (letter, verb.precision) {
                ('f', precision) => format!("{size:.*}", precision.unwrap_or(6)),
                ('e', precision) => with_exponent(&format!("{size:.*e}", precision.unwrap_or(6))),
                ('g' | 'v', None) => shortest(size),
                ('g' | 'v', Some(digits)) => significant(size, digits.max(1)),
                _ => return Err(Stop::NotRendered),
            };
            Ok(padded(sign(number.is_sign_negative()), &cased(digits), verb))
        }
        _ => Err(Stop::NotRendered),
    }
}

/// Go gives an exponent a sign and two digits.
fn with_exponent(in_rust: &str) -> String {
    let (digits, exponent) = in_rust.split_once('e').unwrap_or((in_rust, "0"));
    format!("{digits}e{:+03}", exponent.parse().unwrap_or(0))
}

/// A float as `%g` prints it.
pub fn shortest(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-4..1e6).contains(&number.abs());
    if is_plain { number.to_string() } else { with_exponent(&format!("{number:e}")) }
}

/// A float as `%.3g` prints it, for three digits.
fn significant(size: f64, digits: usize) -> String {
    let trimmed = |text: &str| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text.to_owned(),
    };
    let scientific = format!("{size:.*e}", digits - 1);
    let (head, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<isize>().unwrap_or(0) {
        power if power < -4 || power >= digits as isize => {
            with_exponent(&format!("{}e{power}", trimmed(head)))
        }
        power => trimmed(&format!("{size:.*}", (digits as isize - 1 - power) as usize)),
    }
}

/// `round`, `floor`, `ceil`, and the operators, which work on the decimal digits: 0.1 + 0.2 is 0.3.
pub fn on_fractions<'a>(name: &str, called: &str, arguments: &[Datum<'a>]) -> Done<'a> {
    let float = |it: &Datum<'a>| match it.known()? {
        Form::Float(number) if number.is_finite() => Ok(number),
        Form::Int(number, _) => Ok(number as f64),
        _ => Err(Stop::NotRendered),
    };
    let mut numbers = arguments.iter().map(float).collect::<Done<Vec<_>>>()?;
    numbers.extend((name == "+1").then_some(1.0));
    let result = match (name, &numbers[..]) {
        ("floor", [number]) => Some(number.floor()),
        ("ceil", [number]) => Some(number.ceil()),
        // Larger powers of ten are not exact.
        ("round", [number, places, from @ ..]) => (places.abs() <= 22.0).then(|| {
            let power = 10_u128.pow(places.abs() as u32) as f64;
            let scale = if *places < 0.0 { 1.0 / power } else { power };
            let scaled = number * scale;
            let goes_up = scaled.fract() >= *from.first().unwrap_or(&0.5);
            (if goes_up { scaled.ceil() } else { scaled.floor() }) / scale
        }),
        ("/", [_, divisors @ ..]) if divisors.contains(&0.0) => {
            return Err(fails(format!("gives `{called}` zero to divide by")));
        }
        (_, [first, others @ ..]) => decimal(*first)
            .and_then(|first| {
                others.iter().try_fold(first, |all, it| combined(name, all, decimal(*it)?))
            })
            .and_then(|(digits, places)| format!("{digits}e-{places}").parse().ok()),
        _ => Some(0.0),
    };
    Ok(Form::Float(result.ok_or(Stop::NotRendered)?).into())
}

/// Digits, and how many of them follow the point.
type Decimal = (i128, u32);

fn decimal(number: f64) -> Option<Decimal> {
    let text = number.to_string();
    Some((
        text.replace('.', "").parse().ok()?,
        text.split_once('.').map_or(0, |it| it.1.len() as u32),
    ))
}

/// None if the digits are too many.
fn combined(
    operator: &str,
    (left, left_places): Decimal,
    (right, right_places): Decimal,
) -> Option<Decimal> {
    let shifted = |digits: i128, by: u32| digits.checked_mul(10_i128.checked_pow(by)?);
    if operator == "*" {
        return Some((left.checked_mul(right)?, left_places.checked_add(right_places)?));
    }
    let places = left_places.max(right_places);
    let (left, right) =
        (shifted(left, places - left_places)?, shifted(right, places - right_places)?);
    match operator {
        "-" => Some((left.checked_sub(right)?, places)),
        "/" => {
            let tenths = shifted(left, QUOTIENT_PLACES + 1)?.checked_div(right)?;
            Some((tenths.checked_add(5 * tenths.signum())? / 10, QUOTIENT_PLACES))
        }
        _ => Some((left.checked_add(right)?, places)),
    }
}
