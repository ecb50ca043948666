//! Markdown tables, printed a row at a time.

pub fn heading(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", Vec::from_iter(cells).join(" | "));
}

pub fn time(milliseconds: f64) -> String {
    format!("{milliseconds:.*} ms", usize::from(milliseconds < 100.0))
}

pub fn cost(measured: &crate::measure::Measured) -> String {
    format!("{}, {:.0} MiB", time(measured.milliseconds), measured.mebibytes)
}

pub fn ratio(ratio: f64) -> String {
    format!("{ratio:.2}×")
}

pub fn at_least(found: f64, due: f64) -> String {
    judged(found, '≥', due, found >= due)
}

pub fn at_most(found: f64, due: f64) -> String {
    judged(found, '≤', due, found <= due)
}

fn judged(found: f64, sign: char, due: f64, is_met: bool) -> String {
    format!("{} (due {sign} {due}: {})", ratio(found), if is_met { "met" } else { "NOT MET" })
}
