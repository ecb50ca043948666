//! The name of a container's image: `[registry/]path[:tag][@digest]`.
//!
//! The grammar is that of `github.com/distribution/reference`, which Docker and Podman both use.

pub fn is_reference(text: &str) -> bool {
    let (rest, digest) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
    let (name, tag) = match rest.rsplit_once(':') {
        Some((name, tag)) if !tag.contains('/') => (name, Some(tag)),
        _ => (rest, None),
    };
    let path =
        name.split_once('/').filter(|(host, _)| is_host(host)).map_or(name, |(_, path)| path);
    path.len() <= 255
        && path.split('/').all(is_component)
        && tag.is_none_or(is_tag)
        && digest.is_none_or(is_digest)
}

fn is_made_of(text: &str, marks: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn is_host(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host =
        text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    let is_label = |label: &str| is_made_of(label, "-") && label.trim_matches('-') == label;
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => {
            !address.is_empty() && address.chars().all(|c| c == ':' || c.is_ascii_hexdigit())
        }
        None => host.split('.').all(is_label),
    }
}

fn is_component(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator =
        |gap: &str| matches!(gap, "." | "_" | "__") || gap.bytes().all(|b| b == b'-');
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.split(is_plain).all(is_separator)
}

fn is_tag(text: &str) -> bool {
    text.len() <= 128 && is_made_of(text, "_.-") && !text.starts_with(['.', '-'])
}

fn is_digest(text: &str) -> bool {
    let Some((algorithm, sum)) = text.split_once(':') else { return false };
    let is_word = |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_whole = |digits| sum.len() == digits && !sum.contains(char::is_uppercase);
    sum.bytes().all(|b| b.is_ascii_hexdigit())
        && match algorithm {
            "sha256" => is_whole(64),
            "sha384" => is_whole(96),
            "sha512" => is_whole(128),
            _ => {
                sum.len() >= 32
                    && is_made_of(algorithm, "-_+.")
                    && algorithm.split(['-', '_', '+', '.']).all(is_word)
            }
        }
}
