//! A rough reading of HCL that does not parse: which bytes are code, and where strings end.

pub struct Outline {
    /// The text at its own length, with comments and heredocs blank and a string's letters as `_`.
    /// An interpolation's code stays, in parentheses.
    pub code: String,
    /// The opening quote of the first string that does not end on its line.
    pub open_string: Option<usize>,
    /// The `${` or `%{` that such a string leaves open.
    pub open_interpolation: Option<usize>,
    /// A `/*` with no `*/`.
    pub open_comment: Option<usize>,
    /// The body of each heredoc that ends.
    pub heredocs: Vec<std::ops::Range<usize>>,
}

/// What is open at some point of the text, and where it starts.
#[derive(Clone, Copy)]
enum Open {
    String(usize),
    Interpolation(usize),
    Brace,
}

impl Outline {
    pub fn of(text: &str) -> Outline {
        let bytes = text.as_bytes();
        let mut code = Vec::from_iter(bytes.iter().map(|byte| (*byte).min(0x7f)));
        let (mut open_string, mut open_interpolation, mut open_comment) = (None, None, None);
        let (mut open, mut heredocs, mut at) = (Vec::new(), Vec::new(), 0);
        while at < bytes.len() {
            let mut mask = |length: usize, with: u8| {
                let part = code[at..].iter_mut().take(length);
                part.filter(|byte| **byte != b'\n').for_each(|byte| *byte = with);
                length
            };
            at += match (open.last().copied(), &bytes[at..]) {
                (Some(Open::String(start)), [b'\n', ..]) => {
                    if open_string.is_none() {
                        open_string = Some(start);
                        open_interpolation = open.iter().find_map(|it| match it {
                            Open::Interpolation(start) => Some(*start),
                            _ => None,
                        });
                    }
                    open.clear();
                    1
                }
                (Some(Open::String(_)), [b'"', ..]) | (Some(Open::Brace), [b'}', ..]) => {
                    open.pop();
                    1
                }
                (Some(Open::String(_)), [b'\\', b'"' | b'\\', ..]) => mask(2, b'_'),
                (Some(Open::String(_)), [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..]) => {
                    mask(3, b'_')
                }
                (Some(Open::String(_)), [b'$' | b'%', b'{', ..]) => {
                    open.push(Open::Interpolation(at));
                    code[at..at + 2].copy_from_slice(b"_(");
                    2
                }
                (Some(Open::String(_)), _) => mask(1, b'_'),
                (_, [b'"', ..]) => {
                    open.push(Open::String(at));
                    1
                }
                (Some(Open::Interpolation(_)), [b'}', ..]) => {
                    open.pop();
                    mask(1, b')')
                }
                (Some(_), [b'{', ..]) => {
                    open.push(Open::Brace);
                    1
                }
                (None, [b'#', ..] | [b'/', b'/', ..]) => {
                    mask(text[at..].find('\n').unwrap_or(text.len() - at), b' ')
                }
                (None, [b'/', b'*', ..]) => {
                    let length = text[at + 2..].find("*/").map(|end| end + 4);
                    open_comment = length.is_none().then_some(at);
                    mask(length.unwrap_or(text.len() - at), b' ')
                }
                (None, [b'<', b'<', ..]) => {
                    let body = heredoc_body(text, at);
                    let end = body.as_ref().map_or(text.len(), |body| body.end);
                    heredocs.extend(body);
                    mask(end - at, b' ')
                }
                _ => 1,
            };
        }
        if let Some(Open::String(start)) = open.last() {
            open_string = open_string.or(Some(*start));
        }
        let code = String::from_utf8(code).unwrap_or_default();
        Outline { code, open_string, open_interpolation, open_comment, heredocs }
    }
}

/// The lines between the heredoc's markers. It allows a shell's quotes and spaces around the first.
fn heredoc_body(text: &str, opener: usize) -> Option<std::ops::Range<usize>> {
    let (line, _) = text[opener..].split_once('\n')?;
    let marker = line.trim_matches(['<', '-', '~', ' ', '\t', '\r', '"', '\'']);
    let start = opener + line.len() + 1;
    let mut end = start;
    for line in text[start..].split_inclusive('\n') {
        if line.trim() == marker {
            return Some(start..end);
        }
        end += line.len();
    }
    None
}
