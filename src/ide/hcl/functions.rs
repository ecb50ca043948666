//! HCL's functions: those that the reader takes, with the docs of their twins in `stdlib/hcl/`.

use crate::ide::about::{About, Signature};
use crate::ide::session::Session;
use crate::nomad::hcl::functions;

pub fn all(session: &Session) -> Vec<About> {
    let mut all = Vec::from_iter(functions().filter_map(|(name, ..)| about(session, name)));
    all.sort_by(|first, second| first.name.cmp(&second.name));
    all
}

pub fn about(session: &Session, name: &str) -> Option<About> {
    let Signature { name, doc, parameters, .. } = signature(session, name, 0)?;
    let parameters = Vec::from_iter(parameters.into_iter().map(|it| it.name)).join(", ");
    Some(About {
        name,
        signature: format!("({parameters})"),
        doc,
        is_function: true,
        declared: None,
    })
}

/// With the parameter that takes the argument at a position.
pub fn signature(session: &Session, name: &str, position: usize) -> Option<Signature> {
    let (name, fixed, is_variadic) = functions().find(|it| it.0 == name)?;
    let twin = session.reader().field(session.stdlib("hcl.jl")?.as_record()?, name);
    let twin = twin.map(|it| it.item).unwrap_or_default();
    let mut names = twin.signature.trim_matches(['(', ')']).split(", ").filter(|it| !it.is_empty());
    let parameter = |index| {
        let name = names.next().and_then(|it| it.split(' ').next()).unwrap_or("value");
        About {
            name: format!("{name}{}", if index == fixed { "..." } else { "" }),
            ..About::default()
        }
    };
    let parameters = Vec::from_iter((0..fixed + usize::from(is_variadic)).map(parameter));
    // The examples are indented, and are not written in HCL.
    let doc = Vec::from_iter(twin.doc.lines().filter(|it| !it.starts_with("    "))).join("\n");
    let active = if is_variadic {
        Some(position.min(fixed))
    } else {
        Some(position).filter(|it| *it < fixed)
    };
    Some(Signature { name: name.to_owned(), doc, parameters, result: String::new(), active })
}
