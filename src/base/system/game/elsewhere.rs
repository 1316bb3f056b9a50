//! Windows and macOS, where no library enters the game.
#![allow(clippy::unnecessary_wraps, clippy::unused_self, reason = "Linux's functions need them")]

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{Exit, Interior, Process};

/// It cannot be made here.
pub enum SharedMemory {}

impl SharedMemory {
    pub fn create(_words: usize) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn name(&self) -> &str {
        match *self {}
    }

    pub fn path(&self) -> Option<&Path> {
        match *self {}
    }

    pub fn words(&self) -> &[AtomicU64] {
        match *self {}
    }
}

/// It needs that memory, so it cannot be made either.
pub struct Handover(PathBuf);

impl Handover {
    pub fn start(memory: &SharedMemory, _folder: &Path) -> Self {
        match *memory {}
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

pub fn file_in_memory(_name: &str) -> io::Result<File> {
    tempfile::tempfile()
}

/// Each user has a temporary folder of their own here.
pub fn spare_folders() -> Vec<PathBuf> {
    vec![std::env::temp_dir().join("tickscope")]
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

pub fn check_for_preloads(_folder: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn display_facts() -> Vec<(&'static str, String)> {
    Vec::new()
}

pub fn make_executable(_file: &File) -> io::Result<()> {
    Ok(())
}

/// Only the first process is listed, since PresentMon watches no other.
pub fn family(root: Option<u32>, _known: &[Process], _mark: Option<&str>) -> Vec<Process> {
    root.map(|id| Process { id, own_id: id, ..Process::default() }).into_iter().collect()
}

pub fn interior(_process: u32) -> Interior {
    Interior::default()
}

pub fn exit_of(status: ExitStatus) -> Exit {
    Exit::Code(status.code().unwrap_or(1))
}

pub struct ExitWatch;

impl ExitWatch {
    pub fn on(_process: &Process) -> Self {
        Self
    }

    pub fn exit(&self) -> Option<Exit> {
        None
    }
}

/// Without force, this closes the program's windows, as its player would.
pub fn end(process: u32, force: bool) {
    let mut taskkill = crate::base::system::command_without_console("taskkill");
    taskkill.args(["/PID", &process.to_string()]).args(force.then_some("/F"));
    // The caller sees whether the process has gone.
    let _ = taskkill.stdout(Stdio::null()).stderr(Stdio::null()).status();
}

/// Runs the command, and ends as it does.
pub fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(1))
}

pub fn catch_requests_to_stop(flag: &'static AtomicBool) {
    // Without the handler, Ctrl-C only ends the program sooner.
    let _ = ctrlc::set_handler(|| flag.store(true, Ordering::Relaxed));
}
