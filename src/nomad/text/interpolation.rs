//! `${…}` in a job's strings. The node reads those of a driver's `config` as HCL templates, and in
//! other fields only replaces names.

use std::ops::Range;

use hcl_edit::expr::{Expression, ForExpr, FuncCall};
use hcl_edit::template::ForDirective;
use hcl_edit::visit::{self, Visit};

use super::{Afford, Flaw, MOST_FLAWS};

/// hcl-edit recurses, so a longer expression is not judged.
const LONGEST_EXPRESSION: usize = 256;
const STACK: usize = 32 << 20;
const STEPS_PER_PARSE: usize = 1000;
const STEPS_PER_PARSED_BYTE: usize = 32;

const SHELLS: &str = "has a shell's `${…}`, which the node reads first and refuses";
const ESCAPE: &str = "to pass it on as it is, the node must get `$${`, which is `$$${` in HCL";
const ESCAPE_DIRECTIVE: &str =
    "to pass it on as it is, the node must get `%%{`, which is `%%%{` in HCL";

#[derive(Default)]
pub(super) struct Scan {
    pub flaws: Vec<Flaw>,
    /// The variables that are read, each with the range of its `${…}`.
    pub variables: Vec<(String, Range<usize>)>,
    pub calls: Vec<(String, Range<usize>)>,
    current: Range<usize>,
    /// Whether there is a `for`, whose own variables would look undeclared.
    has_loop: bool,
}

pub(super) fn scan(text: &str, afford: Afford) -> Scan {
    let (mut scan, mut at) = (Scan::default(), 0);
    while let Some(brace) = text[at..].find('{').map(|offset| at + offset)
        && scan.flaws.len() < MOST_FLAWS
    {
        let before = &text[at..brace];
        at = brace + 1;
        if !before.ends_with(['$', '%']) || before.ends_with("$$") || before.ends_with("%%") {
            continue;
        }
        let is_directive = before.ends_with('%');
        let Some(end) = closing_brace(text, at) else {
            let help = if is_directive { ESCAPE_DIRECTIVE } else { ESCAPE };
            let message = match text[at..].split_once('}') {
                Some((inner, _)) if inner.contains('#') || inner.contains("//") => SHELLS,
                _ => "has a `{` that the node finds no end to",
            };
            scan.flaws.push(Flaw::new(message, help, brace - 1..at));
            break;
        };
        let inner = text[at..end].trim_matches('~').trim();
        let is_parsed = !is_path(inner) && inner.len() <= LONGEST_EXPRESSION;
        if !afford(usize::from(is_parsed) * (STEPS_PER_PARSE + STEPS_PER_PARSED_BYTE * inner.len()))
        {
            break;
        }
        at = end + 1;
        scan.current = brace - 1..at;
        if is_directive { scan.directive(inner) } else { scan.expression(inner) }
    }
    if scan.has_loop {
        scan.variables.clear();
    }
    scan
}

/// The variables of a string outside `config`.
pub(super) fn scan_names(text: &str, afford: Afford) -> Scan {
    let found = placeholders(text).take_while(|_| afford(0));
    let variables = found.map(|(name, bytes)| (name.to_owned(), bytes)).collect();
    Scan { variables, ..Scan::default() }
}

/// Each `${NAME}`, which is all that the node replaces outside `config`. Nothing escapes one.
pub fn placeholders(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.match_indices("${").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c))?;
        (length > 0 && rest[length..].starts_with('}'))
            .then(|| (&rest[..length], start..start + length + 3))
    })
}

/// Braces nest, and so do strings with interpolations of their own. A comment hides a brace.
fn closing_brace(text: &str, start: usize) -> Option<usize> {
    let (bytes, mut open, mut at) = (text.as_bytes(), vec![b'{'], start);
    loop {
        match (*open.last()?, *bytes.get(at)?) {
            (b'{', b'}') if open.len() == 1 => return Some(at),
            (b'{', b'}') | (b'"', b'"') => drop(open.pop()),
            (b'{', mark @ (b'{' | b'"')) => open.push(mark),
            (b'{', b'#') => at += text[at..].find('\n')?,
            (b'{', b'/') if text[at..].starts_with("//") => at += text[at..].find('\n')?,
            (b'{', b'/') if text[at..].starts_with("/*") => at += text[at + 2..].find("*/")? + 3,
            (b'"', b'\\') => at += 1,
            (b'"', b'{') if bytes[at - 1] == b'$' && bytes[at - 2] != b'$' => open.push(b'{'),
            _ => {}
        }
        at += 1;
    }
}

fn is_path(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    };
    text.split('.').all(is_name) && !matches!(text, "true" | "false" | "null")
}

impl Scan {
    fn refuse(&mut self, message: &'static str, help: &'static str) {
        self.flaws.push(Flaw::new(message, help, self.current.clone()));
    }

    fn directive(&mut self, inner: &str) {
        match inner.split(|c: char| !c.is_alphanumeric() && c != '_').next() {
            Some("for") => self.has_loop = true,
            Some("if") => self.expression(inner["if".len()..].trim()),
            Some("else" | "endif" | "endfor") => {}
            _ => self.refuse(
                "has a `%{…}`, which the node takes for an `if` or a `for`",
                ESCAPE_DIRECTIVE,
            ),
        }
    }

    fn expression(&mut self, inner: &str) {
        if is_path(inner) {
            self.variables.push((inner.to_owned(), self.current.clone()));
        } else if inner.len() <= LONGEST_EXPRESSION {
            stacker::grow(STACK, || match hcl_edit::parser::parse_expr(&format!("({inner}\n)")) {
                Ok(expression) => self.visit_expr(&expression),
                Err(_) if [":-", ":=", ":?", ":+"].iter().any(|mark| inner.contains(mark)) => {
                    self.refuse(SHELLS, ESCAPE)
                }
                Err(_) => self.refuse("has a `${…}` that the node cannot read", ESCAPE),
            });
        }
    }
}

impl Visit for Scan {
    fn visit_expr(&mut self, node: &Expression) {
        if let Expression::Variable(name) = node {
            self.variables.push((name.as_str().to_owned(), self.current.clone()));
        }
        visit::visit_expr(self, node);
    }

    fn visit_func_call(&mut self, node: &FuncCall) {
        self.calls.push((node.name.name.as_str().to_owned(), self.current.clone()));
        visit::visit_func_call(self, node);
    }

    fn visit_for_expr(&mut self, _: &ForExpr) {
        self.has_loop = true;
    }

    fn visit_for_directive(&mut self, _: &ForDirective) {
        self.has_loop = true;
    }
}
