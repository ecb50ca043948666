//! Diagnostics as text for people.

use std::fmt;

use ariadne::{Cache, Color, Config, Report, ReportKind, Source};

use super::terminal::{printable, visible};
use super::{Diagnostic, Label, Position, Severity};

/// How a diagnostic is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Several lines, with the source.
    Human,
    /// The same, in a terminal's colours.
    HumanColored,
    /// One line: `FILE:LINE:COLUMN: error: message [rule]`.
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
        let title = format!("{bold}{}:{reset} {} [{}]", self.word(), self.title(), self.rule);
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
        let starts: Vec<Position> = lines.0.iter().map(|line| line.start).collect();
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = report.finish().write(lines, &mut bytes);
        // ariadne's own first line spells the severity differently from the short form.
        title + &numbered(String::from_utf8_lossy(&bytes).lines().skip(1), &starts)
    }
}

/// ariadne sees only excerpts, so the numbers of lines and columns are put in here.
fn numbered<'d>(drawing: impl Iterator<Item = &'d str>, starts: &[Position]) -> String {
    let mut numbers = starts.iter().map(|start| start.line);
    let mut columns = starts.iter().map(|start| start.column);
    let width = numbers.clone().max().map_or(1, |number| number.to_string().len());
    let is_heading = |line: &str| matches!(line.chars().find(|it| !it.is_ascii()), Some('╭' | '├'));
    let renumber = |line: &str| match line.split_once('│') {
        _ if let Some((place, rest)) = line.rsplit_once(':').filter(|_| is_heading(line)) => {
            let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            format!("\n{}{place}:{}{rest}", " ".repeat(width - 1), columns.next().unwrap_or(1))
        }
        Some((gutter, rest)) if gutter.ends_with("1 ") => {
            let number = numbers.next().unwrap_or(1);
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
        self.help.iter().try_for_each(|help| write!(out, "; {}", visible(help)))?;
        write!(out, " [{}]", self.rule)
    }
}

/// Each labelled line is a source of its own, so drawing costs the same in a file of any size.
#[derive(Default)]
struct Lines(Vec<Line>);

struct Line {
    path: String,
    source: Source,
    /// Where its first label starts.
    start: Position,
}

impl Lines {
    fn span_of(&mut self, label: &Label) -> (usize, std::ops::Range<usize>) {
        let source = Source::from(visible(&label.excerpt.line))
            .with_display_line_offset(label.start.line - 1);
        let path = visible(&label.path.to_string_lossy());
        let known = self.0.iter().position(|line| line.path == path && line.source == source);
        let index = known.unwrap_or_else(|| {
            self.0.push(Line { path, source, start: label.start });
            self.0.len() - 1
        });
        (index, label.excerpt.marked.clone())
    }
}

impl Cache<usize> for Lines {
    type Storage = String;

    fn fetch(&mut self, index: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*index).map(|line| &line.source).ok_or(())
    }

    fn display<'a>(&self, index: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*index).map(|line| line.path.clone())
    }
}
