//! `jobc explain`: a field's value, and each line that had a say in it.

mod secrets;
mod touches;
mod trail;
pub mod values;
mod walk;

use std::fmt;

use self::trail::Link;
use self::values::Printer;
use self::walk::{End, Walk};
use super::path::{Key, Path};
use super::{joined, quietly};
use crate::lang::diagnostic::Publisher;
use crate::lang::eval::{Machine, Outcome, Value};
use crate::lang::source::{FileId, Site};

/// Why a field has its value. Its `Display` is text for a terminal, with no final newline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation(String);

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A line of source, and what is said of it.
struct Remark {
    site: Site,
    words: String,
    is_marked: bool,
}

/// `effective` is the function that gives a job as the host sees it.
pub fn explain<'a>(
    machine: &Machine<'a>,
    root: Value<'a>,
    effective: Value<'a>,
    path: &Path<'a>,
) -> Outcome<Explanation> {
    let walk = Walk::along(machine, root, path)?;
    if let End::Failed(fault) = walk.end {
        machine.report(fault);
    }
    Ok(quietly(machine, || {
        let touches = touches::of(machine, &walk, path);
        let remarks = touches::remarks(machine, &walk, path, &touches);
        let links = trail::follow(machine, &walk, path, &touches);
        let inherited = inherited(machine, root, effective, path, &walk);
        secrets::hide_all(machine, root, &walk);

        let printer = Printer::new(machine);
        let mut page = Page::new(machine);
        page.lines.extend(heading(&printer, path, &walk).lines().map(str::to_owned));
        page.lines.push(String::new());
        remarks.iter().for_each(|remark| page.quote(remark));
        if let Some(note) = touches::absence(&walk, path, &touches) {
            page.paragraph(&note);
        }
        page.trail(&printer, &links, &remarks);
        if let Some(value) = inherited {
            page.inheritance(&printer, value);
        }
        Explanation(joined(&page.lines))
    }))
}

fn heading<'a>(printer: &Printer<'_, 'a>, path: &Path, walk: &Walk<'a>) -> String {
    let (whole, reached) = (path.whole(), path.prefix(walk.depth));
    let state = match walk.end {
        End::Value(value) if whole == reached => {
            return format!("{whole} = {}", printer.full(value));
        }
        End::Value(_) => "is null",
        End::Failed(_) if whole == reached => {
            "has no value, because of an error or a missing input"
        }
        End::Failed(_) => "has an error",
        End::Absent => "does not exist",
    };
    match whole == reached {
        true => format!("{whole} {state}"),
        false => format!("{whole} is not set, because `{reached}` {state}"),
    }
}

/// What the host puts in the place of a job's null.
fn inherited<'a>(
    machine: &Machine<'a>,
    root: Value<'a>,
    effective: Value<'a>,
    path: &Path<'a>,
    walk: &Walk<'a>,
) -> Option<Value<'a>> {
    let [Key::Name("job"), _, inner @ ..] = &path.keys[..] else { return None };
    walk.value().filter(|value| value.is_null())?;
    let job = walk::read(machine, root, &path.keys[..2])?;
    let job = machine.invoke(effective, &[job], Site::NONE).ok()?;
    walk::read(machine, job, inner).filter(|value| !value.is_null())
}

struct Page<'m, 'a> {
    machine: &'m Machine<'a>,
    publisher: Publisher<'m, 'a>,
    lines: Vec<String>,
}

impl<'m, 'a> Page<'m, 'a> {
    /// Every secret must have been hidden by now.
    fn new(machine: &'m Machine<'a>) -> Self {
        let publisher = Publisher::new(&machine.sources, machine.hidden());
        Page { machine, publisher, lines: Vec::new() }
    }

    fn line_of(&mut self, site: Site) -> Option<(FileId, usize)> {
        self.machine.span(site).map(|span| (span.file, self.publisher.line(span).0))
    }

    fn paragraph(&mut self, text: &str) {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.lines.push(String::new());
        }
        self.lines.extend(text.lines().map(str::to_owned));
    }

    fn quote(&mut self, Remark { site, words, is_marked }: &Remark) {
        let Some(span) = self.machine.span(*site) else { return };
        let (file, (number, text)) =
            (self.machine.sources.file(span.file), self.publisher.line(span));
        let number = if file.is_typed { String::new() } else { format!(":{number}") };
        let mark = if *is_marked { '>' } else { ' ' };
        self.lines.push(format!("{mark} {}{number}: {words}", file.path.display()));
        self.lines.push(format!("      {}", text.trim()));
    }

    /// Lists where the value comes from, except for lines that are already marked as its source.
    fn trail(&mut self, printer: &Printer<'_, 'a>, links: &[Link<'a>], remarks: &[Remark]) {
        let marked = remarks.iter().filter(|remark| remark.is_marked);
        let marked: Vec<_> = marked.filter_map(|remark| self.line_of(remark.site)).collect();
        let mut shown = Vec::new();
        for link in links {
            let Some(line) = self.line_of(link.site) else { continue };
            if marked.contains(&line) || link.is_origin && shown.contains(&line) {
                continue;
            }
            if shown.is_empty() {
                self.paragraph("It comes from:");
            }
            shown.push(line);
            self.quote(&Remark { site: link.site, words: link.words(printer), is_marked: false });
        }
    }

    fn inheritance(&mut self, printer: &Printer<'_, 'a>, value: Value<'a>) {
        let (shown, host) = (printer.full(value), self.machine.settings.host.name);
        if !value.site().is_stdlib() && value.as_record().is_none() {
            self.paragraph(&format!("{host} uses {shown}, which it inherits from:"));
            self.quote(&Remark { site: value.site(), words: "inherited".into(), is_marked: true });
        } else if value.as_record().is_some() {
            self.paragraph(&format!("With what it inherits, {host} uses {shown}"));
        } else {
            self.paragraph(&format!("{host} uses its default, {shown}."));
        }
    }
}
