//! What could be written at the cursor in HCL.

use std::path::Path;

use super::names::Scope;
use super::scan::{Entry, Scanned, scan};
use super::{Cursor, functions, is_hcl, schemas};
use crate::ide::about::About;
use crate::ide::completion::declared::{Reference, Side};
use crate::ide::completion::probe::{PLACEHOLDER, name_around};
use crate::ide::completion::{Completion, CompletionKind, Completions};
use crate::ide::session::Session;
use crate::ide::strings::{Draft, Literal, decoded, is_in_variable};
use crate::ide::trail::Trail;
use crate::ide::{Analysis, values};
use crate::lang::source::Role;
use crate::nomad::hcl;
use crate::nomad::schema::texts;

/// The members of a `dynamic` block's iterator.
const ITERATOR: [&str; 2] = ["value", "key"];

/// `of_nomad` is what a node would fill in at the cursor. After `${`, HCL's own names can stand there too.
pub fn complete(
    analysis: &Analysis,
    path: &Path,
    offset: usize,
    of_nomad: Option<Completions>,
) -> Option<Completions> {
    let path = Some(path).filter(|path| is_hcl(path))?;
    Session::run(analysis, path, |session| {
        let text = session.machine.sources.file(session.read(path)?).text;
        let cursor = Cursor::new(session, with_insert_closed(session, text, offset), offset)?;
        let Some(mut found) = of_nomad else { return cursor.complete() };
        let own = cursor.file.is_code(cursor.offset).then(|| cursor.complete()).flatten();
        let own = own.filter(|it| it.range == found.range).map_or_else(Vec::new, |it| it.items);
        let functions = own.partition_point(|it| !it.about.is_function);
        let mut own = own.into_iter();
        found.items.splice(..0, own.by_ref().take(functions));
        found.items.extend(own);
        Some(found)
    })
}

/// The string at the cursor, if the cursor is in its text or in a `${…}` that holds only a name.
pub fn string_at<'a>(
    session: &Session<'_, 'a>,
    text: &'a str,
    offset: usize,
    is_worth_it: &dyn Fn(&str) -> bool,
) -> Option<(Literal, Draft<'a>)> {
    let text = with_insert_closed(session, text, offset);
    let file = is_hcl(session.file).then(|| scan(text))?;
    let string = file.string_at(offset)?;
    let end = string.insert_at(offset).map_or(offset, |it| it.start);
    let name = &text[end..offset];
    let is_nomads = |name: &str| {
        name.chars().all(is_in_variable)
            && name.split_once('.').and_then(|it| Scope::of(it.0)).is_none()
    };
    let before =
        decoded(text, string.content.start..end, &string.inserts, !string.is_heredoc) + name;
    if !(name.is_empty() || name.strip_prefix("${").is_some_and(is_nomads)) || !is_worth_it(&before)
    {
        return None;
    }
    let range = string.range.clone();
    let mended = format!("{}\"{PLACEHOLDER}\"{}", &text[..range.start], &text[range.end..]);
    let mended = evaluate_instead(session, mended);
    let here = file.around(offset).map(|it| trail(&file, it)).unwrap_or_default();
    Some((Literal { range, before }, Draft { text: mended, here, written: trails(&file) }))
}

/// Makes the session's value that of a mended text. Gives that text, with its blocks closed.
fn evaluate_instead<'a>(session: &Session<'_, 'a>, mended: String) -> &'a str {
    let (machine, closers) = (session.machine, "\n}".repeat(scan(&mended).open_blocks));
    let mended = &*machine.arena.alloc_str(&(mended + &closers));
    let id = machine.sources.add(session.file.to_owned(), mended, Role::User);
    if let Ok(converted) = hcl::read(machine, id, hcl::Reading::Job) {
        session.evaluate_instead(&converted.file);
    }
    mended
}

/// A `${` with no `}` yet would take the string's closing quote for an opening one.
fn with_insert_closed<'a>(session: &Session<'_, 'a>, text: &'a str, offset: usize) -> &'a str {
    let (before, after) = text.split_at(name_around(text, text.floor_char_boundary(offset)).end);
    let line = after.lines().next().unwrap_or_default();
    let opened = before.rsplit('\n').next().and_then(|it| it.rsplit_once("${"));
    let is_open = opened.is_some_and(|(head, code)| {
        !head.ends_with('$') && !code.contains('}') && code.matches('"').count().is_multiple_of(2)
    });
    match is_open && (line.starts_with('"') || !line.contains('}')) {
        true => session.machine.arena.alloc_str(&format!("{before}}}{after}")),
        false => text,
    }
}

fn trail<'a>(file: &Scanned<'a>, index: usize) -> Trail<'a> {
    let lineage = file.lineage(Some(index)).into_iter().map(|it| &file.entries[it]);
    let names = |it: &Entry<'a>| [Some(it.name), it.label.as_ref().map(|(label, _)| *label)];
    lineage.flat_map(names).flatten().map(Some).collect()
}

fn trails<'a>(file: &Scanned<'a>) -> Vec<Trail<'a>> {
    (0..file.entries.len()).map(|it| trail(file, it)).collect()
}

impl<'a> Cursor<'_, 'a> {
    fn complete(&self) -> Option<Completions> {
        let range = self.name.start..self.offset;
        if let Some(scope) = self.scope() {
            let items = self.declared_in(scope).into_iter();
            return Some(Completions { range, items: items.map(name).collect() });
        }
        let around = self.file.around(self.offset);
        if let Some(argument) = around.filter(|index| !self.file.entries[*index].is_block) {
            return self.complete_value(argument);
        }
        let before = self.text[..self.name.start].trim_end_matches([' ', '\t']);
        if before.ends_with("dynamic \"") {
            let body = self.body(around)?;
            let blocks = body.names().into_iter().filter(|it| body.is_block(it));
            let items = blocks
                .filter_map(|it| Some(Completion::of(body.about(it)?, CompletionKind::Field)));
            return Some(Completions { range, items: items.collect() });
        }
        let starts_entry = before.is_empty() || before.ends_with(['\n', '{']);
        let is_in_dynamic = around.is_some_and(|it| self.file.entries[it].name == "dynamic");
        let body =
            if is_in_dynamic { schemas::Body::of_dynamic(self.session) } else { self.body(around) };
        let body = body.filter(|_| starts_entry)?;
        let is_set = |name: &&str| {
            let mut others = self.file.children(around).filter(|it| it.range != self.name);
            others.any(|other| other.name == *name && !(other.is_block && body.repeats(name)))
        };
        let rest = self.text[self.name.end..].lines().next().unwrap_or_default().trim_start();
        let is_new = rest.is_empty() || rest.starts_with(['}', '#', '/']);
        let driver = schemas::driver_in(&self.file, self.text, around);
        let item = |name| {
            let snippet = is_new.then(|| body.sketch(name, driver, 0)?.in_hcl()).flatten();
            Some(Completion { snippet, ..Completion::of(body.about(name)?, CompletionKind::Field) })
        };
        let mut items =
            Vec::from_iter(body.names().into_iter().filter(|name| !is_set(name)).filter_map(item));
        let is_in_job = self
            .file
            .lineage(around)
            .first()
            .is_some_and(|it| self.file.entries[*it].name == "job");
        if is_in_job && !is_in_dynamic && body.names().into_iter().any(|it| body.is_block(it)) {
            items.push(Completion::plain("dynamic", CompletionKind::Keyword));
        }
        Some(Completions { range, items })
    }

    fn complete_value(&self, argument: usize) -> Option<Completions> {
        let (entry, string) = (&self.file.entries[argument], self.file.string_at(self.offset));
        if self.file.is_code(self.offset) {
            let range = self.name.start..self.offset;
            if self.text[..self.name.start].ends_with('.') {
                return Some(Completions { range, items: self.members()? });
            }
            let follows_string = self.text[..self.name.start].ends_with('"');
            let is_number = self.word().starts_with(|it: char| it.is_ascii_digit());
            let literals =
                if string.is_none() { self.literals(argument, false) } else { Vec::new() };
            let items = literals.into_iter().chain(self.names(entry)).collect();
            return (!follows_string && !is_number).then_some(Completions { range, items });
        }
        let string = string.filter(|it| !it.is_heredoc)?;
        let end =
            if string.content.end < string.range.end { string.content.end } else { self.offset };
        Some(Completions { range: string.content.start..end, items: self.literals(argument, true) })
    }

    /// What can follow `var.NAME.`, `local.NAME.` or a `dynamic` block's iterator.
    fn members(&self) -> Option<Vec<Completion>> {
        let (session, head) = (self.session, &self.text[..self.name.start - 1]);
        let mut chain = head[head.trim_end_matches(is_in_variable).len()..].split('.');
        let (root, first) = (chain.next()?, chain.next());
        let Some((scope, first)) = Scope::of(root).zip(first) else {
            let is_iterator = first.is_none() && self.iterators().contains(&root);
            let parts = ITERATOR.map(|it| Completion::plain(it, CompletionKind::Field));
            return is_iterator.then(|| parts.into());
        };
        // With spaces for the unfinished part, each declaration stays where it is.
        let blank = " ".repeat(self.name.len() + 1);
        evaluate_instead(session, format!("{head}{blank}{}", &self.text[self.name.end..]));
        let declared = self.declared_in(scope).into_iter().find(|it| it.name == first)?.declared?;
        let found = chain.fold(self.values_of(scope, first, declared), |records, name| {
            values::field(session, records, name)
        });
        let names = session.machine.field_names(found.first()?.1.as_record()?).into_iter();
        let names = names.filter(|it| name_around(it, 0).len() == it.len());
        Some(names.map(|it| Completion::plain(it, CompletionKind::Field)).collect())
    }

    /// The names that the `dynamic` blocks around the cursor give their elements.
    fn iterators(&self) -> Vec<&'a str> {
        let blocks = self.file.lineage(self.file.around(self.offset)).into_iter();
        let iterator = |index: usize| {
            let block = Some(&self.file.entries[index]).filter(|it| it.name == "dynamic")?;
            let own = self.file.children(Some(index)).find(|it| it.name == "iterator");
            let own = own.and_then(|it| it.inside.clone()).map(|it| self.text[it].trim());
            Some(own.unwrap_or(schemas::kind(block)))
        };
        blocks.filter_map(iterator).collect()
    }

    /// The values of an enum, or the names that the argument refers to.
    fn literals(&self, argument: usize, is_quoted: bool) -> Vec<Completion> {
        let entry = &self.file.entries[argument];
        let Some(body) = self.body(entry.parent) else { return Vec::new() };
        let declared = body.about(entry.name).and_then(|it| it.declared);
        let reference = declared.and_then(|it| Reference::of(self.session, it, Side::Values));
        let here = trail(&self.file, argument);
        let names = reference.map(|it| it.names(self.session, &here, &trails(&self.file)));
        let choices =
            body.choices(entry.name).into_iter().filter_map(|it| Completion::value(&it, is_quoted));
        choices
            .chain(names.into_iter().flatten().filter_map(|it| Completion::text(&it, is_quoted)))
            .collect()
    }

    /// What an expression can read and call, the functions last.
    fn names(&self, argument: &Entry) -> Vec<Completion> {
        let blocks = self.file.lineage(argument.parent);
        // Nomad computes a variable before all else.
        match (
            blocks
                .last()
                .map(|it| &self.file.entries[*it])
                .filter(|it| it.parent.is_none())
                .map(|it| it.name),
            argument.name,
        ) {
            (Some("variable"), "type") => {
                let types = self
                    .session
                    .stdlib(schemas::TOP)
                    .and_then(|it| self.session.field(it, "types"));
                let types = texts(self.session.machine, types).unwrap_or_default().into_iter();
                return types.map(|it| Completion::plain(it, CompletionKind::Keyword)).collect();
            }
            (Some("variable" | "variables") | None, _) if blocks.len() <= 1 => return Vec::new(),
            _ => {}
        }
        let of_blocks =
            self.iterators().into_iter().flat_map(|name| ITERATOR.map(|it| format!("{name}.{it}")));
        let of_loops =
            self.file.loop_variables(self.text, self.name.start).into_iter().map(str::to_owned);
        let iterators =
            of_loops.chain(of_blocks).map(|it| Completion::plain(it, CompletionKind::Name));
        let declared = [Scope::Var, Scope::Local].into_iter().flat_map(|scope| {
            let whole =
                move |it: About| About { name: format!("{}.{}", scope.word(), it.name), ..it };
            self.declared_in(scope).into_iter().map(whole)
        });
        iterators.chain(declared.chain(functions::all(self.session)).map(name)).collect()
    }
}

fn name(about: About) -> Completion {
    Completion::of(about, CompletionKind::Name)
}
