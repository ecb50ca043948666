//! Paths and files. Every read goes through the `Loader`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::arguments::{give_text, give_texts, parsed_string, required, string};
use super::encodings::unsupported;
use super::folders::{FoundFile, candidates, find_file, warn_of_two_meanings};
use super::impure::home;
use super::patterns::compiled;
use crate::lang::diagnostic::{Code, Problem, missing_file};
use crate::lang::eval::{Call, Data, Fault, Outcome, Primitive, Value};
use crate::lang::pattern::{Matches, Pattern};
use crate::lang::source::{Span, is_outside, normalize, why_unread};

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];
const STEPS_PER_READ: usize = 1000;
const STEPS_PER_LISTED_NAME: usize = 200;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("hcl_basename", 1, |call| {
        let path = string(call, 0)?;
        let root = if path.is_empty() { "." } else { "/" };
        call.text(path.rsplit('/').find(|name| !name.is_empty()).unwrap_or(root))
    }),
    Primitive::builtin("hcl_dirname", 1, |call| {
        call.text(&cleaned(parsed_string(call, 0)?.trim_end_matches(|letter| letter != '/')))
    }),
    Primitive::builtin("hcl_abspath", 1, absolute),
    Primitive::builtin("hcl_pathexpand", 2, |call| {
        let given = || Ok(string(call, 1)?.to_owned());
        call.text(&expanded(call, || if call.value(1)?.is_null() { home(call) } else { given() })?)
    }),
    Primitive::builtin("hcl_file", 1, |call| {
        let (path, bytes) = content(call)?;
        let not_text = "it is not UTF-8; `filebase64` reads any file";
        let text = str::from_utf8(&bytes).map_err(|_| unreadable(call, not_text))?;
        Ok(with_source(call, give_text(call, text)?, path))
    }),
    Primitive::builtin("hcl_filebase64", 1, |call| {
        call.text(&BASE64_STANDARD.encode(content(call)?.1))
    }),
    Primitive::builtin("hcl_fileexists", 1, |call| match read(call)?.content {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(unreadable(call, &why_unread(&error)))
        }
        content => call.give(Data::Bool(content.is_ok())),
    }),
    Primitive::builtin("hcl_fileset", 2, matching_files),
];

/// The shortest spelling of a path, by its text alone.
fn cleaned(path: &str) -> String {
    let (is_rooted, mut names) = (path.starts_with('/'), Vec::new());
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if is_rooted || names.last().is_some_and(|last| *last != "..") => {
                names.pop();
            }
            _ => names.push(name),
        }
    }
    let start = if is_rooted {
        "/"
    } else if names.is_empty() {
        "."
    } else {
        ""
    };
    start.to_owned() + &names.join("/")
}

/// As in Nomad, this starts from the working folder, and not from the file.
fn absolute<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let path = call.machine.settings.loader.canonical(Path::new(".")).join(parsed_string(call, 0)?);
    if !path.has_root() {
        return Err(unsupported(call, "there is no working folder for `abspath` to start from"));
    }
    give_text(call, &cleaned(&path.to_string_lossy()))
}

/// The path in the first argument, with the home folder for its `~`.
fn expanded(call: &Call, home: impl FnOnce() -> Outcome<String>) -> Outcome<String> {
    match parsed_string(call, 0)? {
        path if path == "~" || path.starts_with("~/") => Ok(cleaned(&(home()? + &path[1..]))),
        path => {
            let path = Some(path.to_owned()).filter(|path| !path.starts_with('~'));
            required(call, 0, "a path that does not start with `~NAME`", path)
        }
    }
}

fn read(call: &Call) -> Outcome<FoundFile> {
    call.machine.spend(STEPS_PER_READ, call.site)?;
    let path = expanded(call, || home(call))?;
    call.confine(&path)?;
    let found = find_file(call.machine, &path, call.site);
    call.spend(found.content.as_ref().map_or(0, Vec::len) / 16)?;
    Ok(found)
}

/// A file's path and what it holds, to make a string of.
fn content(call: &Call) -> Outcome<(PathBuf, Vec<u8>)> {
    let found = read(call)?;
    let bytes = match found.content {
        Err(error)
            if error.kind() == ErrorKind::NotFound
                && call.machine.settings.allows_missing_files =>
        {
            return Err(call.fail(missing_file(&call.machine.show(call.value(0)?))));
        }
        content => content.map_err(|error| unreadable(call, &why_unread(&error)))?,
    };
    if let Some(reason) = call.refusal_of_file(bytes.len()) {
        return Err(unreadable(call, &reason));
    }
    call.machine.afford_text(bytes.len(), call.site)?;
    Ok((found.path, bytes))
}

/// Notes which file a text came from, so that an error in a template can show its line.
fn with_source<'a>(call: &Call<'_, 'a>, mut value: Value<'a>, path: PathBuf) -> Value<'a> {
    if let Some(text) = value.as_str().filter(|_| !value.is_secret()) {
        let sources = &call.machine.sources;
        let file = sources.add(path, text, call.site.role());
        value.origin.from = sources.site(Span::new(file, 0..text.len()));
    }
    value
}

fn unreadable(call: &Call, reason: &str) -> Fault {
    let refuse = |path| {
        let message = format!("cannot read {}: {reason}", call.machine.show(path));
        call.refuse(Problem::new(Code::Read, message), path)
    };
    call.value(0).map_or_else(|fault| fault, refuse)
}

fn matching_files<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (folder, pattern) = (parsed_string(call, 0)?, cleaned(parsed_string(call, 1)?));
    let pattern = pattern.trim_start_matches('/');
    call.confine(&Path::new(folder).join(pattern).to_string_lossy())?;
    let (beside, working) = candidates(call.machine, folder, call.site);
    let plain = &pattern[..pattern.find(WILDCARDS).unwrap_or(pattern.len())];
    let start = plain.trim_end_matches(|letter| letter != '/');
    let regex = compiled(call, &regex_of_glob(pattern)).ok();
    // If a limit was passed, report that and not an error in the pattern.
    call.spend(1)?;
    let regex = required(call, 1, "a pattern such as \"**/*.conf\"", regex)?;
    let depth = if pattern.contains("**") {
        usize::MAX
    } else {
        pattern[start.len()..].matches('/').count()
    };
    let matches_in = |root| {
        let mut search =
            Search { root, regex: &regex, depth, entered: Vec::new(), found: Vec::new() };
        search.visit(call, start)?;
        search.found.sort();
        Ok(search.found)
    };
    let own: Vec<String> = matches_in(beside)?;
    // A working folder that may not be read holds nothing.
    let other = working.and_then(|root| matches_in(root).ok()).unwrap_or_default();
    if !own.is_empty() && !other.is_empty() && own != other {
        warn_of_two_meanings(call.machine, call.site);
    }
    give_texts(call, if own.is_empty() { other } else { own })
}

struct Search<'s> {
    root: PathBuf,
    regex: &'s Pattern,
    /// How many folders down a match can be.
    depth: usize,
    /// The folders around the current one. A link back to one of them is not followed.
    entered: Vec<PathBuf>,
    found: Vec<String>,
}

impl Search<'_> {
    /// The folder is empty, or ends in `/`.
    fn visit(&mut self, call: &Call, folder: &str) -> Outcome<()> {
        call.machine.spend(STEPS_PER_READ, call.site)?;
        let (loader, path) = (call.machine.settings.loader, normalize(&self.root.join(folder)));
        let canonical = loader.canonical(&path);
        if self.entered.len() > self.depth || self.entered.contains(&canonical) {
            return Ok(());
        }
        let names = match loader.list(&path) {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                return Err(unsupported(call, "folders cannot be listed here"));
            }
            Err(error) if is_outside(&error) => {
                let message = format!(
                    "cannot list a folder of {}: {error}",
                    call.machine.show(call.value(0)?)
                );
                return Err(call.refuse(Problem::new(Code::Read, message), call.value(0)?));
            }
            // Nomad passes over what it cannot list.
            names => names.unwrap_or_default(),
        };
        self.entered.push(canonical);
        for path in names.into_iter().map(|name| folder.to_owned() + &name) {
            call.spend(STEPS_PER_LISTED_NAME)?;
            if path.ends_with('/') {
                call.machine.deeper(call.site, || self.visit(call, &path))?;
            } else if self
                .regex
                .paid_for(&path, Matches::First, |steps| call.spend(steps))?
                .is_match(&path)
            {
                call.push(&mut self.found, path)?;
            }
        }
        self.entered.pop();
        Ok(())
    }
}

fn regex_of_glob(glob: &str) -> String {
    let names: Vec<&str> = glob.split('/').collect();
    let (mut regex, mut open_braces) = (String::from("(?s)^"), 0_usize);
    for (index, name) in names.iter().enumerate() {
        let is_last = index + 1 == names.len();
        if *name == "**" {
            regex += if is_last { ".*" } else { "(?:.*/)?" };
            continue;
        }
        let (mut letters, mut is_in_class) = (name.chars(), false);
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => regex += &regex::escape(&String::from_iter(letters.next())),
                '[' | ']' if is_in_class == (letter == ']') => {
                    is_in_class = !is_in_class;
                    regex.push(letter);
                }
                '^' | '-' if is_in_class => regex.push(letter),
                '*' if !is_in_class => regex += "[^/]*",
                '?' if !is_in_class => regex += "[^/]",
                '{' if !is_in_class => {
                    open_braces += 1;
                    regex += "(?:";
                }
                ',' if !is_in_class && open_braces > 0 => regex.push('|'),
                '}' if !is_in_class && open_braces > 0 => {
                    open_braces -= 1;
                    regex.push(')');
                }
                _ => regex += &regex::escape(&letter.to_string()),
            }
        }
        regex += if is_last { "" } else { "/" };
    }
    regex + "$"
}
