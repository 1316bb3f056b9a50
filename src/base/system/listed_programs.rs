//! The programs of Windows and macOS, which are read all at once.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::base::system::{Losses, Pid, Program, Programs, ThreadCounts, activity};
use crate::library::os::Nanos;

pub struct SystemPrograms(Option<System>);

impl SystemPrograms {
    pub fn open() -> Self {
        Self(System::new().ok())
    }

    fn process(&self, pid: Pid) -> Option<&sysinfo::Process> {
        self.0.as_ref()?.process(sysinfo::Pid::from_u32(pid))
    }
}

impl Programs for SystemPrograms {
    fn is_live(&self) -> bool {
        false
    }

    fn list(&mut self) -> Vec<Pid> {
        let Some(system) = &mut self.0 else { return Vec::new() };
        let wanted = ProcessRefreshKind::nothing().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        // On Windows, process 0 stands for the idle cores.
        let pids = system.processes().keys().map(|pid| pid.as_u32());
        pids.filter(|&pid| pid != 0 && pid != std::process::id()).collect()
    }

    fn cpu(&mut self, pid: Pid) -> Option<Nanos> {
        Some(self.process(pid)?.accumulated_cpu_time() as Nanos * 1_000_000)
    }

    fn describe(&mut self, pid: Pid) -> Option<Program> {
        self.process(pid).map(|process| Program {
            name: process.name().to_string_lossy().into_owned(),
            parent: process.parent().map_or(0, sysinfo::Pid::as_u32),
            ..Program::default()
        })
    }

    fn losses(&mut self) -> Losses {
        Losses { suspended: activity().suspended.unwrap_or(0), ..Losses::default() }
    }
}

/// These systems keep none of the counts for an ordinary user.
pub struct ThreadCounter;

impl ThreadCounter {
    pub fn open() -> Self {
        Self
    }

    #[allow(clippy::unused_self, reason = "Linux reads a file that it holds")]
    pub fn read(&self) -> ThreadCounts {
        ThreadCounts::default()
    }
}
