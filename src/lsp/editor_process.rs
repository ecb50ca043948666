//! The editor's process. Another may hold the server's input open, so its end does not always show there.

use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Copy)]
pub struct EditorProcess(u32);

impl EditorProcess {
    /// None if the process cannot be seen, as from inside a container. It is then not watched.
    pub fn find(id: u32) -> Option<EditorProcess> {
        Some(EditorProcess(id)).filter(|process| id > 0 && process.is_alive())
    }

    pub fn is_alive(self) -> bool {
        let id = self.0.to_string();
        if cfg!(target_os = "linux") {
            return Path::new("/proc").join(id).exists();
        }
        let mut probe = Command::new("/bin/kill");
        probe.args(["-0", &id]).stdin(Stdio::null());
        cfg!(unix) && probe.output().is_ok_and(|it| it.status.success())
    }
}
