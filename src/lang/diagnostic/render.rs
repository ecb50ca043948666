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
        let report = match format {
            Format::Short => return self.to_string(),
            _ => self.human(format == Format::HumanColored),
        };
        let legend = (!self.diff.is_empty()).then_some("- expected, + actual");
        let lines = legend.into_iter().chain(self.diff.iter().map(String::as_str));
        lines.fold(report, |report, line| format!("{report}\n  {}", printable(line).trim_end()))
    }

    fn word(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }

    fn title(&self) -> String {
        visible(&(self.message.clone() + &self.conditions()))
    }

    /// The flags without which the mistake does not show, as words to follow the message.
    pub(crate) fn conditions(&self) -> String {
        let condition = |flag: &str, values: &[String]| match values {
            [] => String::new(),
            _ => format!(" (with {flag} {})", values.join(&format!(" or {flag} "))),
        };
        condition("--env", &self.environments) + &condition("--var", &self.inputs)
    }

    fn human(&self, colored: bool) -> String {
        let color = if self.is_error() { Color::Red } else { Color::Yellow };
        let title = format!("{} [{}]", self.title(), self.rule);
        let help = self.help.as_deref().map(visible);
        let mut lines = Lines::default();
        let labels = self.location.iter().chain(&self.related);
        let main = self.location.as_ref().and_then(|main| lines.span_of(main));
        let Some(main) = main else {
            let places =
                labels.map(|label| format!("\n  {}: {}", label.place(), visible(&label.message)));
            let rest: String = places.chain(help.map(|help| format!("\n  Help: {help}"))).collect();
            return format!("{}: {title}{rest}", self.word());
        };
        let mut report = Report::build(ReportKind::Custom(self.word(), color), main)
            .with_config(Config::default().with_color(colored))
            .with_message(title);
        for (order, label) in labels.enumerate() {
            let message = visible(&label.message);
            match lines.span_of(label) {
                None => report.add_note(format!("{}: {message}", label.place())),
                Some(span) => report.add_label(
                    ariadne::Label::new(span.clone())
                        .with_message(message)
                        .with_color(if order == 0 { color } else { Color::Blue })
                        .with_order((span.0 * 100 + order) as i32),
                ),
            }
        }
        report.with_helps(help);
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = report.finish().write(lines, &mut bytes);
        String::from_utf8_lossy(&bytes).lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    }
}

impl Label {
    /// `FILE:LINE:COLUMN`
    fn place(&self) -> String {
        let Position { line, column } = self.start;
        format!("{}:{line}:{column}", printable(&self.path.to_string_lossy()))
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|label| write!(out, "{}: ", label.place()))?;
        write!(out, "{}: {}", self.word(), self.title())?;
        self.help.iter().try_for_each(|help| write!(out, "; {}", visible(help)))?;
        write!(out, " [{}]", self.rule)
    }
}

/// Each labelled line is a source of its own. Empty lines before it give it its number.
#[derive(Default)]
struct Lines(Vec<Line>);

struct Line {
    path: String,
    source: Source,
}

/// Past this line a label is only listed, since ariadne takes time for each line before it.
const LAST_DRAWN_LINE: usize = 100_000;

impl Lines {
    /// None for a label that is too far along its line or its file to be drawn.
    fn span_of(&mut self, label: &Label) -> Option<(usize, std::ops::Range<usize>)> {
        let before = label.start.line - 1;
        let marked = label.excerpt.marked.as_ref().filter(|_| before < LAST_DRAWN_LINE)?;
        let source = Source::from("\n".repeat(before) + &visible(&label.excerpt.line));
        let path = visible(&label.path.to_string_lossy());
        let known = self.0.iter().position(|line| line.path == path && line.source == source);
        let index = known.unwrap_or_else(|| {
            self.0.push(Line { path, source });
            self.0.len() - 1
        });
        Some((index, before + marked.start..before + marked.end))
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
