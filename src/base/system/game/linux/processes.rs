//! A game's processes: finding them, looking into them, and ending them.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use crate::base::system::game::{Exit, Interior, Process};

fn text(process: u32, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{process}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// A process's line in `/proc`.
struct Stat {
    process: Process,
    session: u64,
    /// How it ended, while its parent has not collected that.
    status: Option<i32>,
}

impl Stat {
    fn of(id: u32) -> Option<Self> {
        let stat = text(id, "stat")?;
        // The name before these fields may hold anything.
        let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = fields.split_whitespace().collect();
        let number = |at: usize| fields.get(at)?.parse::<u64>().ok();
        // A process whose first thread has ended shows as dead while its other threads run.
        let is_dead = *fields.first()? == "Z" && number(17)? == 1;
        let process = Process {
            id,
            own_id: id,
            parent: number(1)? as u32,
            name: name.to_owned(),
            started: number(19)?,
            cpu: number(11)? + number(12)?,
            is_detached: false,
        };
        let status = is_dead.then(|| number(49).unwrap_or(0) as i32);
        Some(Self { process, session: number(3)?, status })
    }
}

/// The process `root`, those that are `known`, those that have `mark` in their environment or
/// their maps, and all their living descendants. A launcher may end before its game does, and the
/// game then has another parent.
pub fn family(root: Option<u32>, known: &[Process], mark: Option<&str>) -> Vec<Process> {
    let Some(Stat { process: own, session, .. }) = Stat::of(std::process::id()) else {
        return Vec::new();
    };
    let younger = fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok().filter(|&id| id != own.id)?;
        let stat =
            Stat::of(id).filter(|it| it.status.is_none() && it.process.started >= own.started)?;
        Some(Process { is_detached: stat.session != session, ..stat.process })
    });
    let is_marked = |id: u32| {
        let holds = |file| text(id, file).zip(mark).is_some_and(|(text, mark)| text.contains(mark));
        holds("environ") || holds("maps")
    };
    // Our own other children have the mark in their maps too, between their fork and their exec.
    let is_member = |it: &Process| {
        Some(it.id) == root
            || known.iter().any(|known| known.is(it))
            || (it.parent != own.id && is_marked(it.id))
    };
    let (mut family, mut others): (Vec<_>, Vec<_>) = younger.partition(is_member);
    while let Some(at) = others.iter().position(|it| family.iter().any(|up| up.id == it.parent)) {
        family.push(others.swap_remove(at));
    }
    for process in &mut family {
        process.own_id = own_id(process.id).unwrap_or(process.id);
    }
    family
}

fn own_id(process: u32) -> Option<u32> {
    let status = text(process, "status")?;
    let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"))?;
    ids.split_whitespace().last()?.parse().ok()
}

pub fn interior(process: u32) -> Interior {
    let folder = PathBuf::from(format!("/proc/{process}"));
    Interior {
        program: folder.join("exe"),
        root: folder.join("root"),
        mapped: text(process, "maps"),
        environment: text(process, "environ").unwrap_or_default(),
    }
}

pub fn exit_of(status: ExitStatus) -> Exit {
    status.signal().map_or(Exit::Code(status.code().unwrap_or(0)), Exit::Signal)
}

/// Learns how a process ends that is not our child. Before Linux 6.15, that is lost as soon as its
/// parent has collected it.
pub struct ExitWatch {
    process: Process,
    handle: Option<OwnedFd>,
}

impl ExitWatch {
    pub fn on(process: &Process) -> Self {
        // SAFETY: takes no pointers, and the descriptor is new and has no other owner.
        let handle = unsafe {
            let opened = libc::syscall(libc::SYS_pidfd_open, process.id, 0);
            (opened >= 0).then(|| OwnedFd::from_raw_fd(opened as i32))
        };
        Self { process: process.clone(), handle }
    }

    pub fn exit(&self) -> Option<Exit> {
        let uncollected = Stat::of(self.process.id).filter(|it| it.process.is(&self.process));
        let status = uncollected.and_then(|it| it.status).or_else(|| self.collected())?;
        Some(exit_of(ExitStatus::from_raw(status)))
    }

    fn collected(&self) -> Option<i32> {
        /// The first version of the kernel's `pidfd_info`.
        #[repr(C)]
        struct Info {
            mask: u64,
            others: [u32; 13],
            status: i32,
        }
        const PIDFD_GET_INFO: libc::Ioctl = 0xC040_FF0B_u32 as libc::Ioctl;
        const PIDFD_INFO_EXIT: u64 = 1 << 3;
        let mut info = Info { mask: PIDFD_INFO_EXIT, others: [0; 13], status: 0 };
        let handle = self.handle.as_ref()?.as_raw_fd();
        // SAFETY: the request names the struct's size, and the kernel writes no more than that.
        let answer = unsafe { libc::ioctl(handle, PIDFD_GET_INFO, &raw mut info) };
        (answer == 0 && info.mask & PIDFD_INFO_EXIT != 0).then_some(info.status)
    }
}

/// Without force, this is `SIGTERM`, which SDL passes to a game as a request to quit.
pub fn end(process: u32, force: bool) {
    let signal = if force { libc::SIGKILL } else { libc::SIGTERM };
    // SAFETY: takes no pointers.
    unsafe { libc::kill(process as libc::pid_t, signal) };
}

/// Replaces this program with the command. It returns only if that cannot be started.
pub fn become_program(command: &mut Command) -> io::Result<ExitCode> {
    Err(command.exec())
}

/// Sets the flag on Ctrl-C, on a closed terminal, and on `SIGTERM`, which Steam's Stop sends.
pub fn catch_requests_to_stop(flag: &'static AtomicBool) {
    static FLAG: OnceLock<&AtomicBool> = OnceLock::new();
    extern "C" fn note(_: libc::c_int) {
        FLAG.get().inspect(|flag| flag.store(true, Ordering::Relaxed));
    }
    FLAG.get_or_init(|| flag);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            let before = libc::signal(signal, note as *const () as usize);
            // Under `nohup`, the game must go on ignoring it too.
            if before == libc::SIG_IGN && signal == libc::SIGHUP {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
    // A limit on the size of files then fails a write as a full disk does, and does not kill us.
    // Unlike an ignored signal, a handler is not passed on to the game.
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, overlook as *const () as usize) };
}

extern "C" fn overlook(_: libc::c_int) {}
