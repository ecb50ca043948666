//! Runs a Go template as a node does.
//!
//! One interpreter both checks and renders, since a value may be unknown and still have a type. The
//! functions' signatures, and most of their bodies, are in `stdlib/nomad/templates/`.

mod collections;
mod datum;
mod encodings;
mod exchange;
mod functions;
mod library;
mod lookups;
mod loops;
mod maps;
mod numbers;
mod operations;
mod other_encodings;
mod pipelines;
mod printing;
mod reflection;
mod run;

use hmac::{Hmac, KeyInit, Mac};

use self::library::Library;
use self::run::{Finding, Run, Verdict};
use super::go_tree::Template;
use super::{MOST_FLAWS, bounds, go_dialect, messages, parse_text, record};
use crate::lang::eval::{Call, Data, MASK, Outcome, Primitive, Value};
use crate::lang::resolve::Text;

pub const ALL: &[Primitive] = &[
    Primitive::builtin("go_template", 4, template),
    Primitive::builtin("go_pattern", 1, |call| {
        call.text(&go_dialect::translated(call.parsed_string(0)?))
    }),
    Primitive::builtin("hmac_sha256", 2, |call| {
        let mac = Hmac::<sha2::Sha256>::new_from_slice(call.scanned_string(0)?.as_bytes());
        let text = call.scanned_string(1)?;
        let code = mac.into_iter().flat_map(|mac| mac.chain_update(text).finalize().into_bytes());
        call.text(&String::from_iter(code.map(|byte| format!("{byte:02x}"))))
    }),
];

/// `go_template(text, left, right, settings)`. `stdlib/nomad/templates/running.jl` describes the
/// settings and the result.
fn template<'a>(call: &Call<'_, 'a>) -> Outcome<Value<'a>> {
    let (machine, source) = (call.machine, call.value(0)?);
    let text = call.scanned_string(0)?;
    let template = parse_text(call, text)?;
    let mut run = start(call, text, &template)?;
    let mut calls = Vec::new();
    for (name, bytes) in &template.calls {
        let declaration = run.functions.get(name).map_or(Data::Null, |it| it.declaration.data);
        let fields = [
            ("name", call.text(name)?.data),
            ("bytes", bounds(call, bytes)),
            ("declaration", declaration),
        ];
        calls.push(record(call, &fields));
    }
    let is_whole = template.flaws.is_empty() && run.functions.len() == template.calls.len();
    if template.flaws.is_empty() {
        run.all_passes(run.library.says(call.value(3)?, "is_alone"))?;
    }
    let has_failed =
        !is_whole || run.state.findings.values().any(|it| it.verdict == Verdict::Fails);
    let masked = match source.data {
        _ if run.explores || has_failed => None,
        Data::Text(Text { masked: Some(shown), .. }) => Some(masked_output(call, shown.text)?),
        _ => Some(std::mem::take(&mut run.state.masked)),
    };
    let output = masked.map_or(Data::Null, |masked| {
        let keep = |text: &str, masked| {
            &*machine.arena.alloc(Text { text: machine.arena.alloc_str(text), masked })
        };
        Data::Text(keep(
            &run.state.output,
            (masked != run.state.output).then(|| keep(&masked, None)),
        ))
    });
    let findings = run.state.findings.values().take(MOST_FLAWS).map(|it| finding(call, it));
    let fields = [
        ("flaws", messages(call, &template.flaws)),
        ("calls", machine.list(calls)),
        ("findings", machine.list(findings)),
        ("lookups", lookups(&run, source)),
        ("text", output),
        ("has_placeholders", Data::Bool(run.state.has_placeholders)),
        ("seen", seen(&run)),
    ];
    Ok(record(call, &fields))
}

fn start<'r, 'a>(
    call: &'r Call<'r, 'a>,
    text: &'a str,
    template: &'r Template<'a>,
) -> Outcome<Run<'r, 'a>> {
    let settings = call.value(3)?;
    let bare = Library { machine: call.machine, functions: settings, types: settings };
    let [functions, types] =
        ["functions", "types"].map(|name| bare.part(settings, name).unwrap_or(settings));
    let library = Library { functions, types, ..bare };
    let functions =
        template.calls.keys().filter_map(|name| Some((*name, library.function(name)?.into())));
    let functions: rustc_hash::FxHashMap<_, std::rc::Rc<library::Function>> = functions.collect();
    call.spend(1)?;
    Ok(Run {
        call,
        library,
        text,
        template,
        is_private: call.value(0)?.is_secret(),
        world: library.part(settings, "world"),
        explores: library.says(settings, "explores"),
        is_strict: library.says(settings, "is_strict"),
        changes_maps: functions.values().any(|it| library.says(it.declaration, "changes_a_map")),
        functions,
        lookups: Default::default(),
        pass: 0,
        is_waiting: false,
        tables: Vec::new(),
        fetched: Default::default(),
        scratch: None,
        variables: Vec::new(),
        marks: Default::default(),
        state: Default::default(),
        sought: library.part(settings, "sought").and_then(Value::as_str),
        seen: None,
    })
}

/// What may be shown of a template whose own text holds a Secret: the output of its masked text.
fn masked_output<'a>(call: &Call<'_, 'a>, text: &'a str) -> Outcome<String> {
    let template = parse_text(call, text)?;
    let mut run = start(call, text, &template)?;
    if !template.flaws.is_empty() {
        return Ok(MASK.text.to_owned());
    }
    run.all_passes(false).map(|()| run.state.masked)
}

fn finding<'a>(call: &Call<'_, 'a>, finding: &Finding) -> Value<'a> {
    let verdict = match finding.verdict {
        Verdict::Fails => "fails",
        Verdict::MayFail => "may fail",
        Verdict::Garbled => "garbled",
        Verdict::Blank => "blank",
        Verdict::NotRendered => "not rendered",
    };
    let fields = [
        ("verdict", call.machine.text(verdict)),
        ("message", call.machine.text(&finding.message)),
        ("help", finding.help.as_ref().map_or(Data::Null, |help| call.machine.text(help))),
        ("bytes", bounds(call, &finding.bytes)),
    ];
    record(call, &fields)
}

fn seen<'a>(run: &Run<'_, 'a>) -> Data<'a> {
    let (call, machine) = (run.call, run.call.machine);
    run.seen.as_ref().map_or(Data::Null, |(holder, variables)| {
        let variables = variables.iter().map(|(name, it)| {
            record(call, &[("name", machine.text(name)), ("type", machine.text(it.type_name()))])
        });
        let variables = machine.list(Vec::from_iter(variables));
        record(call, &[("type", machine.text(holder.type_name())), ("variables", variables)]).data
    })
}

/// Those whose argument is known.
fn lookups<'a>(run: &Run<'_, 'a>, source: Value<'a>) -> Data<'a> {
    let (call, machine) = (run.call, run.call.machine);
    // What the masked text of a template lacks may be one of its Secrets.
    let is_hidden = |text: &str| match source.data {
        Data::Text(Text { masked: Some(shown), .. }) => {
            call.spend(shown.text.len() / 64).is_err() || !shown.text.contains(text)
        }
        _ => false,
    };
    let word = |text, is_secret| {
        let value = machine.text(text).at(call.site);
        if is_secret || is_hidden(text) { machine.conceal(value) } else { value }
    };
    let described = run.lookups.values().filter_map(|lookup| {
        let argument = lookup.argument?;
        let name = word(argument.text().ok()?, argument.is_secret);
        let reads = lookup.reads.iter().filter(|keys| !keys.iter().any(|it| is_hidden(it)));
        let path =
            |keys: &&[&'a str]| machine.list(keys.iter().map(|it| word(it, false))).at(call.site);
        let fields = [
            ("name", machine.text(lookup.function)),
            ("argument", name.data),
            ("is_secret", Data::Bool(name.is_secret())),
            ("bytes", bounds(call, &lookup.bytes)),
            ("is_reached", Data::Bool(lookup.is_reached)),
            ("answer", lookup.answer.map_or(Data::Null, |it| it.data)),
            ("reads", machine.list(Vec::from_iter(reads.map(path)))),
        ];
        Some(record(call, &fields))
    });
    machine.list(Vec::from_iter(described))
}
