//! Julia's files end in `.jl` too, and a folder must not stand for them.

use std::path::Path;

use crate::lang::source::Loader;

const PROJECT_FILES: [&str; 3] = ["Project.toml", "JuliaProject.toml", "Manifest.toml"];
/// Where Julia's own tools look for a project's code.
const CODE_FOLDERS: [&str; 5] = ["src", "test", "docs", "ext", "deps"];

/// Whether a folder's `.jl` files belong to a Julia project. `given` is the folder on the command line.
///
/// Such a project may hold jobs too. Outside its code folders, a `jobc.toml` or naming the folder says so.
pub fn owns(loader: &dyn Loader, folder: &Path, given: &Path) -> bool {
    for project in folder.ancestors() {
        // The listing has the exact name, which matters on a disk that ignores case.
        let has = |name: &str| {
            loader.read(&project.join(name)).is_ok()
                && loader.list(project).is_ok_and(|names| names.iter().any(|it| it == name))
        };
        if PROJECT_FILES.into_iter().any(has) {
            return CODE_FOLDERS.iter().any(|code| folder.starts_with(project.join(code)))
                || project.starts_with(given) && !has("jobc.toml");
        }
        if has("jobc.toml") {
            break;
        }
    }
    false
}
