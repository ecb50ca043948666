//! Over every golden test: a fix removes its diagnostic, and adds none.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jobc::{Compiler, Diagnostic, DiskLoader, Edit, Loader};

use crate::programs::programs;

/// The disk, as it would be after some edits.
struct Edited<'e>(&'e [Edit]);

impl Loader for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = DiskLoader.read(path)?;
        let mut edits = Vec::from_iter(self.0.iter().filter(|edit| edit.place.path == path));
        edits.sort_by_key(|edit| edit.place.bytes.start);
        for edit in edits.into_iter().rev() {
            bytes.splice(edit.place.bytes.clone(), edit.text.bytes());
        }
        Ok(bytes)
    }
}

fn findings(program: &Path, edits: &[Edit]) -> Vec<Diagnostic> {
    Compiler::with_loader(Edited(edits)).check([program])
}

#[test]
fn a_fix_removes_its_diagnostic_and_adds_none() {
    let (mut count, mut broken) = (0, Vec::new());
    let all: Vec<PathBuf> = programs(&crate::binary::project("tests"));
    for program in
        all.iter().filter(|it| fs::exists(it.with_extension("").with_extension("errors")).unwrap())
    {
        let before = findings(program, &[]);
        for fixed in &before {
            let Some(repair) = &fixed.repair else { continue };
            let after = findings(program, &repair.edits);
            // A fix may change a name in the path of another message, so words are not compared.
            let key =
                |it: &Diagnostic| (it.rule.clone(), it.location.as_ref().map(|at| at.path.clone()));
            let times =
                |all: &[Diagnostic], one| all.iter().filter(|it| key(it) == key(one)).count();
            let allowed = |one| times(&before, one) - usize::from(key(one) == key(fixed));
            let added = after.iter().find(|one| times(&after, one) > allowed(one));
            broken.extend(added.map(|added| format!("after fixing {fixed}\n  there is {added}")));
            count += 1;
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(count > 50, "only {count} fixes were tried");
}
