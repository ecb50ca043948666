//! Standard input and pipes. Each can be read only once, so its content is kept.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const STANDARD_INPUT: &str = "<stdin>";
/// One more than the library takes, so that it refuses a stream as it does a large file.
const MOST_BYTES: u64 = (256 << 20) + 1;

/// The name for a stream that the shell opened, such as `-` or the `/dev/fd/63` of `<(…)`.
///
/// The name is in the current folder, so that imports and `jobc.toml` are found from there.
pub fn name(argument: &Path) -> Option<PathBuf> {
    let descriptor = match argument.to_str()? {
        "-" | "/dev/stdin" => 0,
        path => {
            let number = path.strip_prefix("/dev/fd/").or(path.strip_prefix("/proc/self/fd/"))?;
            number.parse::<u32>().ok()?
        }
    };
    Some(if descriptor == 0 {
        STANDARD_INPUT.into()
    } else {
        format!("<pipe {descriptor}>").into()
    })
}

pub fn is_standard_input(file: &Path) -> bool {
    file == Path::new(STANDARD_INPUT)
}

/// Whether the path leads to a pipe, such as one that `mkfifo` made.
pub fn is_pipe(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|it| std::os::unix::fs::FileTypeExt::is_fifo(&it.file_type()));
    #[cfg(not(unix))]
    return path.to_string_lossy().starts_with(r"\\.\pipe\");
}

pub fn read(argument: &Path) -> io::Result<Vec<u8>> {
    let stream: Box<dyn Read> = match name(argument) {
        Some(name) if is_standard_input(&name) => Box::new(io::stdin()),
        _ => Box::new(File::open(argument)?),
    };
    let mut content = Vec::new();
    stream.take(MOST_BYTES).read_to_end(&mut content)?;
    Ok(content)
}
