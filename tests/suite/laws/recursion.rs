//! A small program that refers to itself ends soon, with a value or an error that is not a limit.

use fastrand::Rng;

use super::{percent_of, pick, readers};

fn value(random: &mut Rng, depth: u32) -> String {
    let leaves = ["self", "self", "x", "y", "1", "{}", "[]", "self.a", "x.b", "null"];
    if depth == 0 {
        return pick(random, &leaves).to_owned();
    }
    let [left, right] = [(); 2].map(|()| value(random, depth - 1));
    match random.u32(..10) {
        0 | 1 => pick(random, &leaves).to_owned(),
        2..=4 => braces(random, depth - 1),
        5 => format!("({left} & {right})"),
        6 | 7 => format!("({left} with {})", braces(random, depth - 1)),
        8 => format!("({left} with {right})"),
        _ => pick(
            random,
            &[format!("[{left}]"), format!("Map({left})"), format!("({left} == {right})")],
        ),
    }
}

fn braces(random: &mut Rng, depth: u32) -> String {
    let items = (0..random.u32(1..3)).map(|_| {
        let path = pick(random, &["a", "a", "b", "b", "a.b", "b.a", "*"]);
        format!("{path} {} {}", pick(random, &["=", "=", "=", "?=", ":"]), value(random, depth))
    });
    format!("{{ {} }}", items.collect::<Vec<_>>().join(", "))
}

#[test]
fn a_program_that_refers_to_itself_ends_soon() {
    let cycles = percent_of(400, |random| {
        let [x, y] = [(); 2].map(|()| {
            let joint = pick(random, &["&", "with"]);
            format!("{} {joint} {}", braces(random, 1), braces(random, 1))
        });
        let program = format!("x = {x}\ny = {y}");
        let compiler = readers::compiler("a.jl", program.as_str()).step_limit(3_000_000);
        let found = [compiler.eval("a.jl", None).diagnostics, compiler.check(["a.jl"])].concat();
        assert!(
            !found.iter().any(|it| it.message.contains("evaluation")),
            "{program}\n{}",
            found[0]
        );
        found.iter().any(|it| it.code == "cycle")
    });
    assert!(cycles > 30);
}
