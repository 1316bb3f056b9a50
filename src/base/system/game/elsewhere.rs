//! Windows and macOS, where no library enters the game.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::Process;

/// It cannot be made here.
pub enum SharedMemory {}

impl SharedMemory {
    pub fn create(_words: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }

    pub fn words(&self) -> &[AtomicU64] {
        match *self {}
    }
}

pub fn folder_for_preloads(_cache: Option<PathBuf>) -> io::Result<PathBuf> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only the first process is listed, since PresentMon watches no other.
pub fn family(root: Option<u32>, _mapped: Option<&Path>) -> Vec<Process> {
    root.map(|id| Process { id, parent: 0, program: PathBuf::new() }).into_iter().collect()
}

/// Without force, this closes the program's windows, as its player would.
pub fn end(process: u32, force: bool) {
    let mut taskkill = crate::base::system::command_without_console("taskkill");
    taskkill.args(["/PID", &process.to_string()]).args(force.then_some("/F"));
    // The caller sees whether the process has gone.
    let _ = taskkill.stdout(Stdio::null()).stderr(Stdio::null()).status();
}

pub fn catch_requests_to_stop(flag: &'static AtomicBool) {
    // Without the handler, Ctrl-C only ends the program sooner.
    let _ = ctrlc::set_handler(|| flag.store(true, Ordering::Relaxed));
}
