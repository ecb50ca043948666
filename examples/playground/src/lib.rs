//! jobc's public API for `page/worker.ts`: one JSON request in, one JSON answer out.
//!
//! Both pass through one buffer, which JavaScript writes and reads between calls. That takes three
//! exports, where a generator of bindings would take minutes to compile.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use jobc::{Compiled, Compiler, Limits, MemoryLoader};
use serde::Deserialize;
use serde_json::{Value, json};

const SAMPLE: &str = "sample.yaml";

#[derive(Deserialize)]
struct Request {
    question: Question,
    /// The file's name, which tells its language.
    file: String,
    text: String,
    inputs: BTreeMap<String, String>,
    /// Empty for no version.
    nomad: String,
    sample: String,
    /// The cursor, in bytes.
    offset: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Question {
    Inputs,
    Check,
    Json,
    Templates,
    Import,
    Format,
    Complete,
    Hover,
}

/// Low enough that a runaway program gets jobc's own error, with its line, and not the worker's.
fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.steps = 10_000_000;
    limits.memory_bytes = 256 << 20;
    limits.call_depth = 200;
    limits.string_bytes = 8 << 20;
    limits.output_bytes = 8 << 20;
    limits.errors = 100;
    limits
}

fn answer(request: &[u8]) -> Result<Value, Box<dyn Error>> {
    let Request { question, file, text, inputs, nomad, sample, offset } =
        serde_json::from_slice(request)?;
    let sample_path = (!sample.trim().is_empty()).then_some(Path::new(SAMPLE));
    let files = MemoryLoader::new().with(&file, text).with(SAMPLE, sample);
    let mut compiler = Compiler::with_loader(files).limits(limits());
    for (name, text) in inputs {
        compiler = compiler.var(name, text);
    }
    if !nomad.is_empty() {
        compiler = compiler.nomad(nomad.parse()?);
    }
    Ok(match question {
        Question::Inputs => json!(compiler.inputs(&file).value),
        Question::Check => json!(compiler.check([&file])),
        Question::Json => match compiler.build(&file) {
            built if file.ends_with(".jl") && has_no_job(&built) => {
                output(compiler.eval(&file, None), |value| [("value".into(), value.to_string())])
            }
            built => {
                output(built, |jobs| jobs.into_iter().map(|it| (it.name, it.json.to_string())))
            }
        },
        Question::Templates => output(compiler.render(&[&file], sample_path, |_, _| true), |all| {
            all.into_iter().map(|it| ([it.group, it.task, it.destination].join(" › "), it.text))
        }),
        Question::Import => output(compiler.import(&file, None), |text| [("job.jl".into(), text)]),
        Question::Format => json!(compiler.format(&file).value),
        Question::Complete => json!(compiler.editor(&file).complete(offset)),
        Question::Hover => json!(compiler.editor(&file).hover(offset)),
    })
}

fn has_no_job<T>(built: &Compiled<T>) -> bool {
    built.diagnostics.iter().any(|it| it.rule == "no-job")
}

/// A result as texts, each with its title.
fn output<T, Texts: IntoIterator<Item = (String, String)>>(
    compiled: Compiled<T>,
    texts: impl FnOnce(T) -> Texts,
) -> Value {
    let texts = compiled.value.map(texts).map(Vec::from_iter);
    json!({ "texts": texts, "diagnostics": compiled.diagnostics })
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

// `no_mangle` is unsafe only if a name clashes, and no other symbol starts with `playground_`.

/// Makes room for a request, and gives the address at which to write it.
#[unsafe(no_mangle)]
pub extern "C" fn playground_reserve(bytes: usize) -> *mut u8 {
    BUFFER.set(vec![0; bytes]);
    playground_buffer()
}

/// Replaces the request with `{"answer": …}` or `{"error": "…"}`, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn playground_answer() -> usize {
    let reply = match answer(&BUFFER.take()) {
        Ok(answer) => json!({ "answer": answer }),
        Err(error) => json!({ "error": error.to_string() }),
    };
    BUFFER.set(reply.to_string().into_bytes());
    BUFFER.with_borrow(Vec::len)
}

/// The address of the answer.
#[unsafe(no_mangle)]
pub extern "C" fn playground_buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}
