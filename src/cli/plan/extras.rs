//! Changes that only the server's diff has, such as the constraints and proxy tasks that it adds.

use jobc::cluster::Target;
use jobc::{Change, Diff, Effect};

use super::answer::{Kind, Part};

const SECRET: &str = "(secret)";

/// A line for each, with the server's names for blocks and fields.
pub fn lines(server: &Part, own: &Diff, target: &Target) -> Vec<String> {
    let mut extras = Extras { target, lines: Vec::new() };
    // That a stopped job starts again is said in words.
    let known: Vec<&str> = paths(&own.changes).chain(["stop"]).collect();
    extras.members("", server, &known);

    for group in server.groups() {
        let path = format!("group {:?}", group.name);
        let own = own.groups.iter().find(|own| own.name == target.mask(&group.name));
        match (group.kind, own.map(|own| own.effect)) {
            (Kind::Added, Some(Effect::Create)) | (Kind::Deleted, Some(Effect::Destroy)) => {}
            (Kind::Added | Kind::Deleted, _) => extras.note(group.kind, &path, ""),
            _ => extras.group(&path, group, own.map_or(&[], |own| &own.changes)),
        }
    }
    extras.lines
}

fn paths(changes: &[Change]) -> impl Iterator<Item = &str> {
    changes.iter().map(|change| change.path.as_str())
}

/// What follows `task.NAME.` in a path. It is empty for the task itself.
fn within_task<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix("task.")?;
    let rest = rest.strip_prefix(name).or_else(|| rest.strip_prefix(&format!("{name:?}")))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// The server's names start like the stanzas': `LogConfig` for `logs`, `Env[A]` for `env.A`.
fn is_same_member(server_name: &str, path: &str) -> bool {
    let stanza = path.split(['.', '[']).next().unwrap_or(path).replace('_', "");
    let stem = stanza.strip_suffix("ies").or(stanza.strip_suffix('s')).unwrap_or(&stanza);
    server_name.to_lowercase().starts_with(stem)
}

/// Whether a live value is one word in a field of Nomad's own. Any other may have been a Secret.
fn is_setting(path: &str, value: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "._-${}".contains(letter);
    !["[", " Config.", "Header", "Token"].iter().any(|part| path.contains(part))
        && value.chars().all(is_in_word)
}

struct Extras<'j> {
    target: &'j Target,
    lines: Vec<String>,
}

impl Extras<'_> {
    fn group(&mut self, path: &str, group: &Part, own: &[Change]) {
        self.members(&format!("{path}, "), group, &paths(own).collect::<Vec<_>>());
        for task in group.tasks() {
            let known: Vec<&str> =
                paths(own).filter_map(|path| within_task(path, &task.name)).collect();
            let path = format!("{path}, task {:?}", task.name);
            match task.kind {
                _ if known.contains(&"") => {}
                Kind::Added | Kind::Deleted => self.note(task.kind, &path, ""),
                _ => self.members(&format!("{path}, "), task, &known),
            }
        }
    }

    /// Notes each changed member that jobc's own diff, whose paths are `known`, does not show.
    fn members(&mut self, prefix: &str, owner: &Part, known: &[&str]) {
        for member in owner.members() {
            if !known.iter().any(|path| is_same_member(&member.name, path)) {
                self.member(&format!("{prefix}{}", member.name), member);
            }
        }
    }

    fn member(&mut self, path: &str, part: &Part) {
        match (part.kind, &part.old, &part.new) {
            // What goes may have been a Secret, and nothing is left to say so.
            (Kind::Deleted, ..) => self.note(part.kind, path, ""),
            (Kind::Added, ..) => self.note(part.kind, path, &format!(" = {}", self.value(part))),
            (_, Some(old), Some(_)) => {
                let new = self.value(part);
                let is_shown = new != SECRET && is_setting(path, old);
                let old = if is_shown { self.text(old) } else { SECRET.to_owned() };
                self.note(part.kind, path, &format!(": {old} -> {new}"));
            }
            _ => self.members(&format!("{path}."), part, &[]),
        }
    }

    fn value(&self, part: &Part) -> String {
        let Some(text) = &part.new else {
            let field = |member: &Part| format!("{} = {}", member.name, self.value(member));
            return format!("{{ {} }}", part.members().map(field).collect::<Vec<_>>().join(", "));
        };
        self.text(text)
    }

    fn text(&self, text: &str) -> String {
        if self.target.mask(text) == text { format!("{text:?}") } else { SECRET.to_owned() }
    }

    fn note(&mut self, kind: Kind, path: &str, rest: &str) {
        let sign = match kind {
            Kind::Added => '+',
            Kind::Deleted => '-',
            _ => '~',
        };
        self.lines.push(format!("{sign} {}{rest}", self.target.mask(path)));
    }
}
