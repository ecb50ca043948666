//! `jobc init`.

use std::path::Path;

use crate::drafts::{self, Existing};
use crate::failure::Failure;
use crate::output;

const FILES: [(&str, &str); 2] =
    [("deploy.jl", include_str!("deploy.jl")), ("jobc.toml", include_str!("jobc.toml"))];

pub fn init(folder: &Path) -> Result<(), Failure> {
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    let planned = FILES.map(|(name, text)| (folder.join(name), text.to_owned()));
    if let Some((taken, _)) = planned.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let advice = "nothing was written; name another folder, as in `jobc init DIR`";
        return Err(Failure::Io(format!("{taken:?} is there already, so {advice}")));
    }
    drafts::write_all(planned.clone().map(|(path, text)| (path, text, Existing::Kept)))?;
    let [(job, _), (settings, _)] = &planned;
    output::print(format!("Wrote {job:?} and {settings:?}. Next: jobc build {job:?}"))
}
