//! Numbers in decimal, rounded and laid out as Go's `big.Float` does it.

/// The number 0.`digits` × 10^`point`, without a sign. The last digit is never zero.
#[derive(Clone)]
pub struct Decimal {
    digits: String,
    point: i64,
}

impl Decimal {
    /// From digits with an optional decimal point, such as `12.50`.
    pub fn of(text: &str) -> Decimal {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let all = [whole, fraction].concat();
        let digits = all.trim_start_matches('0');
        let point = if digits.is_empty() { 0 } else { digits.len() as i64 - fraction.len() as i64 };
        Decimal { digits: digits.trim_end_matches('0').to_owned(), point }
    }

    /// `%f`
    pub fn fixed(self, places: usize) -> String {
        let kept = self.point + places as i64;
        let rounded = self.rounded(kept);
        let whole =
            if rounded.point > 0 { rounded.span(0, rounded.point as usize) } else { "0".into() };
        with_fraction(whole, &rounded.span(rounded.point, places))
    }

    /// `%e`
    pub fn scientific(self, places: usize) -> String {
        let rounded = self.rounded(places as i64 + 1);
        let exponent = if rounded.digits.is_empty() { 0 } else { rounded.point - 1 };
        format!("{}e{exponent:+03}", with_fraction(rounded.span(0, 1), &rounded.span(1, places)))
    }

    /// `%g`
    pub fn general(self, precision: Option<usize>) -> String {
        let precision = precision.map(|digits| digits.max(1) as i64);
        let rounded = self.rounded(precision.unwrap_or(i64::MAX));
        let (length, point) = (rounded.digits.len(), rounded.point);
        if (-4..precision.unwrap_or(6)).contains(&(point - 1)) {
            rounded.fixed((length as i64 - point).max(0) as usize)
        } else {
            rounded.scientific(length - 1)
        }
    }

    /// So many digits from a position on, with zeros where there are none.
    fn span(&self, from: i64, count: usize) -> String {
        let digit = |position| self.digits.as_bytes().get(usize::try_from(position).ok()?).copied();
        (from..).take(count).map(|position| char::from(digit(position).unwrap_or(b'0'))).collect()
    }

    fn rounded(self, kept: i64) -> Decimal {
        let Ok(kept) = usize::try_from(kept) else { return Decimal::of("0") };
        let Some((head, tail)) = self.digits.split_at_checked(kept) else { return self };
        let is_odd = head.ends_with(['1', '3', '5', '7', '9']);
        let goes_up = if tail == "5" { self.is_held_above().unwrap_or(is_odd) } else { tail > "5" };
        if !goes_up {
            return Decimal { digits: head.trim_end_matches('0').to_owned(), point: self.point };
        }
        let mut digits = head.trim_end_matches('9').to_owned();
        let Some(last) = digits.pop() else {
            return Decimal { digits: "1".to_owned(), point: self.point + 1 };
        };
        digits.push(char::from(last as u8 + 1));
        Decimal { digits, point: self.point }
    }

    /// HCL holds a number in 512 bits, so what looks like a tie is a hair above or below one.
    /// None if those bits are exact.
    fn is_held_above(&self) -> Option<bool> {
        let places = u32::try_from(self.digits.len() as i64 - self.point).ok()?;
        let (numerator, divisor) = (self.digits.parse::<u128>().ok()?, 5_u128.checked_pow(places)?);
        let shift = 511 - (numerator as f64 / divisor as f64).log2().floor() as i32;
        let doubled = |rest: u128, _| Some(rest.checked_mul(2)? % divisor);
        let rest = (0..shift).try_fold(numerator % divisor, doubled)?;
        (rest != 0).then_some(rest > divisor / 2)
    }
}

fn with_fraction(whole: String, fraction: &str) -> String {
    if fraction.is_empty() { whole } else { format!("{whole}.{fraction}") }
}
