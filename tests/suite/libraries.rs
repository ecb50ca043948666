//! Libraries from git, against repositories on the local disk.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use jobc::{Compiler, DiskLoader, Loader};

use crate::binary::{Folder, Run};

const LIBRARY: &str = r#"let unused = 1
web = fn(image: String) => {
  group.web.task.app = { driver = "docker", config.image = image, env.LEVEL = "info" }
}
copies = 1
"#;
const SHARED: &str = r#"shared = { git = "../platform", ref = "main", folder = "nomad" }"#;

/// A repository `platform/`, and beside it a project `shop/` that declares it.
struct World(Folder);

impl World {
    fn new() -> World {
        let import = "let lib = import \"@shared/lib.jl\"\n";
        let world = World(Folder::of(&[
            ("platform/README", "not part of the library"),
            ("platform/nomad/lib.jl", LIBRARY),
            ("shop/api.jl", &format!("{import}job.api = lib.web(\"api:1\")\n")),
            (
                "shop/db.jl",
                &format!(
                    "{import}job.db.group.db = {{\n  count = lib.copies\n  task.db = {{ driver = \"docker\", config.image = \"db:1\" }}\n}}\n"
                ),
            ),
        ]));
        world.declare(SHARED);
        world.git("init -q -b main");
        world.commit();
        world
    }

    fn updated() -> World {
        let world = World::new();
        world.succeeds("update");
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn declare(&self, libraries: &str) {
        self.write("shop/jobc.toml", &format!("[libraries]\n{libraries}\n"));
    }

    /// With none of the developer's own settings of git.
    fn isolated<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.0.path()).env("GIT_CONFIG_NOSYSTEM", "1")
    }

    fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        self.isolated(&mut git).args(["-c", "user.name=a", "-c", "user.email=a@example.com"]);
        let run = Run::of(git.args(arguments.split(' ')).current_dir(self.path("platform")));
        assert_eq!(run.status, 0, "{}", run.errors);
        run.out.trim().to_owned()
    }

    fn commit(&self) -> String {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
        self.git("rev-parse HEAD")
    }

    fn publish(&self, library: &str) -> String {
        self.write("platform/nomad/lib.jl", library);
        self.commit()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut jobc = self.0.jobc();
        self.isolated(&mut jobc).args(arguments.split(' ')).current_dir(self.path("shop"));
        jobc
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{}", run.printed());
        run.printed()
    }

    /// Everything in the project, with each file's content and inode.
    fn state(&self) -> BTreeMap<PathBuf, (Option<Vec<u8>>, u64)> {
        let (mut state, mut waiting) = (BTreeMap::new(), vec![self.path("shop")]);
        while let Some(path) = waiting.pop() {
            waiting.extend(path.read_dir().into_iter().flatten().map(|it| it.unwrap().path()));
            state.insert(path.clone(), (fs::read(&path).ok(), path.metadata().unwrap().ino()));
        }
        state
    }

    #[track_caller]
    fn refuses_to_update(&self, words: &str) {
        let before = self.state();
        self.run("update").fails(1, words);
        assert!(self.state() == before);
    }
}

#[track_caller]
fn has(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}

#[test]
fn a_library_is_copied_and_locked_and_then_needs_no_git() {
    let world = World::new();
    world.run("check .").fails(1, "run `jobc update shared`");
    let commit = world.git("rev-parse HEAD");
    assert_eq!(world.succeeds("update"), format!("Added shared at main ({})\n", &commit[..7]));
    assert_eq!(world.0.list("shop"), ["api.jl", "db.jl", "jobc.lock", "jobc.toml", "vendor"]);
    assert_eq!(world.0.list("shop/vendor/shared"), ["lib.jl"]);
    let lock: toml::Table = world.0.read("shop/jobc.lock").parse().unwrap();
    assert_eq!(lock["version"].as_integer(), Some(1));
    assert_eq!(lock["libraries"]["shared"]["commit"].as_str(), Some(&*commit));

    let before = world.state();
    has(&world.succeeds("update"), "shared is up to date");
    assert!(world.state() == before);

    fs::remove_dir_all(world.path("platform")).unwrap();
    assert_eq!(Run::of(world.command("build api.jl").env("PATH", "")).json()["Job"]["ID"], "api");
    Run::of(world.command("update").env("PATH", "")).fails(1, "`git` is not installed");
}

#[test]
fn an_update_says_which_jobs_it_changes_and_restarts() {
    let world = World::updated();
    world.publish(&LIBRARY.replace("info", "warn").replace("copies = 1", "copies = 2"));
    let page = world.succeeds("update");
    has(&page, "  1 restarted\n    \"api\" in api.jl\n  1 updated in place\n    \"db\" in db.jl\n");
    has(&page, "\"info\" -> \"warn\"");

    // The old side is the locked commit, though jobc.toml has moved on and the copy is edited.
    world.publish(&LIBRARY.replace("info", "debug"));
    world.git("tag -a v2 -m release");
    world.declare(&SHARED.replace("main", "v2"));
    world.run("check .").fails(1, "is stale: `jobc.lock` has nomad/ of ../platform at main");
    world.write("shop/vendor/shared/lib.jl", LIBRARY);
    has(&world.succeeds("update shared"), "\"warn\" -> \"debug\"");
    world.succeeds("check .");
}

#[test]
fn each_environment_is_compared() {
    let world = World::updated();
    let environments =
        "[environments.prod]\noverlays = [\"prod.jl\"]\n[environments.test]\njobs = [\"api.jl\"]";
    world.declare(&format!("{SHARED}\n{environments}"));
    world.write("shop/prod.jl", "job.api.group.web.task.app.env.LEVEL = \"error\"\n");
    world.publish(&LIBRARY.replace("info", "warn"));
    let page = world.succeeds("update");
    has(&page, "In \"prod\", 2 jobs:\n  2 unchanged\n\nIn \"test\", 1 job:\n  1 restarted\n");
    assert!(!page.contains("error"), "{page}");
}

#[test]
fn a_job_that_an_update_breaks_is_named() {
    let world = World::updated();
    world.publish(&LIBRARY.replace("copies", "count"));
    let page = world.succeeds("update");
    has(&page, "1 file with errors, not compared:\n  db.jl");
    has(&page, "db.jl:3");
}

#[test]
fn a_missing_or_edited_copy_is_an_error_and_is_restored() {
    let world = World::updated();
    let (lock, copy) = (world.0.read("shop/jobc.lock"), world.path("shop/vendor/shared"));
    let linked = || {
        fs::remove_file(copy.join("lib.jl")).unwrap();
        symlink(world.path("platform/nomad/lib.jl"), copy.join("lib.jl")).unwrap()
    };
    let changes: [(&dyn Fn(), &str); 4] = [
        (&|| world.write("shop/vendor/shared/lib.jl", "web = 1"), "has been edited"),
        (&|| world.write("shop/vendor/shared/more/new.jl", ""), "has been edited"),
        (&|| fs::remove_dir_all(world.path("shop/vendor")).unwrap(), "is missing"),
        (&linked, "`lib.jl` is a link"),
    ];
    for (change, words) in changes {
        change();
        let run = world.run("check . --error-format short");
        run.fails(1, words);
        assert_eq!(run.errors.matches("[library-out-of-date]").count(), 1);
        world.run("build api.jl").fails(1, "run `jobc update shared`");
        has(&world.succeeds("update"), "Restored shared");
        assert_eq!(world.0.read("shop/jobc.lock"), lock);
        world.succeeds("check .");
    }
}

#[test]
fn a_ref_may_be_a_commit_or_left_out() {
    let world = World::new();
    let first = world.git("rev-parse HEAD");
    let second = world.publish("size = 2\n");
    for (reference, commit) in [(&*first, &first), (&first[..8], &first), ("", &second)] {
        world.declare(&SHARED.replace("main", reference).replace("ref = \"\", ", ""));
        world.succeeds("update");
        has(&world.0.read("shop/jobc.lock"), &format!("commit = \"{commit}\""));
    }
}

#[test]
fn a_failed_update_leaves_all_as_it_was() {
    let world = World::updated();
    world.publish("size = 2\n");
    for (second, words) in [
        ("git = \"../nowhere\"", "cannot update `third`"),
        ("git = \"../platform\", ref = \"v9\"", "v9"),
        ("git = \"../platform\", folder = \"lost\"", "there is no folder \"lost\""),
    ] {
        world.declare(&format!("{SHARED}\nthird = {{ {second} }}"));
        world.refuses_to_update(words);
    }
    has(&world.succeeds("update shared"), "Updated shared");
    world.run("update other").fails(2, "jobc.toml has shared, third");
}

#[test]
fn mistakes_in_a_declaration_are_shown_on_its_line() {
    let world = World::new();
    for (line, words) in [
        ("a = { git = \"--version\" }", "cannot start with `-`"),
        ("a = { git = \"../platform\", ref = \"--all\" }", "cannot start with `-`"),
        ("a = { git = \"../platform\", ref = \"main:other\" }", "`ref` must be"),
        ("a = { git = \"../platform\", ref = 2 }", "must be in quotes"),
        ("a = { git = \"../platform\", folder = \"../x\" }", "within the repository"),
        ("a = { git = \"../platform\", foldr = \"x\" }", "did you mean `folder`"),
        ("a = { git = \"../platform\", tag = \"v1\" }", "write `ref`"),
        ("a = { ref = \"v1\" }", "has no `git`"),
        ("\"../a\" = { git = \"../platform\" }", "cannot be the name of a folder"),
        ("\".git\" = { git = \"../platform\" }", "cannot be the name of a folder"),
    ] {
        world.declare(line);
        world.refuses_to_update(words);
        world.run("check .").fails(1, "jobc.toml:2");
    }
}

#[test]
fn credentials_are_neither_printed_nor_locked() {
    let world = World::new();
    let url = "https://robot:hunter2@git.invalid/platform";
    // Git rewrites the URL to a local path, and may use no other transport.
    let rewrite = format!("[url \"{}\"]\ninsteadOf = {url}", world.path("platform").display());
    world.write(
        ".gitconfig",
        &format!("{rewrite}\n[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n"),
    );
    let line = SHARED.replace("../platform", url);
    let mut printed = String::new();
    for line in
        [&line.replace("main", "v9"), &line.replace("ref", "rf"), &line.replace('}', ""), &line]
    {
        world.declare(line);
        for command in
            ["check .", "check . --error-format json", "check . --error-format sarif", "update"]
        {
            printed += &world.run(command).printed();
        }
    }
    printed += &world.0.read("shop/jobc.lock");
    has(&printed, "git = \"https://git.invalid/platform\"");
    assert!(!printed.contains("hunter2") && !printed.contains("robot"), "{printed}");
    world.declare(&line.replace("hunter2", "another"));
    world.succeeds("check .");
}

#[test]
fn git_runs_no_hook_and_converts_nothing() {
    let plain = World::updated();
    let world = World::new();
    world.write("platform/nomad/.gitattributes", "*.jl text eol=crlf\n");
    world.commit();
    world.write("hooks/reference-transaction", "#!/bin/sh\ntouch \"$HOME/ran\"\n");
    let hook = world.path("hooks/reference-transaction");
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    world.declare(&SHARED.replace("main", &world.git("rev-parse --short=8 HEAD")));
    world.write(".gitconfig", "[core]\nautocrlf = true\nhooksPath = ~/hooks\n");
    // As in a hook of the project's own repository.
    let run = Run::of(world.command("update").env("GIT_OBJECT_DIRECTORY", world.path("none")));
    assert_eq!(run.status, 0, "{}", run.errors);
    assert!(!world.path("ran").exists());
    assert_eq!(world.0.read("shop/vendor/shared/lib.jl"), LIBRARY);
    let hash = |it: &World| it.0.read("shop/jobc.lock").lines().last().unwrap().to_owned();
    assert_eq!(hash(&world), hash(&plain));

    // As a checkout of the project on Windows would.
    world.write("shop/vendor/shared/lib.jl", &LIBRARY.replace('\n', "\r\n"));
    world.succeeds("check .");
}

#[test]
fn links_become_copies_and_submodules_are_left_out() {
    let world = World::new();
    let link = |target: &str, name: &str| {
        let path = world.path("platform/nomad").join(name);
        _ = fs::remove_file(&path);
        symlink(target, path).unwrap();
        world.commit()
    };
    world.write("platform/nomad/v1/a.jl", "a = 1\n");
    link("../lib.jl", "v1/lib.jl");
    let commit = link("v1", "latest");
    world.git(&format!("update-index --add --cacheinfo 160000,{commit},nomad/other"));
    world.git("commit -q -m submodule");
    has(&world.succeeds("update"), "the submodule \"other\" is left out");
    assert_eq!(world.0.list("shop/vendor/shared"), ["latest", "lib.jl", "v1"]);
    assert_eq!(world.0.read("shop/vendor/shared/latest/lib.jl"), LIBRARY);
    world.succeeds("check .");

    for (target, words) in [
        ("../README", "leads outside"),
        ("latest/../../README", "leads outside"),
        (world.path("platform/README").to_str().unwrap(), "leads outside"),
        ("bad", "in a circle"),
        (".", "a folder that holds it"),
        ("lost", "leads to nothing"),
    ] {
        link(target, "bad");
        world.refuses_to_update(words);
    }
}

#[test]
fn a_library_reads_only_its_own_folder_and_the_libraries_of_the_project() {
    let world = World::new();
    world.write("shop/own.txt", "private");
    world.write("shop/base/base.jl", "size = 2\n");
    world.write("platform/nomad/note.txt", "note");
    let own = world.path("shop/own.txt");
    let outside = [
        "import \"../../../api.jl\"".to_owned(),
        "import \"@shared/../../api.jl\"".to_owned(),
        "import \"@base/../api.jl\"".to_owned(),
        format!("import {own:?}"),
        "hcl.file(\"../../../own.txt\")".to_owned(),
        format!("hcl.fileexists({own:?})"),
        "hcl.fileset(\"../../..\", \"*\")".to_owned(),
        "hcl.fileset(\".\", \"../../../*\")".to_owned(),
    ];
    for (number, text) in outside.iter().enumerate() {
        world.write(&format!("platform/nomad/inner/{number}.jl"), &format!("value = {text}\n"));
    }
    let inside = "value = [hcl.file(\"../note.txt\"), hcl.fileexists(\"own.txt\"), (import \"@base/base.jl\").size]";
    world.write("platform/nomad/inner/fine.jl", inside);
    world.write("platform/nomad/inner/lazy.jl", &format!("value = std.map([{own:?}], hcl.file)"));
    world.write("platform/nomad/jobc.toml", "libraries.base = \"inner\"\n");
    world.commit();
    world.succeeds("update");
    let value = |name: &str| {
        world.write("shop/use.jl", &format!("value = (import \"@shared/inner/{name}.jl\").value"));
        world.run("eval use.jl")
    };
    value("fine").fails(1, "the project must declare");
    world.declare(&format!("{SHARED}\nbase = \"base\""));
    assert_eq!(value("fine").json()["value"], serde_json::json!(["note", false, 2]));
    value("lazy").fails(1, "must be called directly");
    world.write("shop/own.hcl", "job \"a\" {\n meta = { own = try(file(\"own.txt\"), \"\") }\n group \"a\" {\n task \"a\" { driver = \"custom\" }\n }\n}\n");
    assert_eq!(world.run("build own.hcl").json()["Job"]["Meta"]["own"], "private");
    for number in 0..outside.len() {
        value(&number.to_string()).fails(1, "cannot read outside its folder");
    }
}

#[test]
fn the_caller_is_blamed_where_the_caller_is_at_fault() {
    let world = World::new();
    world.publish(
        r#"typed = fn(n: Int) => n
untyped = fn(n) => n * 2
let inner = fn(n) => { size = n, if n > 9 { fail "is too large" } }
refusing = fn(n) => inner(n)
asserting = fn(n) => { size = n, assert size < 9 else "is too large" }
Pool = { size: Int }
field = fn(pool) => pool.size
computed = fn(n) => { size: Int & < 9 = n * 2 }
broken = fn(n) => n + 1 / 0
never_called = fn(n) => { size: Int = "x" }
"#,
    );
    world.succeeds("update");
    let calls = [
        "typed(\"a\")",
        "untyped(\"a\")",
        "refusing(10)",
        "asserting(10)",
        "Pool & {}",
        "field({ sise = 1 })",
        "computed(10)",
        "broken(1)",
    ];
    let places = calls.map(|call| {
        world.write(
            "shop/use.jl",
            &format!("let lib = import \"@shared/lib.jl\"\nvalue = lib.{call}"),
        );
        world.run("eval use.jl --error-format short").places().join(" ")
    });
    assert_eq!(places[..7], ["use.jl:2"; 7]);
    assert_eq!(places[7], "vendor/shared/lib.jl:9");
}

#[test]
fn only_the_copies_of_git_libraries_are_passed_over_or_touched() {
    let world = World::new();
    world.write("platform/nomad/example.jl", "job.a={count=\"x\"}");
    world.commit();
    world.write("shop/vendor/shared/mine.txt", "mine");
    world.refuses_to_update("does not say that jobc made it");
    fs::rename(world.path("shop/vendor/shared"), world.path("shop/vendor/mine")).unwrap();
    world.write("shop/vendor/mine/own.jl", "size=1");
    world.succeeds("update");
    assert_eq!(world.succeeds("check ."), "Checked 3 files: 0 errors, 0 warnings\n");
    assert_eq!(world.run("fmt --check .").out, "vendor/mine/own.jl\n");
    assert_eq!(world.run("fmt --check vendor").out, "vendor/mine/own.jl\n");

    world.declare("");
    assert_eq!(world.succeeds("update"), "Removed shared\n");
    assert_eq!(world.0.list("shop/vendor"), ["mine"]);
    assert!(!world.path("shop/jobc.lock").exists());
}

#[test]
fn a_copy_that_has_become_a_local_library_stays() {
    let world = World::updated();
    world.declare("shared = \"vendor/shared\"");
    has(&world.succeeds("update"), "as it is");
    world.succeeds("check .");
}

#[test]
fn a_lock_that_is_later_or_damaged_is_refused() {
    let world = World::updated();
    let lock = world.0.read("shop/jobc.lock");
    for (text, words) in [
        ("version = 2\nlibraries = []".to_owned(), "a newer jobc wrote it"),
        (format!("<<<<<<< HEAD\n{lock}"), "is damaged"),
        (lock.replace("libraries.shared", "libraries.\"..\""), "is damaged"),
    ] {
        world.write("shop/jobc.lock", &text);
        world.run("check .").fails(1, words);
        world.refuses_to_update(words);
    }
}

#[test]
fn an_update_from_a_folder_below_is_that_of_the_project() {
    let world = World::updated();
    world.write("shop/team/jobc.toml", "");
    world.publish(&LIBRARY.replace("info", "warn"));
    let run = Run::of(world.command("update").current_dir(world.path("shop/team")));
    has(&run.printed(), "1 restarted\n    \"api\" in ../api.jl");
    assert_eq!(world.0.list("shop/team"), ["jobc.toml"]);
    world.succeeds("check .");
}

#[test]
fn a_copy_is_hashed_once_for_all_jobs() {
    struct Counting(AtomicUsize);
    impl Loader for Counting {
        fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
            self.0.fetch_add(usize::from(path.ends_with("unread.txt")), Ordering::Relaxed);
            DiskLoader.read(path)
        }
        fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
            DiskLoader.list(folder)
        }
    }
    let world = World::new();
    world.write("platform/nomad/unread.txt", "");
    world.commit();
    world.succeeds("update");
    let (loader, files) =
        (Counting(0.into()), ["shop/api.jl", "shop/db.jl"].map(|it| world.path(it)));
    let compiler = Compiler::with_loader(&loader);
    assert_eq!(compiler.check(&files), []);
    assert!(files.iter().all(|file| compiler.build(file).value.is_some()));
    assert_eq!(loader.0.load(Ordering::Relaxed), 1);
}
