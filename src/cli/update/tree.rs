//! A folder in git as plain files: a link becomes a copy of what it leads to.

use std::collections::BTreeMap;
use std::ops::Bound;

use crate::terminal::say;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: usize = 256 << 20;
/// How many links one path may pass, as on Linux.
const MOST_LINKS: usize = 40;

/// The modes that git gives what is not a file.
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// Contents by path, with `/` between names.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Entry {
    pub path: String,
    pub mode: String,
    pub id: String,
    pub size: usize,
}

/// Whether each path is a link, and its content or its target.
type Tree<'e> = BTreeMap<&'e str, (bool, Vec<u8>)>;

/// Git's own files would act on the project's repository, and a `jobc.toml` on its editor.
fn is_left_out(path: &str) -> bool {
    path.to_lowercase()
        .split('/')
        .any(|name| name.starts_with(".git") || ["git~1", "jobc.toml", "jobc.lock"].contains(&name))
}

/// Git stores names that lead elsewhere when they are written, if only on Windows.
fn is_safe(path: &str) -> bool {
    !path.contains(|it: char| it.is_control() || "\\:".contains(it))
        && path.split('/').all(|name| !["", ".", ".."].contains(&name))
}

fn too_large() -> String {
    let most = format!("{MOST_FILES} files or {} MiB", MOST_BYTES >> 20);
    format!("it has more than {most}; name the library's own folder with `folder`")
}

pub fn files(
    entries: &[Entry],
    read: impl FnOnce(&[&Entry]) -> Result<Vec<Vec<u8>>, String>,
) -> Result<Files, String> {
    let (submodules, entries): (Vec<_>, Vec<_>) =
        entries.iter().filter(|it| !is_left_out(&it.path)).partition(|it| it.mode == SUBMODULE);
    for Entry { path, .. } in submodules {
        say(&format!("note: the submodule {path:?} is left out; declare it as a library"));
    }
    if let Some(Entry { path, .. }) = entries.iter().find(|it| !is_safe(&it.path)) {
        return Err(format!("{path:?} cannot be the name of a file on every system"));
    }
    let size = entries.iter().map(|it| it.size).fold(0, usize::saturating_add);
    if entries.len() > MOST_FILES || size > MOST_BYTES {
        return Err(too_large());
    }
    let contents = entries.iter().zip(read(&entries)?);
    let tree: Tree = contents.map(|(it, bytes)| (&*it.path, (it.mode == LINK, bytes))).collect();

    let (mut files, mut size, mut count) = (Files::new(), 0, 0);
    // Each is a path in the copy, the path in the tree that it shows, and the links on the way.
    let mut waiting = Vec::from_iter(tree.keys().map(|path| (path.to_string(), *path, 0)));
    while let Some((name, path, mut links)) = waiting.pop() {
        let refuse = |why| format!("the link {path:?} {why}");
        let real = resolve(&tree, path, &mut links).map_err(refuse)?;
        if let Some((_, content)) = tree.get(&*real) {
            size += content.len();
            files.insert(name, content.clone());
        } else {
            let folder = if real.is_empty() { real } else { real + "/" };
            if path.starts_with(&folder) {
                return Err(refuse("leads to a folder that holds it"));
            }
            let later = tree.range::<str, _>((Bound::Included(&*folder), Bound::Unbounded));
            let inner = later.map_while(|(path, _)| Some((*path, path.strip_prefix(&folder)?)));
            let before = waiting.len();
            waiting.extend(inner.map(|(path, rest)| (format!("{name}/{rest}"), path, links)));
            if waiting.len() == before {
                return Err(refuse("leads to nothing in the library"));
            }
        }
        count += 1;
        if count + waiting.len() > MOST_FILES || size > MOST_BYTES {
            return Err(too_large());
        }
    }
    Ok(files)
}

/// The same path with no link in it.
fn resolve(tree: &Tree, path: &str, links: &mut usize) -> Result<String, &'static str> {
    const OUTSIDE: &str = "leads outside the library's folder";
    let (mut real, mut ahead) = (Vec::new(), Vec::from_iter(path.rsplit('/')));
    while let Some(name) = ahead.pop() {
        match name {
            "" | "." => continue,
            ".." => _ = real.pop().ok_or(OUTSIDE)?,
            _ => real.push(name),
        }
        if let Some((true, target)) = tree.get(&*real.join("/")) {
            let target = str::from_utf8(target).ok().filter(|it| !it.starts_with('/'));
            *links += 1;
            if *links > MOST_LINKS || target.is_some_and(|it| it.len() > 4096) {
                return Err("goes round in a circle, or too far");
            }
            real.pop();
            ahead.extend(target.ok_or(OUTSIDE)?.rsplit('/'));
        }
    }
    Ok(real.join("/"))
}
