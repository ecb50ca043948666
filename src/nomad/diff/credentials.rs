//! The values of a JSON job that are likely to be secret, since JSON cannot mark them.

use super::compare;
use super::tree::{Content, Node, Scalar};
use super::values::scalars;
use super::{Definition, Secrets};

/// A name that holds one of these names a credential.
const CREDENTIAL_PARTS: [&str; 7] =
    ["password", "passwd", "passphrase", "secret", "token", "credential", "authorization"];
/// These are too short to look for anywhere but at the end of a word, as in `PGPASS` or `apiKey`.
const CREDENTIAL_ENDINGS: [&str; 10] =
    ["pass", "pw", "pwd", "key", "keys", "auth", "creds", "dsn", "salt", "bearer"];

fn names_credential(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    CREDENTIAL_PARTS.iter().any(|part| name.contains(part))
        || words.any(|word| CREDENTIAL_ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

/// The credentials in `old`, and its values that a Secret of `new` replaces.
pub fn in_job(old: &Node, new: Option<&Node>) -> Secrets {
    let mut texts = Vec::new();
    collect("", old, &mut texts);
    let mut texts: Vec<_> = texts.into_iter().map(|text| (text, "")).collect();
    for found in compare::inside(Some(old), new) {
        if let ([old], [Scalar { masked: Some(masked), .. }]) =
            (scalars(found.old), scalars(found.new))
            && !masked.contains('\n')
        {
            texts.push((&old.text, masked));
        }
    }
    Secrets::new(texts)
}

impl Definition {
    /// What looks like a credential, in a job whose Secrets are not marked.
    #[cfg_attr(not(feature = "cluster"), allow(dead_code))]
    pub(crate) fn likely_secrets(&self) -> Secrets {
        Secrets::long_enough([&in_job(&self.root, None)])
    }
}

/// The credentials in one field, however short they are.
pub fn in_field(name: &str, node: &Node) -> Secrets {
    let mut texts = Vec::new();
    collect(name, node, &mut texts);
    Secrets::new(texts.into_iter().map(|text| (text, "")))
}

fn collect<'t>(name: &str, node: &'t Node, texts: &mut Vec<&'t str>) {
    match &node.content {
        Content::Block(fields) | Content::Map(fields) => {
            fields.iter().for_each(|(name, inner)| collect(name, inner, texts));
        }
        Content::Named { blocks, .. } => blocks.iter().for_each(|(_, it)| collect("", it, texts)),
        Content::Elements(elements) => elements.iter().for_each(|it| collect(name, it, texts)),
        Content::Scalar(_) | Content::Scalars(_) => {
            let mut follows_flag = false;
            for Scalar { text, .. } in scalars(Some(node)) {
                let is_switch = matches!(&**text, "true" | "false");
                if (follows_flag || names_credential(name)) && !is_switch {
                    texts.push(text);
                }
                for part in text.lines().flat_map(outside_template_actions) {
                    texts.extend(after_credential_name(part));
                    texts.extend(part.split("://").skip(1).filter_map(password_of_url));
                }
                follows_flag =
                    text.starts_with('-') && !text.contains('=') && names_credential(text);
            }
        }
    }
}

/// What stands between `{{` and `}}` only says where a secret is kept.
fn outside_template_actions(line: &str) -> impl Iterator<Item = &str> {
    let mut parts = line.split("{{");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once("}}").map_or(part, |(_, rest)| rest)))
}

/// The rest of a line such as `password = x`, `"token": "x"` or `--api-key x`.
fn after_credential_name(line: &str) -> Option<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_-.".contains(letter);
    let is_separator = |letter: char| "=:>\"' \t".contains(letter);
    let mut rest = line;
    loop {
        rest = &rest[rest.find(is_in_name)?..];
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_name(letter))?);
        let value = after.trim_start_matches(is_separator);
        let separator = &after[..after.len() - value.len()];
        // `auth:1.2` is an image's tag or a host's port.
        let is_tag = separator == ":" && value.starts_with(|letter: char| letter.is_numeric());
        if names_credential(name) && !separator.is_empty() && !is_tag {
            return Some(value.trim_end_matches(['"', '\'', ',', ';', ' ']));
        }
        rest = after;
    }
}

/// `rest` follows `://`.
fn password_of_url(rest: &str) -> Option<&str> {
    let (login, _) = rest.split_whitespace().next()?.rsplit_once('@')?;
    Some(login.split_once(':').map_or(login, |(_, password)| password))
}
