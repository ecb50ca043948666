//! Reads files, each at most once, and only when its value is needed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::{Data, Machine, Outcome, ReadAs, Record, State, Thunk, Value};
use crate::lang::data::DataFormat;
use crate::lang::diagnostic::{Code, Problem, cannot_read, missing_file, words};
use crate::lang::resolve::ir::{Import, ImportKind, Program};
use crate::lang::resolve::{Name, Text};
use crate::lang::source::{FileId, Role, Site, Span, is_program, normalize, read_text, stdlib};

#[derive(Default)]
pub struct Modules<'a> {
    /// By canonical path, and whether it was imported as text.
    by_path: FxHashMap<(PathBuf, bool), Module<'a>>,
    by_site: FxHashMap<Site, Module<'a>>,
    /// By path from the stdlib's root, which spares most imports there any work on paths.
    in_stdlib: FxHashMap<&'a str, Module<'a>>,
    stdlib_names: Vec<Option<Name<'a>>>,
    /// How many imports first led to each imported file.
    depths: FxHashMap<FileId, u32>,
}

impl Modules<'_> {
    pub fn keep_only_stdlib(&mut self) {
        self.by_path.retain(|(path, _), _| path.starts_with(stdlib::ROOT));
        self.by_site.retain(|site, _| site.is_stdlib());
        self.depths.clear();
    }
}

#[derive(Clone, Copy)]
struct Module<'a> {
    value: &'a Thunk<'a>,
    /// None for text, and for a file that cannot be read.
    program: Option<&'a Program<'a>>,
}

impl<'a> Machine<'a> {
    pub(super) fn import(&self, import: &'a Import<'a>, site: Site) -> Outcome<Value<'a>> {
        self.force(self.imported(import, site).value)
    }

    /// None for the host's format, which is translated only when it is needed, and has no static types.
    pub(in crate::lang) fn imported_program(
        &self,
        import: &'a Import<'a>,
        site: Site,
    ) -> Option<&'a Program<'a>> {
        (!self.settings.host.format.is_of(Path::new(import.path)))
            .then(|| self.imported(import, site).program)?
    }

    /// Reads all that the user's files import, and what that imports. Gives each `.jl` file once.
    pub(in crate::lang) fn imported_programs(&self) -> Vec<&'a Program<'a>> {
        let mut programs = IndexMap::new();
        let mut pending = Vec::new();
        loop {
            pending.extend(self.findings.borrow_mut().imports.drain(..).rev());
            let Some((import, site)) = pending.pop() else {
                return programs.into_values().collect();
            };
            if let Some(program) = self.imported_program(import, site)
                && is_program(Path::new(import.path))
            {
                programs.insert(std::ptr::from_ref(program), program);
            }
        }
    }

    /// The program of a `.jl` file that the caller has loaded.
    pub fn loaded_program(&self, path: &Path, role: Role) -> Option<&'a Program<'a>> {
        let module = *self.modules.borrow().by_path.get(&(self.identity(path, role), false))?;
        module
            .program
            .filter(|_| !self.settings.host.format.is_of(path) && DataFormat::of(path).is_none())
    }

    /// The canonical path and the value of each file outside the stdlib.
    pub(super) fn user_modules(&self) -> Vec<(PathBuf, &'a Thunk<'a>)> {
        let modules = self.modules.borrow();
        let own = modules.by_path.iter().filter(|((path, _), _)| !path.starts_with(stdlib::ROOT));
        own.map(|((path, _), module)| (path.clone(), module.value)).collect()
    }

    fn identity(&self, path: &Path, role: Role) -> PathBuf {
        if role == Role::Stdlib { path.to_owned() } else { self.settings.loader.canonical(path) }
    }

    fn imported(&self, import: &'a Import<'a>, site: Site) -> Module<'a> {
        let is_stdlib = import.kind == ImportKind::Stdlib;
        let known = match self.modules.borrow() {
            modules if is_stdlib => modules.in_stdlib.get(import.path).copied(),
            modules => modules.by_site.get(&site).copied(),
        };
        known.unwrap_or_else(|| {
            let module = self.locate_import(import, site).and_then(|(path, role)| {
                let as_text = import.kind == ImportKind::Text;
                if role != Role::Stdlib
                    && self.settings.allows_missing_files
                    && (as_text || !is_program(&path))
                    && self
                        .settings
                        .loader
                        .read(&path)
                        .is_err_and(|it| it.kind() == ErrorKind::NotFound)
                {
                    let problem = missing_file(&format!("`{}`", path.display()));
                    return Err(self.fault(problem.at(self.span(site), "read here")));
                }
                self.module(&path, role, as_text, site)
            });
            let module = module.unwrap_or_else(|fault| Module {
                value: self.arena.alloc(State::Failed(fault).into()),
                program: None,
            });
            match self.modules.borrow_mut() {
                mut modules if is_stdlib => modules.in_stdlib.insert(import.path, module),
                mut modules => modules.by_site.insert(site, module),
            };
            module
        })
    }

    pub fn locate_import(&self, import: &Import, site: Site) -> Outcome<(PathBuf, Role)> {
        if import.kind == ImportKind::Stdlib {
            return Ok((Path::new(stdlib::ROOT).join(import.path), Role::Stdlib));
        }
        let importer = self.span(site).map(|span| self.sources.file(span.file));
        let (folder, path, role) = match import.path.strip_prefix('@') {
            Some(path) => {
                let (library, path) = path.split_once('/').unwrap_or((path, ""));
                let folder = self.settings.libraries.get(library).ok_or_else(|| {
                    let known = self.settings.libraries.keys().map(String::as_str);
                    let example = match self.is_sealed(self.span(site)) {
    true => "the project must declare a library's own libraries, under `[libraries]`".to_owned(),
    false => format!(
        "name its folder under `[libraries]`: `{} = \"path/to/folder\"`",
        words::segment(library)
    ),
};
                    let problem = Problem::new(
                        Code::Read,
                        format!("`jobc.toml` names no library `{library}`"),
                    );
                    self.fault(
                        problem
                            .at(self.span(site), "here")
                            .help(words::did_you_mean(library, known).unwrap_or(example.into())),
                    )
                })?;
                (folder.as_path(), path, site.role())
            }
            None => (
                importer.as_ref().and_then(|file| file.path.parent()).unwrap_or(Path::new("")),
                import.path,
                site.role(),
            ),
        };
        self.confine(site, path, !import.path.starts_with('@'))?;
        // `..` out of a linked folder leads elsewhere than its spelling says.
        let (exact, tidy) = (folder.join(path), normalize(&folder.join(path)));
        let loader = self.settings.loader;
        let is_same = role == Role::Stdlib
            || !path.contains("..")
            || loader.canonical(&exact) == loader.canonical(&tidy);
        Ok((if is_same { tidy } else { exact }, role))
    }

    /// The value of a file that the caller names.
    pub fn load(&self, path: &Path, role: Role) -> Outcome<Value<'a>> {
        self.force(self.module(path, role, false, Site::NONE)?.value)
    }

    fn module(&self, path: &Path, role: Role, as_text: bool, site: Site) -> Outcome<Module<'a>> {
        let key = (self.identity(path, role), as_text);
        if let Some(module) = self.modules.borrow().by_path.get(&key) {
            return Ok(*module);
        }
        self.heed_interruption()?;
        let (state, program) = if as_text {
            let file = self.read(path, role, site)?;
            let text = self.sources.file(file).text;
            let whole = self.sources.site(Span::new(file, 0..text.len()));
            (State::Done(Data::Text(self.arena.alloc(Text { text, masked: None })).at(whole)), None)
        } else {
            let program = match self.unpack(path, role) {
                Some(program) => program,
                None => {
                    let file = self.read_deeper(path, role, site)?;
                    let resolve = || self.program(file, DataFormat::of(path), site);
                    // Translating the host's format may read other files.
                    match is_program(path) || DataFormat::of(path).is_some() {
                        true => self.resolve_once(file, ReadAs::Module, resolve)?,
                        false => resolve()?,
                    }
                }
            };
            let (value, env) = self.start(program, self.top);
            (State::Pending(value, env), Some(program))
        };
        let module = Module { value: self.arena.alloc(Thunk::new(state)), program };
        self.modules.borrow_mut().by_path.insert(key, module);
        Ok(module)
    }

    /// Reads a file that may import others in turn.
    fn read_deeper(&self, path: &Path, role: Role, site: Site) -> Outcome<FileId> {
        let Some(import) = self.span(site) else { return self.read(path, role, site) };
        let depth = 1 + self.modules.borrow().depths.get(&import.file).unwrap_or(&0);
        let deepest = self.settings.limits.import_depth;
        if depth > deepest {
            let problem =
                Problem::new(Code::Limit, format!("imports nest more than {deepest} deep"));
            return Err(self.fault(problem.at(import, "imported here")));
        }
        let file = self.read(path, role, site)?;
        self.modules.borrow_mut().depths.insert(file, depth);
        Ok(file)
    }

    /// The program of a stdlib file, which was resolved when the crate was built.
    fn unpack(&self, path: &Path, role: Role) -> Option<&'a Program<'a>> {
        let packed = (role == Role::Stdlib).then(|| stdlib::packed(path))??;
        let file = self.sources.add(path.to_owned(), packed.text, role);
        let first_site = self.sources.add_packed(file, packed.spans);
        let interned = &mut self.modules.borrow_mut().stdlib_names;
        Some(self.settings.host.library.unpack(
            packed.code,
            first_site,
            self.arena,
            &self.names,
            interned,
        ))
    }

    /// `site` is the import that asks for the file, if any.
    pub fn read(&self, path: &Path, role: Role, site: Site) -> Outcome<FileId> {
        if let Some(file) = self.read_again(path, role) {
            return Ok(file);
        }
        let text = match role {
            Role::Stdlib => {
                stdlib::read(path).ok_or_else(|| "there is no such file".to_owned().into())
            }
            _ => read_text(self.settings.loader, path)
                .and_then(|text| Ok(self.settings.limits.admit(text)?))
                .map(|text| &*self.arena.alloc_str(&text)),
        };
        let file = text.map(|text| self.sources.add(path.to_owned(), text, role));
        file.inspect(|file| self.keep_file(path, role, *file)).map_err(|unread| {
            let problem = cannot_read(self.arena, &self.sources, path, unread);
            let program = path.with_extension("jl");
            let is_meant = site != Site::NONE
                && path.extension().is_none()
                && self.settings.loader.read(&program).is_ok();
            let help = is_meant.then(|| "write the name in full, with `.jl`".to_owned());
            let problem = match problem.main {
                Some(_) => problem.also(self.span(site), "imported here"),
                None => problem.at(self.span(site), "imported here"),
            };
            self.fault(problem.maybe_help(help))
        })
    }

    /// Whether one file imports another, directly or through others.
    pub(super) fn imports_file(&self, importer: FileId, imported: FileId) -> bool {
        let file_of = |site| Some(self.span(site)?.file);
        let modules = self.modules.borrow();
        let (mut reached, mut next) = (IndexSet::from([importer]), 0);
        while let Some(&file) = reached.get_index(next) {
            self.charge(modules.by_site.len());
            let imports = modules.by_site.iter().filter(|(site, _)| file_of(**site) == Some(file));
            reached.extend(imports.filter_map(|(_, module)| file_of(module.program?.value.site)));
            next += 1;
        }
        importer != imported && reached.contains(&imported)
    }

    /// An imported file's `var` is not the one that `--var` overrides.
    pub(super) fn warn_of_imported_inputs(&self, record: &'a Record<'a>, site: Site) {
        let is_this = |thunk: &Thunk<'a>| match thunk.get() {
            State::Done(value) => {
                value.as_record().is_some_and(|other| std::ptr::eq(record, other))
            }
            _ => false,
        };
        if !is_this(self.root)
            && self.modules.borrow().by_site.values().any(|module| is_this(module.value))
        {
            let problem = Problem::new(
                Code::ImportedVar,
                "an imported file's own `var` misses `--var` and `--var-file`",
            );
            let help = "merge the file into this one with `&` or `with`, and read plain `var`";
            self.complain(problem.at(self.span(site), "read here").help(help).warning());
        }
    }
}
