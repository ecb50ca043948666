#![no_main]

#[allow(dead_code)]
#[path = "../../suite/laws/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    readers::import(input);
});
