//! Completion and hover inside a string: the names after `${`, and the actions of a template.
//!
//! What a string may hold depends on the field that it ends up in, and it may get there through a
//! `let`, a local or a call. So a placeholder is put in its place, and is looked for in the job.
//! `stdlib/nomad/editor.jl` then says what can stand there.

mod jl;
mod template;

use std::ops::Range;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::about::About;
use super::completion::declared::Reference;
use super::completion::probe::PLACEHOLDER;
use super::completion::{Completion, CompletionKind, Completions};
use super::hover::Hover;
use super::session::Session;
use super::trail::Trail;
use super::values::{self, Found};
use super::{Analysis, hcl};
use crate::lang::diagnostic::path::Key;
use crate::lang::eval::{Data, Value};
use crate::lang::source::{Site, is_program};
use crate::project::examine::{export, import};

/// Stands for a value that is inserted into a string.
const FILLER: &str = "x";
const MOST_RENDERED_TEMPLATES: usize = 3;
const MOST_RENDERED_LINES: usize = 60;
const LONGEST_RENDERED_LINE: usize = 400;

/// The string at the cursor.
pub struct Literal {
    /// With its quotes.
    pub range: Range<usize>,
    /// What it stands for, up to the cursor.
    pub before: String,
}

/// A file with the placeholder for that string. The session's value is that of this text.
pub struct Draft<'a> {
    pub text: &'a str,
    pub here: Trail<'a>,
    /// The trail of each of its fields.
    pub written: Vec<Trail<'a>>,
}

/// The text of a string with its escapes undone, and a filler for each of the `inserts`.
pub fn decoded(
    text: &str,
    within: Range<usize>,
    inserts: &[Range<usize>],
    has_escapes: bool,
) -> String {
    let (mut decoded, mut at) = (String::new(), within.start);
    while let Some(letter) = text.get(at..within.end).and_then(|rest| rest.chars().next()) {
        if let Ok(insert) = inserts.binary_search_by_key(&at, |it| it.start) {
            decoded += FILLER;
            at = inserts[insert].end;
            continue;
        }
        let escape = text[at + letter.len_utf8()..within.end].chars().next();
        let escape = escape.filter(|_| has_escapes && letter == '\\');
        decoded.push(if matches!(escape, Some('n' | 'r' | 't')) {
            '\n'
        } else {
            escape.unwrap_or(letter)
        });
        at += letter.len_utf8() + escape.map_or(0, char::len_utf8);
    }
    decoded
}

pub fn complete(analysis: &Analysis, path: &Path, offset: usize) -> Option<Completions> {
    // Each opening quote asks for completions, and plain words are worth no evaluation.
    let has_marks = |before: &str| before.contains(['{', '[', '<', '(', '%', '@']);
    ask(analysis, path, offset, has_marks, |home, before| home.complete(before))
        .map(|offer| offer.at(&analysis.loader.text(path), offset))
}

/// What the word at the cursor is and, in a template, what that renders as.
pub fn hover(analysis: &Analysis, path: &Path, offset: usize) -> Option<Hover> {
    let text = analysis.loader.text(path);
    let rest = text.get(offset..)?;
    let word = |is_letter: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_letter).len();
    let is_dotted = text[..offset].trim_end_matches(is_in_variable).ends_with(['{', '"'])
        && !text[..offset].trim_end_matches(is_in_variable).ends_with("{{");
    let end = offset + word(if is_dotted { is_in_variable } else { is_in_name });
    let (offer, place) = ask(
        analysis,
        path,
        end,
        |_| true,
        |home, before| Some((home.complete(before), home.is_template().then(|| home.path.clone()))),
    )?;
    let found = offer.map(|it| it.at(&text, end));
    let about = found.and_then(|Completions { range, items }| {
        let about =
            items.into_iter().map(|it| it.about).find(|it| it.name == text[range.clone()])?;
        Some((range, about))
    });
    let values = place.map_or_else(Vec::new, |place| {
        Session::run(analysis, path, |session| rendered(session, &text, &place))
    });
    let bare = || (offset..offset, About::default());
    let (range, about) = about.or_else(|| (!values.is_empty()).then(bare))?;
    Some(Hover { range, about, values })
}

/// The lines that show templates as a node would write them, if the path is that of a task's
/// templates, of one of them or of its text.
pub fn rendering_of<'a>(session: &Session<'_, 'a>, (path, value): &Found<'a>) -> Vec<String> {
    let at = |last: Option<&str>| {
        let path = path.iter().map(json_of).chain(last.map(Json::from));
        rendered(session, &session.workspace.text(session.file), &Vec::from_iter(path))
    };
    match path[..] {
        [Key::Name("job"), _, _, _, _, _, Key::Name("template")] => {
            let names = value.as_record().map(|it| session.machine.field_names(it));
            let names = names.into_iter().flatten().take(MOST_RENDERED_TEMPLATES);
            names.flat_map(|name| at(Some(name))).collect()
        }
        [Key::Name("job"), .., Key::Name("template"), _]
        | [Key::Name("job"), .., Key::Name("template"), _, _] => at(None),
        _ => Vec::new(),
    }
}

fn rendered(session: &Session, text: &str, path: &[Json]) -> Vec<String> {
    let job = path.get(1).and_then(Json::as_str);
    let found = session.in_each_job_file(job, text, |session| {
        let arguments = [job_named(session, job), import(session.machine, &path[2..].into())];
        Vec::from_iter(Some(advice(session, "rendered", &arguments)).filter(|it| it.is_object()))
    });
    let Some(template) = found.first() else { return Vec::new() };
    let destination = template["destination"].as_str().unwrap_or_default().escape_debug();
    let Some(text) = template["text"].as_str() else {
        return vec![format!("# {destination} does not render: see its errors")];
    };
    let line = |line: &str| match line.floor_char_boundary(LONGEST_RENDERED_LINE) {
        end if end < line.len() => format!("{}…", &line[..end]),
        _ => line.to_owned(),
    };
    let rest = text.lines().count().saturating_sub(MOST_RENDERED_LINES);
    let mut lines = vec![format!("# {destination} renders as"), "'''".to_owned()];
    lines.extend(text.lines().take(MOST_RENDERED_LINES).map(line));
    lines.push("'''".to_owned());
    lines.extend((rest > 0).then(|| format!("# and {rest} more lines")));
    lines
}

/// The services of this provider that a job can look up: its own, its project's, and `[cluster]`'s.
pub fn services(session: &Session, job: Option<&str>, provider: &str) -> Vec<About> {
    let (machine, around) = (session.machine, session.analysis.services_around(session.file));
    let arguments =
        [job_named(session, job), import(machine, &provider.into()), import(machine, &around)];
    abouts(&advice(session, "services", &arguments))
}

/// Finds the string at the cursor in the job, if what it has `before` the cursor is worth that.
fn ask<T>(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    is_worth_it: impl Fn(&str) -> bool,
    question: impl Fn(&Home, &str) -> Option<T>,
) -> Option<T> {
    Session::run(analysis, path, |session| {
        let text = session.machine.sources.file(session.read(path)?).text;
        let offset = text.floor_char_boundary(offset);
        let (literal, draft) = match is_program(path) {
            true => jl::string_at(session, text, offset, &is_worth_it),
            false => hcl::string_at(session, text, offset, &is_worth_it),
        }?;
        let ports = Reference("port").written(session, &draft.here, &draft.written);
        let trail = Vec::from_iter(draft.here.iter().map_while(|it| *it));
        let trail = if trail.first() == Some(&"job") { &trail[..] } else { &[] };
        let answers = session.in_each_job_file(trail.get(1).copied(), draft.text, |session| {
            Vec::from_iter(question(&Home::find(session, trail, &ports), &literal.before))
        });
        answers.into_iter().next()
    })
}

/// Where a string ends up.
struct Home<'s, 'a> {
    session: &'s Session<'s, 'a>,
    /// From the file's value. If the string is in no job, this leads to the block that it is written in.
    path: Vec<Json>,
    /// What `place` in `editor.jl` makes of that.
    place: Value<'a>,
}

impl<'s, 'a> Home<'s, 'a> {
    fn find(session: &'s Session<'s, 'a>, trail: &[&str], ports: &[String]) -> Self {
        let machine = session.machine;
        let trail = Vec::from_iter(trail.iter().map(|it| &*machine.arena.alloc_str(it)));
        let found = values::path_of_text(session, &trail, PLACEHOLDER);
        let is_found = found.is_some();
        let path = found.map_or_else(
            || Vec::from_iter(trail.iter().map(|it| json!(it))),
            |path| path.iter().map(json_of).collect(),
        );
        let about = json!({ "path": path.get(2..).unwrap_or_default(), "is_found": is_found, "ports": ports });
        let arguments =
            [job_named(session, path.get(1).and_then(Json::as_str)), import(machine, &about)];
        let place = call(session, "place", &arguments).unwrap_or(Data::Null.at(Site::NONE));
        Home { session, path, place }
    }

    fn part(&self, name: &'static str) -> Option<&'a str> {
        self.session.field(self.place, name)?.as_str()
    }

    fn is_template(&self) -> bool {
        self.part("stage") == Some("template")
    }

    fn complete(&self, before: &str) -> Option<Offer> {
        let start = before.trim_end_matches(is_in_variable);
        match start.ends_with("${") {
            true if self.is_template() => None,
            true => Some(self.variables("variables", before.len() - start.len())),
            false => self.in_template(before),
        }
    }

    fn variables(&self, function: &'static str, typed: usize) -> Offer {
        let names = abouts(&advice(self.session, function, &[self.place]));
        Offer::new(typed, names, CompletionKind::Name)
    }
}

struct Offer {
    /// How many bytes of the word are typed.
    typed: usize,
    items: Vec<Completion>,
}

impl Offer {
    fn new(typed: usize, abouts: Vec<About>, kind: CompletionKind) -> Offer {
        Offer { typed, items: abouts.into_iter().map(|it| Completion::of(it, kind)).collect() }
    }

    /// A filler may have made the word seem longer than it is in the file's text.
    fn at(self, text: &str, offset: usize) -> Completions {
        let before = &text[..text.floor_char_boundary(offset)];
        let longest = before.trim_end_matches(|it| is_in_variable(it) || it == '$').len();
        let start = longest.max(before.len().saturating_sub(self.typed));
        Completions { range: start..before.len(), items: self.items }
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn is_in_variable(letter: char) -> bool {
    is_in_name(letter) || matches!(letter, '.' | '-')
}

fn json_of(key: &Key<&str>) -> Json {
    match key {
        Key::Name(name) => json!(name),
        Key::Index(index) => json!(index),
        Key::AnyName | Key::AnyIndex => Json::Null,
    }
}

/// Null if there is no such job, or it cannot be computed.
fn job_named<'a>(session: &Session<'_, 'a>, name: Option<&str>) -> Value<'a> {
    let jobs = session.root().and_then(|it| session.field(it, "job"));
    let job = jobs
        .zip(name)
        .and_then(|(all, name)| session.field(all, session.machine.arena.alloc_str(name)));
    job.unwrap_or(Data::Null.at(Site::NONE))
}

fn call<'a>(
    session: &Session<'_, 'a>,
    name: &'static str,
    arguments: &[Value<'a>],
) -> Option<Value<'a>> {
    let function = session.field(session.stdlib("nomad/editor.jl")?, name)?;
    session.machine.invoke(function, arguments, Site::NONE).ok()
}

/// What a function of `editor.jl` gives, with Secrets masked and null for each part that fails.
fn advice<'a>(session: &Session<'_, 'a>, name: &'static str, arguments: &[Value<'a>]) -> Json {
    call(session, name, arguments).map_or(Json::Null, |it| export(session.machine, Ok(it)))
}

fn abouts(entries: &Json) -> Vec<About> {
    let about = |entry: &Json| {
        let text = |key| entry[key].as_str().map(str::to_owned);
        let signature = text("signature").unwrap_or_default();
        Some(About {
            name: text("name").filter(|it| !it.contains(crate::lang::eval::MASK.text))?,
            is_function: signature.starts_with('('),
            signature,
            doc: text("doc").unwrap_or_default(),
            declared: None,
        })
    };
    entries.as_array().into_iter().flatten().filter_map(about).collect()
}
