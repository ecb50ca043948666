//! Diagnostics as text for people.

use std::fmt;

use ariadne::{Cache, Color, Config, Report, ReportKind, Source};

use super::terminal::{printable, visible};
use super::{Diagnostic, Label, Severity};

/// How a diagnostic is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Several lines, with the source.
    Human,
    /// The same, in a terminal's colours.
    HumanColored,
    /// One line: `FILE:LINE:COLUMN: error: message`.
    Short,
}

impl Diagnostic {
    /// The diagnostic as text, with no final newline. Control characters in it are made visible.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Human => self.human(false),
            Format::HumanColored => self.human(true),
            Format::Short => self.to_string(),
        }
    }

    fn word(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }

    fn title(&self) -> String {
        let flags: Vec<String> = self.inputs.iter().map(|input| format!("--var {input}")).collect();
        let inputs = if flags.is_empty() {
            String::new()
        } else {
            format!(" (with {})", flags.join(" or "))
        };
        visible(&(self.message.clone() + &inputs))
    }

    fn human(&self, colored: bool) -> String {
        let color = if self.is_error() { Color::Red } else { Color::Yellow };
        let (bold, reset) = match (colored, self.severity) {
            (false, _) => ("", ""),
            (true, Severity::Error) => ("\x1b[1;31m", "\x1b[0m"),
            (true, Severity::Warning) => ("\x1b[1;33m", "\x1b[0m"),
        };
        let title = format!("{bold}{}:{reset} {}", self.word(), self.title());
        let help = self.help.as_deref().map(visible);
        let Some(main) = &self.location else {
            return help.into_iter().fold(title, |title, help| format!("{title}\n  Help: {help}"));
        };

        let mut lines = Lines::default();
        let mut report = Report::build(ReportKind::Error, lines.span_of(main))
            .with_config(Config::default().with_color(colored));
        for (order, label) in [main].into_iter().chain(&self.related).enumerate() {
            let span = lines.span_of(label);
            let order_of_line = (span.0 * 100 + order) as i32;
            report.add_label(
                ariadne::Label::new(span)
                    .with_message(visible(&label.message))
                    .with_color(if order == 0 { color } else { Color::Blue })
                    .with_order(order_of_line),
            );
        }
        report.with_helps(help);
        let numbers: Vec<usize> =
            lines.0.iter().map(|(_, line)| line.display_line_offset() + 1).collect();
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = report.finish().write(lines, &mut bytes);
        // ariadne's own first line spells the severity differently from the short form.
        title + &numbered(String::from_utf8_lossy(&bytes).lines().skip(1), &numbers)
    }
}

/// ariadne numbers the gutter from 1 whatever a source's offset is, so the numbers are put in here.
fn numbered<'d>(drawing: impl Iterator<Item = &'d str>, numbers: &[usize]) -> String {
    let width = numbers.iter().max().map_or(1, |number| number.to_string().len());
    let mut numbers = numbers.iter();
    let renumber = |line: &str| match line.split_once('│') {
        Some((gutter, rest)) if gutter.ends_with("1 ") => {
            let number = numbers.next().unwrap_or(&1);
            format!("\n{}{number:>width$} │{rest}", &gutter[..gutter.len() - 2])
        }
        None if line.contains("─╯") => {
            format!("\n{}", line.replacen('─', &"─".repeat(width), 1))
        }
        _ => format!("\n{}{line}", " ".repeat(width - 1)),
    };
    drawing.map(str::trim_end).map(renumber).collect()
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Label { path, start, .. }) = &self.location {
            let path = printable(&path.to_string_lossy());
            write!(out, "{path}:{}:{}: ", start.line, start.column)?;
        }
        write!(out, "{}: {}", self.word(), self.title())?;
        self.help.iter().try_for_each(|help| write!(out, "; {}", visible(help)))
    }
}

/// Each labelled line is a source of its own, so drawing costs the same in a file of any size.
#[derive(Default)]
struct Lines(Vec<(String, Source)>);

impl Lines {
    fn span_of(&mut self, label: &Label) -> (usize, std::ops::Range<usize>) {
        let source = Source::from(visible(&label.excerpt.line))
            .with_display_line_offset(label.start.line - 1);
        let line = (visible(&label.path.to_string_lossy()), source);
        let index = self.0.iter().position(|other| *other == line).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(line);
        }
        (index, label.excerpt.marked.clone())
    }
}

impl Cache<usize> for Lines {
    type Storage = String;

    fn fetch(&mut self, index: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*index).map(|(_, source)| source).ok_or(())
    }

    fn display<'a>(&self, index: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*index).map(|(path, _)| path.clone())
    }
}
